/* Applies the overrides in force to the program's draws, clears, uploads and swaps. */
#pragma once

#include "interposer/context.h"

struct override_choice override_choice(void);

/* Switches the overrides of the running program. Needs the shim's lock. */
void override_choose(const struct override_choice *choice);

/* Whether the context's calls must pass override_hook. */
bool override_concerns(const struct context *context);

/* Whether an override, an edit or a diagnosis may change, repeat or time single draws now. */
bool override_acts_on_draws(void);

/* Notes a draw that has run without passing override_select. */
void override_count_unreached_draw(void);

/* The overrides and edits that are in force for a draw. Call it once for each, since it counts them. */
unsigned override_select(struct context *context, const struct gl_call *draw);

/* Runs a draw with these overrides, and returns those that could not reach it. */
unsigned override_draw(struct context *context, struct gl_call *call, unsigned overrides);

/* What is known of the programs that a draw would run now, or NULL. */
const struct program_set *override_programs(struct context *context);

/* Draws count from 0 again. Needs the shim's lock. */
void override_next_frame(void);

/* Makes up for skipped uploads once no-uploads is off. Call it before each frame, within egl_work_begin. */
void override_catch_up(struct context *context);

/* Call within egl_work_begin, just before the real swap. */
void override_before_swap(struct context *context);

/* Whether a buffer of this age may still show an override that has since been changed. */
bool override_left_trace(int age);

/* How many draws of the latest frame were not overridden, because later frames may depend on them. */
uint64_t override_draws_left_alone(void);

/* Says how many calls each override could not reach, if any. */
void override_print_misses(void);
