/* The sections of the answers about threads. */
#pragma once

#include "profiler/question.h"
#include "profiler/threads/path.h"

/* Builds the schedule on first use, and keeps it with the open profile. Returns NULL if the profile has no waits. */
const struct schedule *open_profile_schedule(struct open_profile *opened, struct error *error);

/* objects.c */

/* Returns a label such as "mutex queue_lock" or "sleep in pace_frames". The caller frees it. */
char *object_label(const struct schedule *schedule, uint32_t object);

/* Returns the frames, innermost first, each with `name`, `module`, `kind`, and the call's `file` and `line`. */
cJSON *describe_stack(const struct profile *profile, uint32_t node);

/* Adds `advice`, and `objects`: the top `most` by time on the critical path, or by all waiting time. */
void add_objects(const struct path *path, size_t most, bool by_waiting, cJSON *answer);

/* concurrency.c: adds `concurrency` and `threads`. */
void add_concurrency(const struct path *path, const struct selection *selection, cJSON *answer);

/* deadlock.c: adds `deadlocks`, each an array of threads that each wait for the next. */
void add_deadlocks(const struct schedule *schedule, cJSON *answer);
