/* Commands that are made from questions. */
#pragma once

#include "cli/core/command.h"
#include "replay/questions/edits/list.h"

/* The command with its question's name, summary and options, and the options for edits if the question takes them. */
struct command asking_command(const struct command *command);

/* The command's files and --force. Nothing is opened yet. */
struct question_input asking_input(const struct arguments *arguments);

/* Opens the capture, and adds the edits that the EDIT_OPTIONS give. Returns NULL on failure. */
struct inspector *asking_open_edited(const struct arguments *arguments, struct question_input *input,
                                     struct error *error);

/* Asks the question of `arguments->command`, and writes the attachment to --output. The edits among its options apply
 * to this question alone. `*status` gets the exit status that the answer calls for. Returns NULL on failure. */
cJSON *asking_answer(const struct arguments *arguments, struct question_input *input, int *status, struct error *error);

/* A whole command: asks, closes the input, prints the answer and returns the exit status. */
int asking_run_on(const struct arguments *arguments, struct question_input input);
int asking_run(const struct arguments *arguments);
