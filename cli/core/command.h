/* The commands of glspy, and their options. */
#pragma once

#include "analysis/questions.h"

enum exit_status { EXIT_DONE, EXIT_DIFFERS, EXIT_UNUSABLE };

#define DEVICE_OPTION                                                          \
    {                                                                          \
        "device", 0, "N", "replay on this GPU, as `glspy doctor` numbers them" \
    }
/* For every command that replays. */
#define DRIVER_OPTIONS                                                            \
    DEVICE_OPTION,                                                                \
    {                                                                             \
        "force", 0, NULL, "replay even if the driver lacks what the capture uses" \
    }

enum { MAX_FILES = 64 };

/* What follows the options. Where a command takes either a file or a program, the program must follow `--`.
 * TAKES_ONE_OF_ALL is a file, --pid or a program. */
enum operands {
    TAKES_NOTHING,
    TAKES_FILE,
    TAKES_PROFILE, /* or a gmon.out and its program */
    TAKES_TWO_FILES,
    TAKES_PROGRAM,
    TAKES_PROGRAM_OR_PID,
    TAKES_ONE_OF_ALL,
    TAKES_FILES_OR_PROGRAM
};

struct arguments {
    const struct command *command;
    struct options options;
    bool json;
    const char *file;
    const char *files[MAX_FILES + 1]; /* `file` is the first */
    char **program;
};

struct command {
    const char *name, *summary;
    enum operands operands;
    int (*run)(const struct arguments *arguments);
    struct option_spec options[MAX_OPTIONS]; /* every command also takes --json and --help */

    /* A command that asks a question gives these. What it leaves out above comes from the question, and its options
     * follow the question's. */
    const struct question *question;
    void (*print)(const cJSON *answer);
    const char *usual_top;         /* --top, unless it is given or the answer is JSON */
    const char *difference_option; /* names the file for the attachment, a PNG made only if something differs */
};

extern const struct command run_command, capture_command, info_command, calls_command, draws_command, replay_command,
    dump_command, step_command, doctor_command, demo_command, ps_command, watch_command, ctl_command, outline_command,
    state_command, shader_command, lint_command, resources_command, resource_command, mesh_command, why_command,
    pixel_command, time_command, stack_command, export_command, diagnose_command, edit_command, view_command,
    profile_command, report_command, source_command, symbolicate_command, threads_command, compare_command;

/* The commands by job, as --help lists them. Both lists end with a zeroed item. */
extern const struct command_group {
    const char *heading;
    const struct command *const *commands;
} command_groups[];

/* The command with all that it takes from its question. */
struct command command_complete(const struct command *command);

/* Returns false if there is none of that name. */
bool command_find(const char *name, struct command *found);

/* `words` are those after the command's name, with a NULL behind them. Sets `*wants_help` instead of failing
 * for --help. */
bool arguments_parse(struct arguments *arguments, const struct command *command, char **words, bool *wants_help,
                     struct error *error);

static inline const char *option(const struct arguments *arguments, const char *name)
{
    return options_get(&arguments->options, name);
}

static inline bool option_count(const struct arguments *arguments, const char *name, uint64_t *count,
                                struct error *error)
{
    return options_count(&arguments->options, name, count, error);
}
