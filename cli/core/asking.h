/* Commands that are made from questions. */
#pragma once

#include "cli/core/command.h"
#include "replay/engine/edits/edits.h"

/* The command with its question's name, summary and options, and those that all questions take. */
struct command asking_command(const struct command *command);

/* Opens `arguments->file` with --force and the EDIT_OPTIONS. Returns NULL on failure. */
struct inspector *asking_open(const struct arguments *arguments, struct error *error);

/* After an edit has failed: prints the driver's log on standard error, if there is one. */
void asking_print_build_log(const struct inspector *inspector);

/* Asks the question of `arguments->command`, and writes the attachment to --output. The edits among its options are
 * for this question alone. Returns NULL on failure. */
cJSON *asking_answer(const struct arguments *arguments, struct inspector *inspector, struct error *error);
