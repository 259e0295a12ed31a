/* A question about a profile: one function that returns JSON, for the command line and the viewer alike. */
#pragma once

#include "common/json/json.h"
#include "common/options/options.h"
#include "profiler/profile.h"

/* A profile, with what has been worked out about it for later questions. */
struct study {
    struct profile *profile;
    struct schedule *schedule;
};

/* `program` is needed for a gmon.out, and may otherwise be NULL. Call study_close even if this fails. */
bool study_open(struct study *study, const char *path, const char *program, struct error *error);
void study_close(struct study *study);

/* clang-format off */
#define SOURCE_MAP_OPTION {"source-map", 0, "OLD=NEW|PATH...", "where the source is now: a new start of its paths, or its folder"}
/* clang-format on */

struct profile_question {
    const char *name, *summary;

    /* Adds to `answer`, which has the profile's facts and warnings already. */
    bool (*ask)(struct study *study, const struct options *options, cJSON *answer, struct error *error);
    struct option_spec options[MAX_OPTIONS];
};

extern const struct profile_question report_question, source_question, overview_question, threads_question,
    timeline_question;

/* Returns NULL if there is none of that name. */
const struct profile_question *profile_question_find(const char *name);

/* Returns NULL on failure. */
cJSON *profile_question_ask(const struct profile_question *question, struct study *study, const struct options *options,
                            struct error *error);
