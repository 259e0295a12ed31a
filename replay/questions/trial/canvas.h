/* Counts a draw's fragments at each pixel, by blending them into a canvas that replaces its colour target. That
 * invalidates the replay. */
#pragma once

#include "replay/questions/trial/trial.h"

struct coverage {
    int width, height;
    uint8_t *counts; /* the bottom row first */
    uint64_t fragments, pixels;
    int most;
    bool saturated;   /* some pixel has more than can be counted, so `fragments` is a lower bound */
    bool approximate; /* with several samples, or where the shader's discards could not be kept */
    int x, y;         /* a covered pixel near the middle, with row 0 at the bottom */
};

/* On failure the coverage is empty. The caller finishes it either way. */
bool coverage_measure(struct trial *trial, enum fragment_test up_to, struct coverage *coverage, struct error *error);
void coverage_finish(struct coverage *coverage);

/* The steps of coverage_measure, for adding up several draws. The target keeps its depth and stencil. */
bool canvas_clear(struct trial *trial, struct error *error);
bool canvas_draw(struct trial *trial, enum fragment_test up_to, bool *approximate, struct error *error);
bool canvas_read(struct trial *trial, struct coverage *coverage, struct error *error);

/* Sets `fragments`, `pixels`, `most`, `x` and `y` from the counts. */
void coverage_sum_up(struct coverage *coverage);
