/* What all commands print in the same way. */
#pragma once

#include <stdio.h>

#include "cli/core/command.h"
#include "common/json/template.h"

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

/* Escapes the control characters in a program's text, which a terminal would obey. The result of `printable` stays
 * valid for three more calls of it. */
const char *printable(const char *text);
void append_printable(struct bytes *out, const char *text);

/* printf, with the object's values in place of the template's {keys}. Strings are made printable. */
int print_from(const cJSON *object, const char *template, ...) __attribute__((format(printf, 2, 3)));

/* The same if the template's first key is there, and neither null nor "". */
#define print_if_present(object, template) (template_applies(template, object) ? print_from(object, template) : 0)

/* Prints the heading unless the array at `key` is empty, and then the row for each of its items. */
void print_list(const cJSON *object, const char *key, const char *heading, const char *row);

/* "s" unless the count is 1. */
const char *plural(double count);

/* Prints the text indented, made printable and broken into lines. */
void print_paragraph(const char *text);

/* Prints the result of shader_log_lines on standard error, as a compiler would for a file of this name. */
void print_shader_errors(const char *name, const cJSON *lines);

/* A status line on standard error, if that is a terminal. Each replaces the one before, until clear_progress. */
void print_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));
void clear_progress(void);

/* The status line of a diagnosis. */
void show_progress(double spent_s, double limit_s);
