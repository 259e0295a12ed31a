/* The demo has nothing to fall back on, so every failure ends it. */
#pragma once

#include <stddef.h>

enum { STATUS_FAILED = 1, STATUS_BAD_USAGE = 2 };

/* Prints one line on standard error and exits. */
_Noreturn void fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* realloc that never returns NULL. */
void *reallocate(void *memory, size_t size);
