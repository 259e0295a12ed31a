/* How two pictures of one size and format differ. A tolerance is in 255ths, or in whole steps for integers. */
#pragma once

#include "common/json/json.h"
#include "replay/image/picture.h"

struct picture_difference {
    uint64_t differing, total; /* pixels */
    double largest;
};

struct picture_difference difference_measure(const struct pixels *got, const struct pixels *expected,
                                             uint64_t tolerance);

/* Adds `differing`, `of` and `largest`. */
void difference_describe(struct picture_difference difference, cJSON *item);

/* Differing pixels are red, the brighter the more, over the expected picture in dark grey. */
void difference_paint(const struct pixels *got, const struct pixels *expected, uint64_t tolerance,
                      struct picture *picture);
