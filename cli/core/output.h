/* What all commands print in the same way. */
#pragma once

#include <stdio.h>

#include "cli/core/command.h"
#include "common/json/json.h"

/* Prints the message, and with --json also {"error": ...}. Returns EXIT_UNUSABLE. */
int print_failure(bool json, const struct error *error);

/* Keeps standard output for JSON alone: from now on, what anything else prints there, such as a driver or a
 * program that we start, goes to standard error. */
void reserve_output_for_json(void);

/* Where JSON goes. */
FILE *json_output(void);
void print_json(const cJSON *value);

/* Says on standard error what an answer's `cut_off`, `marks` and `warnings` hold. */
void print_caveats(const cJSON *answer);

/* Prints the caveats, then the answer as JSON or through `print_text`, and frees it.
 * A NULL answer is the failure in `error`. Returns EXIT_DONE or EXIT_UNUSABLE. */
int print_answer(const struct arguments *arguments, cJSON *answer, void (*print_text)(const cJSON *answer),
                 const struct error *error);

/* A program's text without the control characters that would steer a terminal. Lasts for the next few calls. */
const char *printable(const char *text);

/* "s" unless the count is 1. */
const char *plural(double count);

/* Indented, printable, and broken into lines. */
void print_paragraph(const char *text);

/* A status line on standard error, if that is a terminal. Each replaces the one before, until clear_progress. */
void print_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));
void clear_progress(void);

/* The status line of a diagnosis. */
void show_progress(double spent_s, double limit_s);
