/* The program that the null-fs override draws with. */
#pragma once

#include "common/gl/program/variant.h"

/* A variant whose fragment shader writes opaque magenta to each output that the draw's own has, or that `discards` its
 * fragments. `records` go with `programs`. Returns NULL if it does not build. */
struct variant *constant_fragment_variant(const struct gl_dispatch *gl, const struct draw_programs *programs,
                                          const struct bytes *const *records, bool discards);
