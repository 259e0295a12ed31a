/* Two runs, or two captures. docs/comparing.md has the method. */
#pragma once

#include "common/base/bytes.h"
#include "common/json/json.h"
#include "common/options/options.h"

/* clang-format off */
#define COMPARE_OPTIONS                                                                                          \
    {"top", 0, "N", "list this many functions or draws (the default: 10, or 100 in JSON)"},                      \
    {"noise", 0, "PCT", "runs: how much the machine's speed may change between two (the default: 15)"},          \
    {"tree", 0, NULL, "runs: add the differential call tree, of which the viewer draws its flame graph"}
/* clang-format on */

/* Also takes `force`. For captures, `picture` gets a PNG of the differences, unless it is NULL.
 * Returns NULL on failure, as when the two have nothing in common. */
cJSON *compare_files(const char *before, const char *after, const struct options *options, struct bytes *picture,
                     struct error *error);

/* Its two halves. */

struct comparison {
    const char *paths[2];
    uint64_t most;
    double noise;
    bool wants_tree, ignore_needs;
    struct bytes *picture;
    cJSON *answer;
};

enum { BEFORE, AFTER };
extern const char *const side_names[2];

bool compare_runs(const struct comparison *comparison, struct error *error);
bool compare_captures(const struct comparison *comparison, struct error *error);

/* Adds a file's own answer as `before` or `after`, and repeats its warnings with its path. */
void comparison_add_side(const struct comparison *comparison, int side, cJSON *about);
