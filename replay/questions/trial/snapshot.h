/* What a draw's targets hold, to tell what it changes. */
#pragma once

#include "common/gl/state/attachments.h"
#include "replay/questions/pixel/values.h"
#include "replay/questions/trial/canvas.h"

struct snapshot {
    struct pixels buffers[ATTACHMENT_SLOTS]; /* one that was not read has no data */
};

/* Reads the buffers that the draw may write. */
void snapshot_take(struct snapshot *snapshot, struct trial_set *trials, const struct usage_event *event);
void snapshot_finish(struct snapshot *snapshot);

/* How many pixels differ. For colour, this is the buffer in which the most do. */
struct snapshot_difference {
    uint64_t rgb, color, depth, stencil;
    int slot;                 /* that buffer */
    struct position position; /* one of its pixels that differs */
};

struct snapshot_difference snapshots_compare(const struct snapshot *one, const struct snapshot *other);

/* Gives a count of 1 where they differ. `*rgb` is the number of pixels that differ in more than alpha. Both must be
 * alike in size and format. The caller finishes the coverage. */
void pixels_compare(const struct pixels *one, const struct pixels *other, struct coverage *coverage, uint64_t *rgb);

/* Zeroes the alpha of colour pixels. */
void pixels_drop_alpha(struct pixels *pixels);
