/* The options and text of a diagnosis, which `diagnose` and `demo` share. */
#pragma once

#include "analysis/diagnose/diagnose.h"
#include "cli/core/command.h"

/* clang-format off */
#define SECONDS_OPTION {"seconds", 0, "N", "diagnose for at most this long (the default: 30)"}
/* clang-format on */

/* The request draws a progress bar on a terminal, which clear_progress takes away. */
bool parse_diagnosis_request(const struct arguments *arguments, struct diagnosis_request *request, struct error *error);
void clear_progress(void);

void print_diagnosis(const cJSON *answer);
