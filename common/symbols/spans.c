#include "common/symbols/parts.h"

DEFINE_ORDER_BY(by_start, struct span, start)

void spans_sort(span_list *spans)
{
    uint64_t reach = 0;
    array_sort(spans, by_start);
    array_for_each(span, spans)
        span->reach = reach = MAX(span->end, reach);
}

struct span *spans_find(const span_list *spans, uint64_t address)
{
    size_t low = array_count_up_to(spans, start, address);
    while (low-- > 0 && spans->items[low].reach > address)
        if (spans->items[low].end > address)
            return &spans->items[low];
    return NULL;
}
