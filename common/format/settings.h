/* The values of the GLSPY_* variables, which the command line checks and the shim obeys.
 * Letter case and spaces around a value do not matter. */
#pragma once

#include <stdint.h>

#include "common/base/message.h"

/* Of frames or draws. */
struct range {
    uint64_t first, last; /* inclusive; `last` is UINT64_MAX for all */
};

enum frame_end { FRAME_END_SWAP, FRAME_END_FINISH, FRAME_END_FLUSH, FRAME_END_READPIXELS, FRAME_END_COUNT };
extern const char *const frame_end_names[FRAME_END_COUNT];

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
extern const char *const override_names[OVERRIDE_COUNT], *const override_descriptions[OVERRIDE_COUNT];

#define OVERRIDE_BIT(name) (1u << OVERRIDE_##name)
#define DRAW_OVERRIDES (OVERRIDE_BIT(NO_CLEAR) - 1)

struct override_choice {
    uint32_t active;    /* a bit for each */
    uint32_t program;   /* whose draws alone are overridden, or 0 */
    struct range draws; /* within each frame */
};

/* A signal, or else a key by its X11 name. */
struct trigger {
    int signal;
    char key[32];
};

/* A surface by its size, or else by the order of creation from 1. All zero: the largest. */
struct surface_choice {
    int width, height, ordinal;
};

bool parse_count(const char *text, uint64_t *count, struct error *error);
bool parse_switch(const char *text, bool *on, struct error *error);
bool parse_trigger(const char *text, struct trigger *trigger, struct error *error);

/* `what` is the plural of the things counted. */
bool parse_range(const char *text, const char *what, struct range *range, struct error *error);

/* A decimal number, in any locale, which the unit may follow. */
bool parse_amount(const char *text, const char *unit, double *amount, struct error *error);

/* A frame time, above 0. */
bool parse_limit_ms(const char *text, double *ms, struct error *error);

bool parse_frame_end(const char *text, enum frame_end *end, struct error *error);
bool parse_surface(const char *text, struct surface_choice *choice, struct error *error);

/* Sets a bit for each known name in a list with commas, even if it fails for another. "none" sets none. */
bool parse_overrides(const char *text, unsigned *overrides, struct error *error);

/* The index of `text` among the names. `what` is for the message. */
bool parse_choice(const char *text, const char *what, const char *const *names, int count, int *index,
                  struct error *error);
