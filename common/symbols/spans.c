#include "common/symbols/parts.h"

static int compare_starts(const void *a, const void *b)
{
    const struct span *x = a, *y = b;
    return (x->start > y->start) - (x->start < y->start);
}

void spans_sort(span_list *spans)
{
    uint64_t reach = 0;
    if (spans->count)
        qsort(spans->items, spans->count, sizeof *spans->items, compare_starts);
    array_for_each(span, spans)
        span->reach = reach = span->end > reach ? span->end : reach;
}

struct span *spans_find(const span_list *spans, uint64_t address)
{
    size_t low = 0, high = spans->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (spans->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    while (low-- > 0 && spans->items[low].reach > address)
        if (spans->items[low].end > address)
            return &spans->items[low];
    return NULL;
}
