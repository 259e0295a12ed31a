#include "common/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/message.h"

void (*memory_on_exhaustion)(void);

static void *checked(void *memory)
{
    if (!memory) {
        if (memory_on_exhaustion)
            memory_on_exhaustion();
        message("out of memory");
        abort();
    }
    return memory;
}

void *memory_zeroed(size_t size)
{
    return checked(calloc(1, size ? size : 1));
}

void *memory_resize(void *memory, size_t size)
{
    return checked(realloc(memory, size ? size : 1));
}

void *memory_copy(const void *data, size_t size)
{
    void *copy = memory_resize(NULL, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *text_copy(const char *text)
{
    return checked(strdup(text));
}

char *text_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}
