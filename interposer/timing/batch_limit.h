/* A driver submits by itself when its command buffer is full. The batch's first timestamp then runs early, and the
 * CPU's time after that looks like the GPU's. If this keeps happening, and a flush is harmless, the shim learns how
 * many draws fit, and flushes a little before the driver would. */
#pragma once

#include "common/gl/timer/gpu_timer.h"

struct batch_limit {
    uint64_t draws;                /* the most in a batch, or 0 for no limit */
    int strikes;                   /* the batches in a row that were submitted unseen */
    uint64_t struck_in, learnt_in; /* frames */
};

/* Learns from a batch, whose tag is its frame. */
void batch_limit_learn(struct batch_limit *limit, const struct gpu_sample *sample);
