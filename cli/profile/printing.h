/* What the commands about profiles share. */
#pragma once

#include "cli/core/command.h"

void print_missing_symbols(const cJSON *answer);

/* "name  (file:line)" or "name  (module)", shortened. Lasts until the next call. */
const char *function_label(const cJSON *function);

/* Its name and id. Lasts until the next call. */
const char *thread_label(const cJSON *thread);

/* Its seconds and frames, without an end of line. */
void print_span(const cJSON *answer);
