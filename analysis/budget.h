/* Limits on a run's times, such as p95=16.6 or gpu.median=8. */
#pragma once

#include <cjson/cJSON.h>

#include "common/base/array.h"
#include "common/base/message.h"
#include "common/protocol/report.h"

struct limit {
    enum measure measure;
    const char *statistic;
    double ms;
};

typedef ARRAY(struct limit) budget;

/* A list with commas. */
bool budget_parse(const char *text, budget *limits, struct error *error);

/* Adds to a run's summary `budget`, with `limit`, `limit_ms`, `actual_ms` and `met` for each, and `budget_met`.
 * Fails if the run did not measure one of them for most of its frames, or if it ended before `unreached_frames`, which
 * is 0 if the run was as long as was asked for. */
bool budget_judge(const budget *limits, uint64_t unreached_frames, cJSON *summary, struct error *error);
