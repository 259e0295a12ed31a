/* What the files of this folder share. */
#pragma once

#include "interposer/experiment/block.h"

/* call_profile.c */

/* The thread that ends frames calls these: before a block, at its first timed frame, and after its last. */
void call_profile_reset(void);
void call_profile_start(void);
void call_profile_stop(struct block_result *result);

/* Bracket GPU work that no override reaches. If calls are being profiled, it runs alone and counts as `activity`. */
enum activity call_profile_begin_alone(struct context *context, enum activity activity);
void call_profile_end_alone(struct context *context, enum activity outer);

/* draw_costs.c */

void draw_costs_begin_frame(const struct block_order *order);

/* Bracket each draw. They hold the shim's lock in between. */
void draw_costs_begin_draw(struct context *context, const struct gl_call *call);
void draw_costs_end_draw(struct context *context);

/* Appends a struct draw_cost for each group of the frame that has ended. */
void draw_costs_take(struct bytes *payload);

/* sampled_textures.c: describes what a draw would sample now. Needs the shim's lock. */
struct sampled_textures sampled_textures_describe(struct context *context);

/* block.c */

/* For PROBE_DELAY_OTHERS. Call it before each draw. */
void block_delay_other_thread(void);

/* Whether the running block may wait for the GPU at this point. */
bool block_may_wait(struct context *context);
