/* Describes functions in answers, and finds them by the names that users give. */
#pragma once

#include "profiler/report/call_tree.h"

/* Adds `id`, `name`, `module` and `kind`, and `file` and `line` where they are known. */
void describe_function(const struct profile *profile, uint32_t function, cJSON *item);

/* The same, with the site's own file and line. */
void describe_site(const struct profile *profile, const struct site *site, cJSON *item);

/* Adds `self_pct`, `total_pct`, `self_ms` and `total_ms`. */
void describe_cost(const struct profile *profile, struct cost cost, uint64_t whole, cJSON *item);

/* Accepts a name with or without scope and parameters, a part of a name, or "#ID". Fails if it is ambiguous. */
bool find_function(const struct profile *profile, const char *text, uint32_t *function, struct error *error);

/* rank_rows returns the indices of `keys` in order of falling key, leaving out those whose key is 0. */
typedef ARRAY(uint32_t) ranking;
ranking rank_rows(const double *keys, size_t count);

/* Adds the `most` functions with the most samples of their own, each with describe_function and describe_cost. */
void add_heaviest(const struct selection *selection, const struct weights *weights, size_t most, cJSON *list);

/* Finds the calling and the called function of a counted call. */
void resolve_arc(const struct profile *profile, const struct arc *arc, uint32_t *caller, uint32_t *callee);
