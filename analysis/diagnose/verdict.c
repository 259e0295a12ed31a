#include "analysis/diagnose/verdict.h"

#define LEAST_CONFIDENCE 0.9
#define SETTLED_CONFIDENCE 0.99
enum { RESAMPLINGS = 500 };

static bool has_run(const struct readings *readings, unsigned wanted)
{
    return !(wanted & ~readings->has_run & ~(1u << EXPERIMENT_NOTHING | 1u << EXPERIMENT_NO_FILTER));
}

static bool agree(enum cause a, enum cause b)
{
    return strcmp(cause_bound(a), cause_bound(b)) == 0;
}

/* Counts the experiments whose likeliest values alone would bring the verdict back. */
static void blame(const struct readings *odd, const struct readings *likeliest, const struct facts *facts,
                  enum cause cause, int doubts[EXPERIMENT_COUNT])
{
    for (int id = 0; id < EXPERIMENT_COUNT; id++) {
        if (!(likeliest->has_run >> id & 1))
            continue;
        struct readings mended = *odd;
        mended.ratio[id] = likeliest->ratio[id];
        memcpy(mended.spent[id], likeliest->spent[id], sizeof mended.spent[id]);
        doubts[id] += agree(judge(&mended, facts).cause, cause);
    }
}

struct verdict verdict_reach(const struct measurements *measurements)
{
    const struct facts *facts = &measurements->facts;
    struct estimates estimates;
    struct readings likeliest, other;
    estimates_make(&estimates, measurements);
    readings_take(&likeliest, &estimates, NULL);
    if (!has_run(&likeliest, experiments_wanted(&likeliest, facts)))
        return (struct verdict){.judgement.cause = CAUSE_NOISE, .likeliest = CAUSE_NOISE};
    struct verdict verdict = {.judgement = judge(&likeliest, facts)};
    verdict.likeliest = verdict.judgement.cause;

    unsigned short seed[3] = {0};
    int doubts[EXPERIMENT_COUNT] = {0};
    double agreeing = 0, about_pixels = 0;
    for (int i = 0; i < RESAMPLINGS; i++) {
        readings_take(&other, &estimates, seed);
        enum cause cause = judge(&other, facts).cause;
        about_pixels += cause_is_pixels(cause);
        if (agree(cause, verdict.likeliest))
            agreeing++;
        else
            blame(&other, &likeliest, facts, verdict.likeliest, doubts);
    }
    for (enum experiment_id id = 0; id < EXPERIMENT_COUNT; id++)
        if (doubts[id] > doubts[verdict.most_doubted])
            verdict.most_doubted = id;
    verdict.confidence = agreeing / RESAMPLINGS;
    verdict.is_settled = verdict.confidence >= SETTLED_CONFIDENCE;
    if (verdict.confidence >= LEAST_CONFIDENCE)
        return verdict;
    /* Textures and blending are fragment work too, so that much may be sure where the rest is not. */
    verdict.confidence = about_pixels / RESAMPLINGS;
    bool is_pixels = verdict.confidence >= LEAST_CONFIDENCE && cause_is_pixels(verdict.likeliest);
    verdict.judgement.cause = is_pixels ? CAUSE_PIXELS : CAUSE_NOISE;
    return verdict;
}
