/* The sections of the answers about threads. */
#pragma once

#include "profiler/question.h"
#include "profiler/threads/path.h"

/* Made on first use, and kept with the open profile. Returns NULL if the profile has no waits. */
const struct schedule *open_profile_schedule(struct open_profile *opened, struct error *error);

/* objects.c */

/* "mutex queue_lock", "sleep in pace_frames". The caller frees it. */
char *object_label(const struct schedule *schedule, uint32_t object);

/* An array of `name`, `module` and `kind`, with `file` and `line` of the call; the innermost first. */
cJSON *describe_stack(const struct profile *profile, uint32_t node);

/* Adds `objects`, the first `most` by their time on the path or else by waiting, and `advice`. */
void add_objects(const struct path *path, size_t most, bool by_waiting, cJSON *answer);

/* concurrency.c: adds `concurrency` and `threads`. */
void add_concurrency(const struct path *path, const struct selection *selection, cJSON *answer);

/* deadlock.c: adds `deadlocks`, each an array of threads that each wait for the next. */
void add_deadlocks(const struct schedule *schedule, cJSON *answer);
