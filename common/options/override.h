/* The overrides, as settings and messages name them and as common/gl/ carries them out. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Of frames or draws. */
struct range {
    uint64_t first, last; /* inclusive; `last` is UINT64_MAX for all */
};

static inline bool range_holds(struct range range, uint64_t number)
{
    return number >= range.first && number <= range.last;
}

/* Those before NO_CLEAR are about draws. */
#define OVERRIDES(X)                                                                   \
    X(TEX2X2, "tex2x2", "every sampled texture becomes 2x2")                           \
    X(NULL_FS, "null-fs", "fragment shaders write one constant colour")                \
    X(NO_DRAWS, "no-draws", "draws have no vertices")                                  \
    X(NULL_VIEWPORT, "null-viewport", "draws shade their vertices but cover no pixel") \
    X(ONE_PRIMITIVE, "one-primitive", "each draw stops after its first primitive")     \
    X(NO_BLEND, "no-blend", "blending is off")                                         \
    X(NO_FILTER, "no-filter", "textures are sampled without filtering")                \
    X(NO_CLEAR, "no-clear", "clears reach no pixel")                                   \
    X(NO_UPLOADS, "no-uploads", "updates of textures and buffers are skipped")         \
    X(NO_VSYNC, "no-vsync", "swaps do not wait for the display")

#define OVERRIDE_ID(id, name, description) OVERRIDE_##id,
enum override { OVERRIDES(OVERRIDE_ID) OVERRIDE_COUNT };

#define OVERRIDE_BIT(name) (1u << OVERRIDE_##name)
#define DRAW_OVERRIDES (OVERRIDE_BIT(NO_CLEAR) - 1)
#define PICTURE_OVERRIDES (DRAW_OVERRIDES | OVERRIDE_BIT(NO_CLEAR))

struct override_choice {
    uint32_t active;    /* a bit for each */
    uint32_t program;   /* whose draws alone are overridden, or 0 */
    uint32_t group;     /* the share group of that program, or 0 for any */
    struct range draws; /* within each frame */
};

static inline bool override_choice_is_narrowed(const struct override_choice *choice)
{
    return choice->program || choice->draws.first || choice->draws.last != UINT64_MAX;
}
