/* The overrides, as settings and messages name them and as common/gl/ carries them out. */
#pragma once

#include <stdint.h>

/* Of frames or draws. */
struct range {
    uint64_t first, last; /* inclusive; `last` is UINT64_MAX for all */
};

enum override {
    OVERRIDE_TEX2X2,
    OVERRIDE_NULL_FS,
    OVERRIDE_NO_DRAWS,
    OVERRIDE_NULL_VIEWPORT,
    OVERRIDE_ONE_PRIMITIVE,
    OVERRIDE_NO_BLEND,
    OVERRIDE_NO_FILTER,
    OVERRIDE_NO_CLEAR, /* from here on, they are not about draws */
    OVERRIDE_NO_UPLOADS,
    OVERRIDE_NO_VSYNC,
    OVERRIDE_COUNT,
};

#define OVERRIDE_BIT(name) (1u << OVERRIDE_##name)
#define DRAW_OVERRIDES (OVERRIDE_BIT(NO_CLEAR) - 1)

struct override_choice {
    uint32_t active;    /* a bit for each */
    uint32_t program;   /* whose draws alone are overridden, or 0 */
    struct range draws; /* within each frame */
};
