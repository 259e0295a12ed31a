/* The values of the GLSPY_* variables, which the command line checks and the shim obeys.
 * Letter case and spaces around a value do not matter. */
#pragma once

#include <stdint.h>

#include "common/base/message.h"
#include "common/options/override.h"

enum frame_end { FRAME_END_SWAP, FRAME_END_FINISH, FRAME_END_FLUSH, FRAME_END_READPIXELS, FRAME_END_COUNT };
extern const char *const frame_end_names[FRAME_END_COUNT];

extern const char *const override_names[OVERRIDE_COUNT], *const override_descriptions[OVERRIDE_COUNT];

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
