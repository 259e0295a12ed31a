/* The image whose pixel has a history, and the calls that may have a part in it. */
#pragma once

#include "replay/model/usage/usage.h"
#include "replay/questions/place.h"

struct subject {
    const struct use *image;
    const struct use *depth_stencil[2]; /* the depth and stencil that it is drawn with; each may be NULL */
    const struct usage_event *first;    /* of the place's frame */
    const struct usage_event *last;     /* the last up to the place that renders to the image or shows it */
};

bool subject_find(const struct usage *usage, const struct capture_file *capture, struct place place,
                  struct buffer_choice buffer, struct subject *subject, struct error *error);

/* The event's use that draws to, clears, blits to or otherwise writes this image; or NULL. */
const struct use *use_onto(const struct usage_event *event, const struct use *image);
