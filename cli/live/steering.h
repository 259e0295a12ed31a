/* What the commands that reach a running program share. */
#pragma once

#include <signal.h>

#include "analysis/live_shaders.h"
#include "cli/core/command.h"

/* clang-format off */
#define PID_OPTIONS \
    {"pid", 'p', "P", "a process that runs under the shim; `glspy ps` lists them"}, \
    {"timeout", 0, "SECONDS", "how long to wait for that process to answer (the default: 10)"}
/* clang-format on */

bool parse_pid(const struct arguments *arguments, pid_t *pid, double *timeout_s, struct error *error);

/* Connects a control whose `fd` is -1 to --pid. Call control_close even if this fails. */
bool connect_to_pid(const struct arguments *arguments, struct control *control, struct error *error);

/* Sets `group` and `program` from --program and --group; the group is 0 if any will do. `*found` is NULL if the list
 * has no such GL program. Fails, listing the choices, if several fit. */
bool choose_live_program(const struct arguments *arguments, const struct live_programs *list,
                         struct shader_choice *choice, const struct live_program **found, struct error *error);

/* Makes the signal set `interrupted`, and end any wait, in place of ending the command. */
void catch_interrupt(int number);
extern volatile sig_atomic_t interrupted;

/* Prints a status's overrides, and what they are narrowed to, or "none". */
void print_overrides(const cJSON *status);
