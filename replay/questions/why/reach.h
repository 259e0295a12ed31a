/* Where each call's writes may end up, by the graph of reads and writes alone. */
#pragma once

#include "replay/model/usage/usage.h"

enum reach {
    REACHES_PICTURE = 1 << 0,
    REACHES_NEXT_FRAME = 1 << 1, /* memory that the capture's first frame shows as an earlier one left it */
    REACHES_OUTSIDE = 1 << 2,    /* a read-back, or an EGLImage */
};

/* Returns those bits for each event. An event that `idle` marks reads and writes nothing; it may be NULL.
 * The caller frees them. */
uint8_t *reach_find(const struct usage *usage, const struct capture_file *capture, const bool *idle);

/* What the event shows, or NULL. Where a frame has no picture, its last rendering stands for one, as in `dump`. */
const struct use *event_picture(const struct capture_file *capture, const struct usage_event *event);

/* Whether the capture has a whole frame after the event's, in which what it left could have been used. */
bool capture_goes_on(const struct capture_file *capture, const struct usage_event *event);

/* What later calls do with a write. */
struct later_uses {
    const struct use *reader; /* the first that samples, copies or shows it, or NULL */
    const struct use *end;    /* the one that replaces it, or NULL */
    bool is_overwritten;      /* within its frame, before anything has read it */
};

struct later_uses later_uses_of(const struct use *write);
