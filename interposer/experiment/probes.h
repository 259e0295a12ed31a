/* What the files of this folder share. */
#pragma once

#include "interposer/experiment/block.h"

/* call_profile.c: follows the thread that starts it. */

void call_profile_start(void);
void call_profile_end_frame(void);
void call_profile_stop(struct block_result *result);

/* For work on the GPU that no override reaches: runs it alone, if calls are being profiled. */
void call_profile_unreached(struct context *context, struct gl_call *call, const struct hook *next);

/* draw_costs.c */

void draw_costs_begin_frame(const struct block_order *order);
void draw_costs_time(struct context *context, struct gl_call *call, const struct hook *next);

/* Appends a struct draw_cost for each group of the frame that has ended. */
void draw_costs_take(struct bytes *payload);

/* sparing.c */

/* Notes a draw or clear, and returns whether leaving it out would show in later frames. */
bool sparing_needed(struct context *context, const struct gl_call *call);

/* After a frame in which all draws and clears were noted. */
void sparing_end_frame(void);
void sparing_finish(void);

/* hooks.c: since the last call. */
uint64_t spared_draws_take(void);
