#include "common/base/bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"

void bytes_finish(struct bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct bytes){0};
}

void bytes_grow(struct bytes *bytes, size_t more)
{
    size_t needed = bytes->size + more, doubled = bytes->capacity * 2 + 64;
    bytes->capacity = needed > doubled ? needed : doubled;
    bytes->data = memory_resize(bytes->data, bytes->capacity);
}

void bytes_append_string(struct bytes *bytes, const char *text)
{
    bytes_append(bytes, text, strlen(text) + 1);
}

void bytes_printf(struct bytes *bytes, const char *format, ...)
{
    for (size_t room = 64;;) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf((char *)bytes_reserve(bytes, room), room, format, arguments);
        va_end(arguments);
        if (length < 0)
            return;
        if ((size_t)length < room) {
            bytes->size += length;
            return;
        }
        room = (size_t)length + 1;
    }
}

char *bytes_text(struct bytes *bytes)
{
    *bytes_reserve(bytes, 1) = '\0';
    return (char *)bytes->data;
}

const char *reader_string(struct reader *reader)
{
    size_t left = reader->size - reader->at;
    size_t length = left ? strnlen((const char *)reader->data + reader->at, left) : 0;
    const char *text = reader_take(reader, length + 1);
    return text ? text : "";
}
