#include "fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("glspy-demo: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

void *reallocate(void *memory, size_t size)
{
    void *moved = realloc(memory, size);
    if (!moved)
        fail(STATUS_FAILED, "out of memory for %zu bytes", size);
    return moved;
}
