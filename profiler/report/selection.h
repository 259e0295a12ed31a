/* The part of a profile that a question is about. */
#pragma once

#include "common/json/json.h"
#include "common/options/options.h"
#include "profiler/profile.h"

/* clang-format off */
#define HIDING_OPTIONS                                                                   \
    {"hide-system", 0, NULL, "charge system libraries and the kernel to their callers"}, \
    {"hide-driver", 0, NULL, "charge the GL driver and glspy to their callers"},         \
    {"hide-missing", 0, NULL, "charge code without symbols to its callers"}
#define FILTERING_OPTIONS                                                                \
    {"time", 0, "A-B", "only these seconds of the run"},                                 \
    {"process", 0, "NAME|PID...", "only this process"},                                  \
    {"thread", 0, "NAME|TID...", "only this thread"},                                    \
    {"library", 0, "NAME...", "only the time spent in this library or program"},         \
    HIDING_OPTIONS
#define SELECTION_OPTIONS {"frame", 0, "N|N-M", "only these frames"}, FILTERING_OPTIONS
/* clang-format on */

struct selection {
    const struct profile *profile;
    int64_t from_ns, to_ns;
    bool is_whole_run;
    bool *threads, *libraries; /* which rows are selected; `libraries` is NULL if all are */
    bool *hidden;              /* by function */
    bool *is_overhead;         /* by node: a sample there is the profiler's own cost */

    /* The frames in the time range, from the selected process that has the most. They point into the profile. */
    ARRAY(const struct frame *) frames;
};

/* `options` may be NULL, and need not define all the options above. Call selection_finish even if this fails. */
bool selection_init(struct selection *selection, const struct profile *profile, const struct options *options,
                    struct error *error);
void selection_finish(struct selection *selection);

/* Adds `from_s` and `to_s`, and `first_frame` and `last_frame` if it has frames. */
void selection_describe(const struct selection *selection, cJSON *answer);

static inline bool selection_has(const struct selection *selection, const struct sample *sample)
{
    return selection->threads[sample->thread] && sample->time_ns >= selection->from_ns &&
           (sample->time_ns < selection->to_ns || selection->is_whole_run);
}

/* Whether a sample with this stack is in the selected libraries, and not the profiler's own cost. */
bool selection_counts(const struct selection *selection, uint32_t node);

/* How many samples each stack node has. */
struct weights {
    uint64_t *of_node;
    uint64_t sum, overhead; /* overhead samples are counted in neither `of_node` nor `sum` */
};

void weights_init(struct weights *weights, const struct profile *profile);
void weights_add(struct weights *weights, const struct selection *selection, const struct sample *sample);
void weights_finish(struct weights *weights);

/* Initialises the weights with all the selected samples. */
void selection_weigh(const struct selection *selection, struct weights *weights);

/* Returns the stack's innermost site that is not hidden, or NULL. */
const struct site *selection_leaf_site(const struct selection *selection, uint32_t node);

static inline int64_t samples_ns(const struct profile *profile, uint64_t samples)
{
    return (int64_t)MIN((double)samples * (double)profile->run.period_ns, 1e18);
}
