/* The same calls timed in run after run of the replay, and what the readings come to. */
#pragma once

#include "common/options/settings.h"
#include "replay/model/outline/outline.h"
#include "replay/questions/time/stopwatch.h"

struct timed_call {
    enum gl_command_id id;
    uint64_t call, frame;
    uint32_t context, program, framebuffer, surface; /* as the program knew them, or 0 */
    const struct outline_pass *pass;                 /* or NULL */
    bool is_draw, skipped;
    double allowance_ms; /* for being run alone */
    char *state;         /* of a draw: the switches that bear on its cost, in words */
};

/* Zero it, and set `range` and `outline`. */
struct series {
    struct range range; /* of the calls to time */
    const struct outline *outline;
    ARRAY(struct timed_call) calls;
    ARRAY(struct reading) readings; /* run after run */
    ARRAY(double) together_ms;      /* the same, with each pass's time in one piece at its last call, and 0 before */
    size_t runs;
    struct reading round_trip;
    bool by_timer; /* which of the two readings counts */
};

/* Replays from the start, once more: call by call, and then pass by pass. */
bool series_run(struct series *series, struct stopwatch *stopwatch, struct error *error);
void series_finish(struct series *series);

/* The last call of the same pass. One that is in none stands alone. */
size_t series_last_of_pass(const struct series *series, size_t call);

/* costs.c */

/* Whether the timer saw all the work that the wall clock saw. */
bool series_timer_is_true(const struct series *series);

/* Whether the odd runs and the even runs give the same costs. */
bool series_is_steady(const struct series *series);

/* Call after the last run. A call that runs alone pays for a batch of its own, which adds up over many small ones.
 * So the same small amount is taken off each call of a pass, until they add up to the pass in one piece. */
void series_settle(struct series *series);

/* A cost in one run, less the round trip and the allowance. */
double series_ms(const struct series *series, size_t call, size_t run);

/* Whatever else the machine does only adds time, so the lower quartile stands for the cost. */
struct cost {
    double ms;
    double spread_ms; /* from there to the upper quartile */
    double least_ms, most_ms;
};

struct cost series_cost(const struct series *series, size_t call);

/* Of the pass that ends with this call, in one piece. It includes the CPU's time for the pass's calls. */
double series_together_ms(const struct series *series, size_t call);

/* Whether it is more than their spreads explain. */
bool costs_differ(struct cost one, struct cost other, size_t runs);

/* Sorts them. */
struct cost cost_of(double *samples, size_t count);
