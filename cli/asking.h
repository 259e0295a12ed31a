/* Commands that are made from questions. */
#pragma once

#include "cli/command.h"

/* The command with its question's name, summary and options, and those that all questions take. */
struct command asking_command(const struct command *command);

/* Asks the question of `arguments->command`, and writes the attachment to --output. Returns NULL on failure. */
cJSON *asking_answer(const struct arguments *arguments, struct inspector *inspector, struct error *error);
