/* The way from an exported GL function to the driver.
 *
 * An exported function jumps through its context's table. Idle, most entries are the driver's own. The others,
 * and all while capturing, pack their arguments and call intercept(), which runs the command's chain of hooks. */
#pragma once

#include "interposer/context.h"

/* Generated: functions that pack their arguments, and the exported functions. */
extern const struct gl_dispatch intercept_table, exported_table;

/* Generated: the commands from this one on have names that only desktop OpenGL or ES 1.x knows. */
extern const enum gl_command_id first_of_other_apis;

void intercept(struct gl_call *call);

/* A hook must pass the call on, with forward(), unless it answers the call itself. */
struct hook;
typedef void hook_function(struct context *context, struct gl_call *call, const struct hook *next);

struct hook {
    hook_function *run;
};

static inline void forward(struct context *context, struct gl_call *call, const struct hook *next)
{
    next->run(context, call, next + 1);
}

/* Each part of the shim says which hook it has for a command, or NULL. They run in this order. */
hook_function *list_compiler_hook(enum gl_command_id canonical);
hook_function *list_name_hook(enum gl_command_id canonical);
hook_function *list_call_hook(enum gl_command_id canonical);
hook_function *block_hook(enum gl_command_id canonical);
hook_function *block_call_hook(enum gl_command_id canonical);
hook_function *errors_hook(enum gl_command_id canonical);
hook_function *unsupported_hook(enum gl_command_id canonical);
hook_function *hud_hook(enum gl_command_id canonical);
hook_function *frame_end_hook(enum gl_command_id canonical);
hook_function *handover_hook(enum gl_command_id canonical);
hook_function *slow_call_hook(enum gl_command_id canonical);
hook_function *slow_draw_hook(enum gl_command_id canonical);
hook_function *gpu_hook(enum gl_command_id canonical);
hook_function *stall_hook(enum gl_command_id canonical);
hook_function *upload_hook(enum gl_command_id canonical);
hook_function *experiment_hook(enum gl_command_id canonical);
hook_function *override_hook(enum gl_command_id canonical);
hook_function *texture_hook(enum gl_command_id canonical);
hook_function *buffer_hook(enum gl_command_id canonical);
hook_function *container_hook(enum gl_command_id canonical);
hook_function *program_hook(enum gl_command_id canonical);
hook_function *object_hook(enum gl_command_id canonical);
hook_function *direct_state_hook(enum gl_command_id canonical);
hook_function *all_objects_hook(enum gl_command_id canonical);
hook_function *held_block_hook(enum gl_command_id canonical);

/* Lets the commands that a new context offers go straight to the driver. Needs the shim's lock. */
void intercept_add_context(const struct context *context);

/* Point one context, or each, at the table for what the shim is doing now. They need the shim's lock. */
void intercept_select_table(struct context *context);
void intercept_select_tables(void);

/* Whether draws go through stall_hook and slow_draw_hook, or straight to the driver. */
void intercept_watch_stalls(struct context *context, bool watch);
