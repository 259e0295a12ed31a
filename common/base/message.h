/* Messages for the user, and errors that travel to whoever shows them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Writes "glspy: ...\n" to standard error in one piece. Leaves errno and stdio alone. */
void message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* If set, it gets each whole line instead of standard error. */
extern void (*message_sink)(const char *line, size_t length);

/* One line that names the thing, the cause and the way out. */
struct error {
    char text[768];
};

void error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return fail(error, ...)` in a function that returns bool. */
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)
