/* Runs the blocks of a diagnosis. Unless noted, all of it needs the shim's lock. */
#pragma once

#include "common/protocol/experiment.h"
#include "interposer/intercept.h"

/* The running block's, or all zero. Any thread may read them without the lock. */
extern struct block_settings {
    uint32_t running, overrides, probes;
} block_settings;

static inline bool block_is_running(void)
{
    return __atomic_load_n(&block_settings.running, __ATOMIC_RELAXED);
}

static inline bool block_has(enum probe probe)
{
    return __atomic_load_n(&block_settings.probes, __ATOMIC_RELAXED) & probe;
}

/* It starts with the next frame. */
void block_start(struct context *context, const struct block_order *order);

/* These go before and after the work that is due between two frames, without the lock. */
void block_end_frame(struct context *context);
void block_begin_frame(bool was_held);

/* The client has gone. */
void blocks_end(void);
void blocks_reset_in_child(void);

/* Whether a buffer of this age may still show an experiment. Needs no lock. */
bool block_left_trace(int age);

/* Needs no lock. */
void block_count_missed_draw(void);
