/* The commands of glspy, and their options. */
#pragma once

#include <stdint.h>

#include "common/base/message.h"

enum exit_status { EXIT_DONE, EXIT_DIFFERS, EXIT_UNUSABLE };

enum { MAX_OPTIONS = 16 };

struct option_spec {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* its word in the help, or NULL for a switch */
    const char *help;
};

#define FORCE_OPTION                                                              \
    {                                                                             \
        "force", 0, NULL, "replay even if the driver lacks what the capture uses" \
    }

enum operands { TAKES_NOTHING, TAKES_FILE, TAKES_PROGRAM, TAKES_PROGRAM_OR_PID };

struct arguments {
    const struct command *command;
    const char *values[MAX_OPTIONS];
    bool json;
    const char *file;
    char **program;
};

struct command {
    const char *name, *summary;
    enum operands operands;
    int (*run)(const struct arguments *arguments);
    struct option_spec options[MAX_OPTIONS]; /* --json and --help go without saying */
};

extern const struct command run_command, capture_command, info_command, calls_command, draws_command, replay_command,
    dump_command, step_command, doctor_command, demo_command, ps_command, watch_command, ctl_command;

/* `words` are those after the command's name, with a NULL behind them. Sets `*wants_help` instead of failing
 * for --help. */
bool arguments_parse(struct arguments *arguments, const struct command *command, char **words, bool *wants_help,
                     struct error *error);

/* An option's value, "" for a switch that is on, or NULL. */
const char *option(const struct arguments *arguments, const char *name);

/* Leaves `*count` alone if the option is absent. */
bool option_count(const struct arguments *arguments, const char *name, uint64_t *count, struct error *error);

/* Puts the option's name before the error's text. Returns false. */
bool option_blame(const char *name, struct error *error);

void command_print_help(const struct command *command);
