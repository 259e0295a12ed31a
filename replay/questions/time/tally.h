/* Puts measured calls into `time`'s answer, one by one and in groups. */
#pragma once

#include "replay/questions/time/series.h"

struct timing {
    struct series now, before;
    bool edited; /* whether there is a `before` */
};

void timing_tally(const struct timing *timing, const struct capture_file *capture, cJSON *answer);

/* To a tenth of a microsecond. */
void json_add_ms(cJSON *object, const char *key, double ms);
