/* Runs the blocks of a diagnosis. A block is a few frames that are timed under one experiment. Unless noted, each
 * function needs the shim's lock. */
#pragma once

#include "common/protocol/experiment.h"
#include "interposer/intercept.h"

/* The running block's, or all zero. Any thread may read them without the lock. They are one word, so that none ever
 * sees the overrides without the probe that confines them to repeats. */
extern struct block_settings {
    _Alignas(uint32_t) uint16_t overrides;
    uint16_t probes : 15, running : 1;
} block_settings;
_Static_assert(OVERRIDE_COUNT <= 16 && PROBE_ALL < 1 << 15, "a block's settings must fit one word");

static inline struct block_settings block_settings_now(void)
{
    struct block_settings now;
    __atomic_load(&block_settings, &now, __ATOMIC_RELAXED);
    return now;
}

static inline bool block_is_running(void)
{
    return block_settings_now().running;
}

static inline bool block_has(enum probe probe)
{
    return block_settings_now().probes & probe;
}

/* The block starts with the next frame. */
void block_start(struct context *context, const struct block_order *order);

/* Call these, without the lock, before and after the control socket is served between two frames. */
void block_end_frame(struct context *context);
void block_begin_frame(bool was_held);

/* Ends the diagnosis, and any block that is running, because its client has disconnected. */
void blocks_end(void);
void blocks_reset_in_child(void);

/* Counts a draw that the experiment could not reach. Needs no lock. */
void block_count_missed_draw(void);
