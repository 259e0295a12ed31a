#include "interposer/timing/batch_limit.h"

enum {
    FEWEST_DRAWS = 64,   /* no command buffer is that small, so something else has submitted a shorter batch */
    STRIKES = 2,         /* a single one may be the loading */
    LASTS_FRAMES = 2048, /* the scene changes, so the limit is then learnt anew */
};

void batch_limit_learn(struct batch_limit *limit, const struct gpu_sample *sample)
{
    uint64_t frame = sample->tag, shorter = sample->draws / 2;
    if (frame > limit->learnt_in + LASTS_FRAMES)
        limit->draws = 0;
    bool predates_limit = limit->draws && sample->draws > limit->draws;
    if (predates_limit || shorter < FEWEST_DRAWS || !gpu_slack_matters(sample->ns, sample->slack_ns))
        return;
    limit->strikes = frame <= limit->struck_in + 1 ? limit->strikes + 1 : 1;
    limit->struck_in = frame;
    if (limit->strikes >= STRIKES)
        *limit = (struct batch_limit){.draws = shorter, .learnt_in = frame};
}
