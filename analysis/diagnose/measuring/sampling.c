#include "analysis/diagnose/measuring/sampling.h"

#include <math.h>

#include "analysis/diagnose/verdict.h"
#include "common/base/clock.h"

#define BLOCK_NS (40 * NS_PER_MS)
#define WARM_UP_NS (500 * NS_PER_MS)

/* Frames slower than this are too dear to spend on warming up. */
#define DEAR_FRAME_NS (50 * NS_PER_MS)
#define SLOW_FRAME_NS (500 * NS_PER_MS)

enum {
    EQUAL_ROUNDS = 2,
    LEAST_SAMPLES = 5,
    WARM_UP_FRAMES = 3,
    VSYNC_FRAMES = 3,
    QUEUED_FRAMES = 2, /* how far another drawing thread may be ahead of the one that ends frames */
    ROUND_TRIP_DRAWS = 15,
    FRAMES_FOR_TOP_DRAWS = 5
};

struct sampler {
    struct subject *subject;
    struct measurements *measurements;
    struct block_order baseline;
    struct readings readings; /* as of the latest choice */
    size_t ordered[EXPERIMENT_COUNT], choices;
};

static void note_baseline(struct sampler *sampler, const struct block *block)
{
    struct facts *facts = &sampler->measurements->facts;
    sample_list *times = &sampler->measurements->baseline_ns;
    *array_add(times) = block_frame_ns(block);
    facts->frame_ns = estimate_trimmed_mean(times, 0).value;
    double weight = 1 / (double)times->count, frames = (double)block->result.frames;
    sampler->measurements->baseline_cpu_ns = (double)block->result.cpu_ns / frames;
    facts->draws += ((double)block->result.draws / frames - facts->draws) * weight;
    facts->upload_bytes += ((double)block->result.upload_bytes / frames - facts->upload_bytes) * weight;
}

static void measure_round_trip(struct sampler *sampler)
{
    struct block_order order = sampler->baseline;
    struct block block;
    double ns[ROUND_TRIP_DRAWS];
    size_t count = 0;
    order.overrides |= experiments[EXPERIMENT_FLOOR].overrides;
    order.probes |= PROBE_TIME_DRAWS | (sampler->measurements->facts.is_attached ? PROBE_REPEAT : 0);
    order.min_ns = 0;
    order.warm_frames = sampler->measurements->facts.frame_ns < SLOW_FRAME_NS;
    order.draws.last = ROUND_TRIP_DRAWS - 1;
    order.group_size = 1;
    if (!subject_run(sampler->subject, order, &block))
        return;
    for (; count < block.cost_count && count < ROUND_TRIP_DRAWS; count++)
        ns[count] = (double)block.costs[count].ns;
    sampler->measurements->facts.round_trip_ns = median_of(ns, count);
}

/* Lets the first frames pass, which compile and load, and finds out what kind of block suits the program. */
static bool warm_up(struct sampler *sampler)
{
    struct facts *facts = &sampler->measurements->facts;
    struct block_order *baseline = &sampler->baseline;
    struct block block;
    *baseline = (struct block_order){.frames = 1, .min_ns = BLOCK_NS, .probes = PROBE_PROFILE};
    int64_t start = clock_now_ns();
    uint64_t frames = 0;
    do {
        if (!subject_run(sampler->subject, *baseline, &block))
            return frames > 0;
        frames += block.result.frames;
        facts->frame_ns = block_frame_ns(&block);
        facts->gl_threads = MAX(facts->gl_threads, block.result.gl_threads);
    } while (clock_now_ns() - start < (frames < WARM_UP_FRAMES ? 4 * WARM_UP_NS : WARM_UP_NS));
    facts->has_window = block.result.has_window;
    facts->swap_interval = block.result.swap_interval;
    facts->flips_pages = block.result.flips_pages;
    baseline->probes = 0;
    baseline->overrides = facts->has_window ? OVERRIDE_BIT(NO_VSYNC) : 0;

    /* A program that waits for each frame itself carries no work from one block into the next. */
    bool is_synchronous = !facts->has_window && block.result.outstanding_ns < block.result.ns / 100;
    baseline->warm_frames =
        facts->gl_threads > 1 ? QUEUED_FRAMES : !(is_synchronous && facts->frame_ns > DEAR_FRAME_NS);
    measure_round_trip(sampler);
    return true;
}

static struct block_order order_for(struct sampler *sampler, enum experiment_id id)
{
    double frame_ns = sampler->measurements->facts.frame_ns;
    struct block_order order = sampler->baseline;
    struct experiment experiment = experiment_for(id, &sampler->measurements->facts);
    order.overrides |= experiment.overrides;
    order.probes |= experiment.probes;
    order.delay_ns = (int64_t)fmin(experiment_delay(id, &sampler->readings) * frame_ns, MAX_BLOCK_DELAY_NS);
    if (id == EXPERIMENT_VSYNC || id == EXPERIMENT_VSYNC_FLOOR || id == EXPERIMENT_VSYNC_DELAY) {
        order.overrides &= ~OVERRIDE_BIT(NO_VSYNC);
        order.warm_frames = order.frames = frame_ns < DEAR_FRAME_NS ? VSYNC_FRAMES : 1;
    }
    /* The first frame under an override makes the driver compile. */
    bool compiles = experiment.overrides || experiment.probes & PROBE_REPEAT;
    order.warm_frames += sampler->ordered[id]++ == 0 && compiles && frame_ns < SLOW_FRAME_NS;
    return order;
}

/* Every second block goes to the experiment that the verdict hangs on. Returns EXPERIMENT_COUNT when there is no more
 * to learn. */
static enum experiment_id choose_experiment(struct sampler *sampler)
{
    const struct measurements *measurements = sampler->measurements;
    struct estimates estimates;
    estimates_make(&estimates, measurements);
    readings_take(&sampler->readings, &estimates, NULL);
    unsigned wanted = experiments_wanted(&sampler->readings, &measurements->facts);
    enum experiment_id next = EXPERIMENT_NO_PIXELS;
    for (enum experiment_id id = 0; id < EXPERIMENT_COUNT; id++)
        if (wanted >> id & 1 && sampler->ordered[id] < sampler->ordered[next])
            next = id;
    size_t rounds = sampler->ordered[next];
    if (rounds < EQUAL_ROUNDS)
        return next;
    struct verdict verdict = verdict_reach(measurements);
    if (verdict.is_settled)
        return rounds >= LEAST_SAMPLES ? EXPERIMENT_COUNT : next;
    /* Each inferred saving is a difference from this one, so it needs as many blocks as any other. */
    if (wanted >> EXPERIMENT_REPEAT & 1 && sampler->ordered[EXPERIMENT_REPEAT] < sampler->ordered[verdict.most_doubted])
        verdict.most_doubted = EXPERIMENT_REPEAT;
    return sampler->choices++ % 2 && wanted >> verdict.most_doubted & 1 ? verdict.most_doubted : next;
}

static bool has_time(const struct sampler *sampler)
{
    const struct subject *subject = sampler->subject;
    double frame_ns = sampler->measurements->facts.frame_ns, whole = (double)(subject->deadline_ns - subject->start_ns);
    double pair_ns = 2 * (BLOCK_NS + (1 + sampler->baseline.warm_frames) * frame_ns);
    pair_ns *= sampler->measurements->facts.is_attached ? 1.5 : 1; /* repeats can double a frame */
    double kept_ns = fmin(FRAMES_FOR_TOP_DRAWS * frame_ns + whole / 30, whole / 4);
    return (double)(subject->deadline_ns - clock_now_ns()) > pair_ns + kept_ns;
}

/* Returns the experiment that it has ordered a block of, or EXPERIMENT_COUNT if the sampling is over. */
static enum experiment_id order_next(struct sampler *sampler)
{
    enum experiment_id next = has_time(sampler) ? choose_experiment(sampler) : EXPERIMENT_COUNT;
    if (next != EXPERIMENT_COUNT)
        subject_order(sampler->subject, order_for(sampler, next));
    return next;
}

bool sample_experiments(struct subject *subject, struct measurements *measurements)
{
    struct sampler sampler = {.subject = subject, .measurements = measurements};
    if (!warm_up(&sampler))
        return false;
    /* Choosing takes CPU time, and would slow the baseline's blocks alone if it overlapped them. Every experiment would
     * then seem to save. So it is done between blocks, unless frames are so long that it hardly matters. */
    bool chooses_ahead = measurements->facts.frame_ns > DEAR_FRAME_NS;
    struct block before = {0}, after, tried = {0};
    enum experiment_id last = EXPERIMENT_COUNT, next = EXPERIMENT_COUNT;
    subject_order(subject, sampler.baseline);
    do {
        if (chooses_ahead)
            next = order_next(&sampler);
        if (!subject_receive(subject, &after))
            break;
        if (!after.result.disturbed)
            note_baseline(&sampler, &after);
        if (last != EXPERIMENT_COUNT && !(before.result.disturbed | tried.result.disturbed | after.result.disturbed))
            measurements_add(measurements, last, &tried.result, block_frame_ns(&before), block_frame_ns(&after));
        if (!chooses_ahead)
            next = order_next(&sampler);
        if (next != EXPERIMENT_COUNT)
            subject_order(subject, sampler.baseline);
        before = after;
        last = next;
    } while (next != EXPERIMENT_COUNT && subject_receive(subject, &tried));
    return true;
}
