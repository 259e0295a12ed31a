/* The time of one call, run alone on a GPU that is idle before and after. A tiling driver interleaves the draws of a
 * batch, so no query inside one can tell them apart. */
#pragma once

#include "common/gl/side_context.h"
#include "common/gl/timer/gpu_timer.h"
#include "replay/engine/replay.h"

struct stopwatch {
    struct replay *replay;
    enum gpu_method timer; /* GPU_METHOD_NONE where queries do not enclose the work */
    struct side_context side;
    bool ready;
};

struct reading {
    double wall_ms;
    double timer_ms; /* negative if there is none */
};

/* Whether the call gives the GPU work of its own: a draw, clear, blit, dispatch, copy or making of mipmaps. */
bool call_is_timed(const struct record *record);

/* Runs the record that was just peeked, and moves on. Invalidates the replay. */
bool stopwatch_step(struct stopwatch *stopwatch, const struct record *record, struct reading *reading,
                    struct error *error);

/* What it costs to send the GPU next to nothing and wait for it. Needs a stopwatch_step first. */
struct reading stopwatch_round_trip(struct stopwatch *stopwatch);

void stopwatch_finish(struct stopwatch *stopwatch);
