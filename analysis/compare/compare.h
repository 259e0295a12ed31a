/* What the two halves of compare_question share: one for profiles, one for captures. docs/comparing.md has the
 * method. */
#pragma once

#include "common/json/json.h"
#include "common/options/question.h"

enum { BEFORE, AFTER };
extern const char *const side_names[2];

enum comparison_verdict { FOUND_NO_DIFFERENCE, FOUND_DIFFERENT, FOUND_SLOWER, FOUND_FASTER, FOUND_INCONCLUSIVE };

struct comparison {
    const char *paths[2];
    uint64_t most; /* items in each list */
    double noise;  /* the fraction by which the machine's speed may differ between two runs */
    bool wants_tree, ignore_needs;
    struct asking *asking; /* for captures, its attachment becomes a PNG of the differences */
    cJSON *answer;

    /* The results. The last two are for profiles. */
    struct error gap; /* if it has a text: what was missing, so that no --fail-if option may pass */
    enum comparison_verdict verdict;
    double change_pct;
    struct bytes explanation;
};

/* These fail if the two files have nothing in common. */
bool compare_runs(struct comparison *comparison, struct error *error);
bool compare_captures(struct comparison *comparison, struct error *error);

/* Adds a file's own answer as `before` or `after`, and repeats its warnings with its path. */
void comparison_add_side(struct comparison *comparison, int side, cJSON *about, bool is_cut_off);
