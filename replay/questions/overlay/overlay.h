/* Marks over a picture that show what one draw, or its pass, did. */
#pragma once

#include "replay/image/picture.h"
#include "replay/questions/inspector.h"
#include "replay/questions/place.h"

enum overlay {
    OVERLAY_NONE,
    OVERLAY_HIGHLIGHT,
    OVERLAY_WIREFRAME,
    OVERLAY_CHANGED,
    OVERLAY_DEPTH_TEST,
    OVERLAY_STENCIL_TEST,
    OVERLAY_OVERDRAW,
};

bool overlay_parse(const char *text, enum overlay *overlay, struct error *error);

/* Fails unless the overlay suits the place. For overdraw, moves the place to the end of its pass. */
bool overlay_check_place(struct inspector *inspector, enum overlay overlay, struct place *place, struct error *error);

/* `picture` is that of the place and buffer. Adds to `description`
 *   overlay: {name, approximate, legend[]: {color: "#rrggbb", meaning, pixels}}
 * and there, for overdraw, also `pass`, `draws`, `fragments` and `most`. Invalidates the replay. */
bool overlay_paint(struct inspector *inspector, enum overlay overlay, struct place place, struct buffer_choice buffer,
                   struct picture *picture, cJSON *description, struct error *error);
