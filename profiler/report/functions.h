/* Functions as answers show them, and as users name them. */
#pragma once

#include "profiler/report/call_tree.h"

/* Adds `id`, `name`, `module` and `kind`, and `file` and `line` where they are known. */
void describe_function(const struct profile *profile, uint32_t function, cJSON *item);

/* The same, with the site's own file and line. */
void describe_site(const struct profile *profile, const struct site *site, cJSON *item);

/* Adds `self_pct`, `total_pct`, `self_ms` and `total_ms`. */
void describe_cost(const struct profile *profile, struct cost cost, uint64_t whole, cJSON *item);

/* By its name, with or without scope and parameters, by a part of it, or as "#ID". Fails if that leaves a doubt. */
bool find_function(const struct profile *profile, const char *text, uint32_t *function, struct error *error);

/* Rows, by a key for each of `count`: the largest first, and none whose key is 0. */
typedef ARRAY(uint32_t) ranking;
ranking rank_rows(const double *keys, size_t count);

/* Adds the `most` that have most samples of their own, as an array of the two descriptions above. */
void add_heaviest(const struct selection *selection, const struct weights *weights, size_t most, cJSON *list);

/* The functions at the two ends of a counted call. */
void resolve_arc(const struct profile *profile, const struct arc *arc, uint32_t *caller, uint32_t *callee);
