/* The program under diagnosis, and the blocks of frames that it runs for us. */
#pragma once

#include "analysis/control.h"
#include "analysis/diagnose/diagnose.h"

struct subject {
    const struct diagnosis_request *request;
    struct control control;
    int64_t start_ns, deadline_ns;
    struct reply status;
    int blocks_ordered; /* and not yet received */

    /* Once it has stopped answering, or the time is up, nothing more is run. */
    bool is_lost;
    struct error why_lost;
};

struct block {
    struct block_result result;
    const struct draw_cost *costs; /* valid until the next block */
    size_t cost_count;
};

/* Returns when the program draws. Call subject_finish even if this fails. */
bool subject_init(struct subject *subject, const struct diagnosis_request *request, struct error *error);

/* Ends a program that we started. */
void subject_finish(struct subject *subject);

/* Ordering the next block before receiving this one leaves no idle frame between them. */
void subject_order(struct subject *subject, struct block_order order);
bool subject_receive(struct subject *subject, struct block *block);

/* Both in one, after dropping what was ordered before. */
bool subject_run(struct subject *subject, struct block_order order, struct block *block);

static inline double block_frame_ns(const struct block *block)
{
    return (double)block->result.ns / (double)block->result.frames;
}
