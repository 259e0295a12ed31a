/* A running program's latest frames, and what the dashboard shows of them. Its size is fixed. */
#pragma once

#include <cjson/cJSON.h>

#include "common/protocol/control.h"

enum { HISTORY_FRAMES = 600, HISTORY_MARKS = 32 };

/* A change of the overrides or a shader. Its times are medians, and negative until there are enough frames. */
struct mark {
    uint64_t frame;
    char text[160];
    int64_t before_ns, after_ns;
};

/* Zeroed memory is an empty one. */
struct history {
    struct reply samples[HISTORY_FRAMES];
    struct mark marks[HISTORY_MARKS];
    uint64_t sample_count, mark_count; /* ever added */
};

void history_add_frame(struct history *history, const struct reply *reply);
void history_add_mark(struct history *history, uint64_t frame, const char *text);

/* Adds `frames[]`, those from number `since` on; `times`, with percentiles for each measure; `histogram` of the frame
 * time; and `marks[]`. The figures leave out frames that glspy slowed, and those before the latest mark. */
void history_describe(const struct history *history, uint64_t since, cJSON *answer);
