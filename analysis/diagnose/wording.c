#include "analysis/diagnose/wording.h"

#include <math.h>

#include "analysis/diagnose/advice.h"
#include "analysis/diagnose/inference.h"
#include "common/base/bytes.h"
#include "common/base/clock.h"
#include "common/json/json.h"

/* Less may be the cost or the luck of an override itself. */
#define LEAST_SAVING 0.01

static const struct {
    const char *key, *name;
} parts[PART_COUNT] = {
    [CAUSE_OWN_CODE] = {"cpu", "the program's own code"},
    [CAUSE_COMPILES] = {"compile", "compiling shaders"},
    [CAUSE_CALLS] = {"draw-calls", "draw calls and state changes"},
    [CAUSE_VERTICES] = {"vertex", "vertices and primitives"},
    [CAUSE_PIXELS] = {"fragment", "filling pixels"},
    [CAUSE_UPLOADS] = {"upload", "uploads"},
    [CAUSE_ROUND_TRIPS] = {"sync", "read-backs and round trips to the GPU"},
    [CAUSE_PRESENTING] = {"present", "presenting the picture"},
    [CAUSE_UNREACHED] = {"unreached", "work that no experiment reaches"},
    [CAUSE_IDLE] = {"idle", "sleeping or waiting outside GL"},
    [CAUSE_HIDDEN_DRAWING] = {"hidden", "more drawing, in place of which the program would wait"},
};

static double percent(double share)
{
    return round(1000 * share) / 10 + 0.0; /* which turns -0 into 0 */
}

/* The experiments with vsync on are shown against the program as it is, not against the baseline. */
static struct estimate shown_log_ratio(const struct estimates *estimates, enum experiment_id id)
{
    struct estimate estimate = estimates->log_ratio[id], paced = estimates->log_ratio[EXPERIMENT_VSYNC];
    if (id == EXPERIMENT_VSYNC)
        estimate.value = -paced.value;
    return id == EXPERIMENT_VSYNC_FLOOR || id == EXPERIMENT_VSYNC_DELAY ? estimate_difference(estimate, paced)
                                                                        : estimate;
}

static struct interval shown_ratio(const struct estimates *estimates, enum experiment_id id)
{
    if (ratio_is_inferred(estimates, id))
        return inferred_ratio(estimates, id);
    struct estimate log_ratio = shown_log_ratio(estimates, id);
    double margin = estimate_margin(log_ratio, CONFIDENCE_99);
    return (struct interval){exp(log_ratio.value), exp(log_ratio.value - margin), exp(log_ratio.value + margin)};
}

static struct saving saving_of(const struct estimates *estimates, enum experiment_id id, const struct series *series)
{
    if (experiments[id].is_hidden || series->log_ratios.count == 0)
        return (struct saving){0};
    struct interval ratio = shown_ratio(estimates, id);
    return (struct saving){percent(1 - ratio.value),
                           percent(1 - ratio.high),
                           percent(1 - ratio.low),
                           .has_run = true,
                           .is_beyond_noise = ratio.high < 1 && 1 - ratio.value >= LEAST_SAVING,
                           .is_partial = series->missed_draws > 0};
}

/* The figure of a part's row in the table. */
static double part_pct(const struct judgement *judgement, enum cause part)
{
    return percent(fmin(1, judgement->parts[part]));
}

/* Adds a sentence about an experiment, if it ran. A saving within the noise gets no figure. */
static void quote_saving(struct bytes *text, const struct saving *savings, enum experiment_id id)
{
    if (savings[id].is_beyond_noise)
        bytes_printf(text, " With %s, the frame is %.0f%% shorter.", experiments[id].summary, savings[id].pct);
    else if (savings[id].has_run)
        bytes_printf(text, " With %s, no saving stands out from the noise.", experiments[id].summary);
}

/* Says why drawing is the verdict though it is not the largest part. */
static void explain_overlap(struct bytes *text, const struct judgement *judgement)
{
    for (enum cause part = 0; part < PART_COUNT; part++) {
        if (judgement->parts[part] <= judgement->parts[judgement->first])
            continue;
        bytes_printf(text, judgement->has_slack
                               ? " More goes to other things, but a delay does not lengthen the frame, so they run "
                                 "beside the drawing and would only be the next limit."
                               : " That is only what less drawing saves before the program starts to wait instead.");
        return;
    }
}

static void explain_headroom(struct bytes *text, const struct judgement *judgement, double frame_ms)
{
    bytes_printf(text, " It has %.0f%% of the frame to spare. What would limit it next is %s, at about %.2f ms.",
                 percent(judgement->headroom), parts[judgement->next].name,
                 judgement->parts[judgement->next] * frame_ms);
}

static void explain_doubt(struct bytes *text, const struct verdict *verdict)
{
    if (verdict->likeliest == CAUSE_NOISE)
        bytes_printf(text, "Too few frames were drawn to run every experiment.");
    else if (strcmp(cause_bound(verdict->likeliest), cause_bound(CAUSE_NOISE)) == 0)
        bytes_printf(text, "The frame times are too noisy to tell.");
    else
        bytes_printf(text, "The evidence leans to %s, but the noise allows other verdicts.",
                     cause_bound(verdict->likeliest));
}

static void explain(struct bytes *text, const struct verdict *verdict, const struct saving *savings,
                    const struct facts *facts)
{
    const struct judgement *judgement = &verdict->judgement;
    const char *first = parts[judgement->first].name;
    double share = part_pct(judgement, judgement->first), own_share = part_pct(judgement, CAUSE_OWN_CODE);
    double frame_ms = facts->frame_ns / NS_PER_MS;
    switch (judgement->cause) {
    case CAUSE_OWN_CODE:
        bytes_printf(text, "The program's own code takes %.0f%% of the frame.", own_share);
        if (facts->gl_threads > 1)
            bytes_printf(text, " Of the %u threads that call GL, thread %u runs the most.", facts->gl_threads,
                         facts->busiest_tid);
        quote_saving(text, savings, EXPERIMENT_NO_DRAWS);
        break;
    case CAUSE_OTHER_THREAD:
        bytes_printf(text, "Drawing waits for other threads, which are busy and call no GL.");
        quote_saving(text, savings, EXPERIMENT_NO_DRAWS);
        break;
    case CAUSE_CALLS:
        bytes_printf(text, "Issuing %.0f draws in %.0f calls takes %.0f%% of the frame, whatever they draw.",
                     facts->draws, facts->calls, share);
        break;
    case CAUSE_VERTICES:
        bytes_printf(text, "Vertices take %.0f%% of the frame.", share);
        explain_overlap(text, judgement);
        quote_saving(text, savings, EXPERIMENT_NO_PIXELS);
        quote_saving(text, savings, EXPERIMENT_NO_GEOMETRY);
        break;
    case CAUSE_PIXELS:
    case CAUSE_TEXTURES:
    case CAUSE_BLENDING:
        bytes_printf(text, "Filling pixels takes %.0f%% of the frame%s.", part_pct(judgement, CAUSE_PIXELS),
                     judgement->cause == CAUSE_TEXTURES   ? ", and most of that is reading textures"
                     : judgement->cause == CAUSE_BLENDING ? ", and blending costs more than shading"
                                                          : "");
        explain_overlap(text, judgement);
        quote_saving(text, savings, EXPERIMENT_NULL_FS);
        quote_saving(text, savings, EXPERIMENT_TEX2X2);
        if (savings[EXPERIMENT_NO_FILTER].is_beyond_noise)
            quote_saving(text, savings, EXPERIMENT_NO_FILTER);
        quote_saving(text, savings, EXPERIMENT_NO_BLEND);
        if (judgement->cause != verdict->likeliest)
            bytes_printf(text, " The noise leaves open whether %s is the more exact verdict.",
                         cause_bound(verdict->likeliest));
        break;
    case CAUSE_UPLOADS:
        bytes_printf(text, "Uploading %.1f MB in each frame takes %.0f%% of it.", facts->upload_bytes / 1e6, share);
        break;
    case CAUSE_ROUND_TRIPS:
        bytes_printf(text, "Waits and read-backs, %.0f in each frame, take %.0f%% of it even when nothing is drawn.",
                     facts->waits, share);
        break;
    case CAUSE_TAKING_TURNS:
        bytes_printf(text,
                     "The CPU and the GPU take turns. The program's own code takes %.0f%% of the frame, and none of it "
                     "overlaps the waits for the GPU, of which a frame has %.0f.",
                     own_share, facts->waits);
        break;
    case CAUSE_VSYNC:
        bytes_printf(text, "The program waits for the display: drawing nothing makes no frame shorter.");
        if (savings[EXPERIMENT_VSYNC].is_beyond_noise)
            bytes_printf(text, " Without vsync, a frame takes %.2f ms.", frame_ms);
        break;
    case CAUSE_OWN_PACE:
        bytes_printf(text,
                     "No work limits this frame. The program keeps a pace of its own, or waits for input, the "
                     "compositor or a page flip: neither drawing less nor adding a delay changes its %.2f ms much.",
                     frame_ms);
        break;
    case CAUSE_IDLE:
        bytes_printf(text, "The program sleeps or is blocked outside GL for most of each frame, however long its work "
                           "takes, and none of its other threads is busy meanwhile.");
        break;
    case CAUSE_CONTRADICTED:
        bytes_printf(text, "The timings point to %s, but the experiments do not bear that out.", first);
        quote_saving(text, savings, EXPERIMENT_FLOOR);
        break;
    case CAUSE_NO_LEADER:
        bytes_printf(text, "No one cost leads: %.0f%% of the frame goes to %s, and %.0f%% to %s.", share, first,
                     part_pct(judgement, judgement->second), parts[judgement->second].name);
        break;
    case CAUSE_NOISE:
        explain_doubt(text, verdict);
        break;
    default:
        bytes_printf(text, "%.0f%% of the frame goes to %s.", share, first);
    }
    if (cause_is_pace(judgement->cause))
        explain_headroom(text, judgement, frame_ms);
}

static void add_experiment(cJSON *item, enum experiment_id id, const struct series *series, struct saving saving)
{
    json_add_text(item, "name", experiments[id].name);
    json_add_text(item, "summary", experiments[id].summary);
    cJSON_AddNumberToObject(item, "saving_pct", saving.pct);
    cJSON_AddNumberToObject(item, "low_pct", saving.low_pct);
    cJSON_AddNumberToObject(item, "high_pct", saving.high_pct);
    cJSON_AddBoolToObject(item, "saves", saving.is_beyond_noise);
    json_add_count(item, "blocks", series->log_ratios.count);
    json_add_count(item, "unreached_draws", series->missed_draws);
}

static void add_parts(cJSON *items, const struct judgement *judgement)
{
    for (enum cause part = 0; part < PART_COUNT; part++) {
        if (judgement->parts[part] < LEAST_SAVING)
            continue;
        cJSON *item = cJSON_CreateObject();
        json_add_text(item, "part", parts[part].key);
        json_add_text(item, "summary", parts[part].name);
        cJSON_AddNumberToObject(item, "pct", part_pct(judgement, part));
        json_add_sorted(items, item, "pct");
    }
}

static void add_headroom(cJSON *answer, const struct judgement *judgement)
{
    bool has_headroom = cause_is_pace(judgement->cause);
    cJSON_AddItemToObject(answer, "headroom_pct",
                          has_headroom ? cJSON_CreateNumber(percent(judgement->headroom)) : cJSON_CreateNull());
    cJSON_AddItemToObject(answer, "next_limit",
                          has_headroom ? json_text(parts[judgement->next].key) : cJSON_CreateNull());
}

enum cause describe_verdict(cJSON *answer, const struct measurements *measurements)
{
    const struct facts *facts = &measurements->facts;
    struct verdict verdict = verdict_reach(measurements);
    struct estimates estimates;
    struct readings readings;
    struct saving savings[EXPERIMENT_COUNT];
    struct bytes text = {0}, advice = {0};
    estimates_make(&estimates, measurements);
    readings_take(&readings, &estimates, NULL);
    for (enum experiment_id id = 0; id < EXPERIMENT_COUNT; id++)
        savings[id] = saving_of(&estimates, id, &measurements->series[id]);
    explain(&text, &verdict, savings, facts);
    advice_write(&advice, &verdict.judgement, savings, facts);
    json_add_text(answer, "bound", cause_bound(verdict.judgement.cause));
    cJSON_AddNumberToObject(answer, "confidence", verdict.judgement.cause == CAUSE_NOISE ? 0 : verdict.confidence);
    json_add_text(answer, "explanation", bytes_text(&text));
    json_add_text(answer, "advice", bytes_text(&advice));
    bytes_finish(&text);
    bytes_finish(&advice);
    add_headroom(answer, &verdict.judgement);

    json_add_time(answer, "frame_ms", (int64_t)(facts->frame_ns * readings.ratio[EXPERIMENT_VSYNC]));
    json_add_time(answer, "baseline_ms", (int64_t)facts->frame_ns);
    cJSON_AddBoolToObject(answer, "vsync_off", facts->has_window);
    json_add_count(answer, "gl_threads", facts->gl_threads);
    json_add_count(answer, "draws_per_frame", (uint64_t)round(facts->draws));
    json_add_count(answer, "calls_per_frame", (uint64_t)round(facts->calls));
    json_add_count(answer, "waits_per_frame", (uint64_t)round(facts->waits));
    json_add_count(answer, "upload_bytes_per_frame", (uint64_t)round(facts->upload_bytes));
    add_parts(cJSON_AddArrayToObject(answer, "parts"), &verdict.judgement);
    cJSON_AddBoolToObject(answer, "inferred", facts->is_attached);
    cJSON *items = cJSON_AddArrayToObject(answer, "experiments");
    for (enum experiment_id id = 0; id < EXPERIMENT_COUNT; id++)
        if (savings[id].has_run)
            add_experiment(json_add_item(items), id, &measurements->series[id], savings[id]);
    return verdict.judgement.cause;
}
