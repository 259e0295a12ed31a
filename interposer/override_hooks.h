/* Applies the overrides in force to the program's draws, clears, uploads and swaps. */
#pragma once

#include "interposer/context.h"

struct override_choice override_choice(void);

/* Needs the shim's lock. */
void override_choose(const struct override_choice *choice);

/* Whether the context's calls must pass override_hook. */
bool override_concerns(const struct context *context);

/* Between true and false, this thread's calls are left alone by a block's overrides. */
void override_spare(bool spare);

/* Whether no-uploads applies to the command. */
bool override_skips_upload(enum gl_command_id canonical);

/* Draws count from 0 again. */
void override_next_frame(void);

/* Call within egl_work_begin, just before the real swap. */
void override_before_swap(struct context *context);

/* Says how many calls each override could not reach, if any. */
void override_print_misses(void);
