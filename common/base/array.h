/* A growing array of any type. Zeroed memory is an empty one. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

#define ARRAY(type)             \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Adds a zeroed item and gives its address. Earlier addresses may go stale. */
#define array_add(array)                                                                                           \
    ((array)->items = array_make_room((array)->items, (array)->count, &(array)->capacity, sizeof *(array)->items), \
     &(array)->items[(array)->count++])

#define array_last(array) (&(array)->items[(array)->count - 1])

#define array_sort(array, compare) \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

/* How many items meet the condition, in an array that has all those first. It declares `item` for the condition. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declaration
#define array_count_while(array, item, condition)                               \
    ({                                                                          \
        size_t low_ = 0, high_ = (array)->count;                                \
        while (low_ < high_) {                                                  \
            size_t middle_ = (low_ + high_) / 2;                                \
            const __typeof__(*(array)->items) *item = &(array)->items[middle_]; \
            if (condition)                                                      \
                low_ = middle_ + 1;                                             \
            else                                                                \
                high_ = middle_;                                                \
        }                                                                       \
        low_;                                                                   \
    })
// NOLINTEND(bugprone-macro-parentheses)

/* In an array sorted by a field: how many items have it at most at `value`. */
#define array_count_up_to(array, field, value) array_count_while(array, item_, item_->field <= (value))

/* For qsort: negative, zero or positive. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int compare_uint64(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Moves the last item into the gap. */
#define array_remove(array, item) (*(item) = (array)->items[--(array)->count])

#define array_finish(array) (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declaration
#define array_for_each(item, array) \
    for (__typeof__(*(array)->items) *item = (array)->items; item && item < (array)->items + (array)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

static inline void *array_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (!items || count == *capacity) {
        *capacity = count ? count * 2 : 1;
        items = memory_resize(items, *capacity * item_size);
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

/* Defines a function for array_sort that puts items in rising order of one field. */
// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define DEFINE_ORDER_BY(name, type, field)                                \
    static int name(const void *a, const void *b)                         \
    {                                                                     \
        return ORDER(((const type *)a)->field, ((const type *)b)->field); \
    }
// NOLINTEND(bugprone-macro-parentheses)
