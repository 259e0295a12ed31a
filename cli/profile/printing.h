/* Printing that the profile commands share. */
#pragma once

#include "cli/core/command.h"

void print_missing_symbols(const cJSON *answer);

/* Returns "name  (file:line)" or "name  (module)", with a long name cut short. Valid until the next call. */
const char *function_label(const cJSON *function);

/* Returns "name (tid)". Valid until the next call. */
const char *thread_label(const cJSON *thread);

/* Prints the selected range of seconds and frames, without a newline. */
void print_span(const cJSON *answer);
