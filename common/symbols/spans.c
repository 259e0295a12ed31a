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
    size_t low = array_count_up_to(spans, start, address);
    while (low-- > 0 && spans->items[low].reach > address)
        if (spans->items[low].end > address)
            return &spans->items[low];
    return NULL;
}
