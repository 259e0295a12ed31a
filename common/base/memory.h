/* Allocation that cannot fail: running out of memory ends the process with a message.
 * Memory whose size comes from a program or a file is taken with plain malloc, and checked. */
#pragma once

#include <stddef.h>
#include <sys/param.h>

#include "common/base/cleanup.h"

/* Unlike those of <sys/param.h>, these evaluate each argument once. */
#undef MIN
#undef MAX
#define CHOOSE(a, operator, b)                             \
    ({                                                     \
        __typeof__((a) + (b)) first_ = (a), second_ = (b); \
        first_ operator second_ ? first_ : second_;        \
    })
#define MIN(a, b) CHOOSE(a, <, b)
#define MAX(a, b) CHOOSE(a, >, b)

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define NEW(type) ((type *)memory_zeroed(sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)memory_zeroed(((count) + 1) * sizeof(type)))

/* A program may set this to end in its own way. It must not return. */
extern void (*memory_on_exhaustion)(void);

void *memory_zeroed(size_t size) __attribute__((returns_nonnull, malloc));
void *memory_resize(void *memory, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *data, size_t size) __attribute__((returns_nonnull, malloc));
char *text_copy(const char *text) __attribute__((returns_nonnull, malloc));
char *text_format(const char *format, ...) __attribute__((returns_nonnull, malloc, format(printf, 1, 2)));
