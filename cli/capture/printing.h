/* Text for the parts of answers that several commands print. */
#pragma once

#include "cli/core/output.h"

/* One item of `calls` or `draws`, with and without its number. */
void print_call(const cJSON *call);
void print_call_text(const cJSON *call, bool with_draw);

/* One of the pictures that `dump` describes. */
void print_picture_line(const cJSON *picture);

/* The answers of verify_question and diagnose_question, which `demo` prints too. */
void print_verification(const cJSON *answer);
void print_diagnosis(const cJSON *answer);
