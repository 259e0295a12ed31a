/* What each overlay works out: a class for each pixel. */
#pragma once

#include "replay/questions/overlay/overlay.h"
#include "replay/questions/trial/canvas.h"

struct marking {
    struct inspector *inspector;
    enum overlay overlay;
    struct trial_set trials;
    uint64_t call;
    struct buffer_choice buffer;
    cJSON *description;
    struct coverage marks; /* 0 for none, else the line of the legend, from 1 */
};

bool mark_wireframe(struct marking *marking, struct error *error);
bool mark_overdraw(struct marking *marking, struct error *error);
