/* Limits on a run's times, such as p95=16.6 or gpu.median=8. */
#pragma once

#include <cjson/cJSON.h>

#include "analysis/launch.h"

struct limit {
    enum measure measure;
    int statistic; /* 0 for the median, 1 for p95, 2 for p99 */
    double ms;
};

typedef ARRAY(struct limit) budget;

/* A list with commas. */
bool budget_parse(const char *text, budget *limits, struct error *error);

/* Adds to a run's summary `budget`, with `limit`, `limit_ms`, `actual_ms` and `met` for each, and `budget_met`.
 * Fails if the run did not measure one of them for most of its frames, or if it ended before its --frames. */
bool budget_judge(const budget *limits, const struct launch *launch, cJSON *summary, bool *is_met, struct error *error);
