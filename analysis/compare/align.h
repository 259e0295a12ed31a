/* Matches up two sequences, keeping the order of both. */
#pragma once

#include "common/base/array.h"

#include <stdbool.h>

#define UNMATCHED SIZE_MAX

/* One of the two may be UNMATCHED. */
struct pairing {
    size_t before, after;
};

typedef ARRAY(struct pairing) alignment;

/* Gives each item of both once, with the highest sum of scores; a score of 0 is no match. It looks only where the two
 * are within their difference in length, and a few hundred items, of each other.
 * Returns false if that would take too much memory. */
bool align(size_t before_count, size_t after_count, unsigned (*score)(size_t before, size_t after, const void *user),
           const void *user, alignment *pairs);
