/* The experiments on where a draw's effect goes, as fate.c and ending.c share them. */
#pragma once

#include "replay/questions/why/inquiry.h"
#include "replay/questions/why/reach.h"
#include "replay/questions/why/trail.h"

struct fate {
    struct inquiry *inquiry;
    unsigned reach;
    struct trail trail;
    struct alteration alteration; /* the last that was compared */
    const struct probe *shown;    /* the picture that it changed, or NULL */
};

bool fate_compare(struct fate *fate, struct alteration alteration, struct error *error);

/* Lists each image in which the last alteration made a difference, where it was first seen there. */
void describe_route(struct fate *fate);

/* Sets the reason to visible, and discards the explanation and advice so far. */
void conclude_visible(struct fate *fate);

const char *pixels_of(struct inquiry *inquiry, const struct probe *probe);

/* ending.c. The last alteration changed no picture; with `has_paint` it gave the draw other colours. */
bool explain_end(struct fate *fate, bool has_paint, struct error *error);
