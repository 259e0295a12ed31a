#include "common/format/filter.h"

#include <string.h>

typedef uint8_t pixel __attribute__((vector_size(4)));

void filter_apply(uint8_t *data, size_t size)
{
    pixel previous = {0}, current;
    for (size_t at = 0; at + sizeof current <= size; at += sizeof current, previous = current) {
        memcpy(&current, data + at, sizeof current);
        pixel difference = current - previous;
        memcpy(data + at, &difference, sizeof difference);
    }
}

void filter_undo(uint8_t *data, size_t size)
{
    pixel current = {0}, difference;
    for (size_t at = 0; at + sizeof current <= size; at += sizeof current) {
        memcpy(&difference, data + at, sizeof difference);
        current += difference;
        memcpy(data + at, &current, sizeof current);
    }
}
