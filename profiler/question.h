/* The questions about a profile, and the open profile that a run of them share. */
#pragma once

#include "common/json/json.h"
#include "common/options/question.h"
#include "profiler/profile.h"

/* A profile, with what has been worked out about it for later questions. */
struct open_profile {
    struct profile *profile;
    struct schedule *schedule;
};

/* `program` is needed for a gmon.out, and may otherwise be NULL. Call open_profile_close even if this fails. */
bool open_profile_read(struct open_profile *opened, const char *path, const char *program, struct error *error);
void open_profile_close(struct open_profile *opened);

/* clang-format off */
#define SOURCE_MAP_OPTION {"source-map", 0, "OLD=NEW|PATH...", "find moved source files: replace the prefix OLD with NEW, or look in a folder"}
/* clang-format on */

extern const struct question report_question, source_question, overview_question, threads_question, timeline_question;
