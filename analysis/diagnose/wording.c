#include "analysis/diagnose/wording.h"

#include <math.h>

#include "analysis/diagnose/inference.h"
#include "common/base/bytes.h"
#include "common/base/clock.h"
#include "common/json/json.h"

/* Less may be the cost or the luck of an override itself. */
#define LEAST_SAVING 0.01

static const struct {
    const char *key, *name;
} parts[PART_COUNT] = {
    [CAUSE_OWN_CODE] = {"cpu", "the program's own time, outside GL"},
    [CAUSE_COMPILES] = {"compile", "compiling shaders"},
    [CAUSE_CALLS] = {"draw-calls", "draw calls and state changes"},
    [CAUSE_VERTICES] = {"vertex", "vertices and primitives"},
    [CAUSE_PIXELS] = {"fragment", "filling pixels"},
    [CAUSE_UPLOADS] = {"upload", "uploads"},
    [CAUSE_ROUND_TRIPS] = {"sync", "read-backs and round trips to the GPU"},
    [CAUSE_PRESENTING] = {"present", "presenting the picture"},
    [CAUSE_UNREACHED] = {"unreached", "work that no experiment reaches"},
};

static const char *const advice[CAUSE_COUNT] = {
    [CAUSE_OWN_CODE] = "Find the function with `glspy profile`. Drawing less will not help.",
    [CAUSE_COMPILES] = "Compile and link each program once, before the frames that use it.",
    [CAUSE_CALLS] = "Batch or instance the draws, and sort them by program and texture. `glspy lint` on a capture "
                    "finds redundant calls.",
    [CAUSE_VERTICES] = "Give the costliest draws fewer vertices or a shorter vertex shader, and cull what is unseen.",
    [CAUSE_PIXELS] = "Shorten the costliest draws' fragment shaders, draw opaque things front to back, or render "
                     "fewer pixels. `glspy edit` tries a shader live.",
    [CAUSE_UPLOADS] = "Upload only what has changed, in the format that the texture has.",
    [CAUSE_ROUND_TRIPS] = "Read back less and less often, through a pixel buffer and a frame later, and drop glFinish.",
    [CAUSE_PRESENTING] = "Try a smaller window, or full screen, where the picture need not be copied.",
    [CAUSE_UNREACHED] = "Capture a frame and run `glspy time` on it, or let diagnose start the program.",
    [CAUSE_BLOCKED] = "Look for a sleep, a lock or a read in the frame loop.",
    [CAUSE_OTHER_THREAD] = "Find the thread with `glspy profile --threads`. Drawing less will not help.",
    [CAUSE_TEXTURES] = "Give the costliest draws' textures mipmaps, shrink or compress them, and read neighbouring "
                       "texels from neighbouring pixels.",
    [CAUSE_BLENDING] = "Blend fewer or smaller layers, and turn blending off for what is opaque.",
    [CAUSE_TAKING_TURNS] = "Let them overlap: drop glFinish, and fetch read-backs, queries and fences a frame later.",
    [CAUSE_VSYNC] = "Nothing: the program keeps up with the display. To see what would limit it next, diagnose it "
                    "with --override no-vsync.",
    [CAUSE_OWN_PACE] = "To see what would limit it next, turn its frame limiter off and diagnose it again.",
    [CAUSE_NO_LEADER] = "Work on either; each gains at most its share.",
    [CAUSE_NOISE] = "Give it more --seconds, a steadier scene or a quieter machine.",
};

static double percent(double share)
{
    return round(1000 * share) / 10 + 0.0; /* which turns -0 into 0 */
}

/* The two experiments with vsync on are shown against the program as it is, not against the baseline. */
static struct estimate shown_log_ratio(const struct estimates *estimates, enum experiment_id id)
{
    struct estimate estimate = estimates->log_ratio[id], paced = estimates->log_ratio[EXPERIMENT_VSYNC];
    if (id == EXPERIMENT_VSYNC)
        estimate.value = -paced.value;
    return id == EXPERIMENT_VSYNC_FLOOR ? estimate_difference(estimate, paced) : estimate;
}

/* The figures of an experiment's row in the table. The explanation takes its own from here too. */
struct saving {
    double pct, low_pct, high_pct;
    bool is_beyond_noise;
};

static struct interval shown_ratio(const struct estimates *estimates, enum experiment_id id)
{
    if (ratio_is_inferred(estimates, id))
        return inferred_ratio(estimates, id);
    struct estimate log_ratio = shown_log_ratio(estimates, id);
    double margin = estimate_margin(log_ratio, CONFIDENCE_99);
    return (struct interval){exp(log_ratio.value), exp(log_ratio.value - margin), exp(log_ratio.value + margin)};
}

static struct saving saving_of(const struct estimates *estimates, enum experiment_id id)
{
    struct interval ratio = shown_ratio(estimates, id);
    return (struct saving){percent(1 - ratio.value), percent(1 - ratio.high), percent(1 - ratio.low),
                           ratio.high < 1 && 1 - ratio.value >= LEAST_SAVING};
}

/* The figure of a part's row in the table. */
static double part_pct(const struct judgement *judgement, enum cause part)
{
    return percent(fmin(1, judgement->parts[part]));
}

/* Adds a sentence about an experiment, if it ran. A saving within the noise gets no figure. */
static void quote_saving(struct bytes *text, const struct estimates *estimates, enum experiment_id id)
{
    struct saving saving = saving_of(estimates, id);
    if (saving.is_beyond_noise)
        bytes_printf(text, " With %s, the frame is %.0f%% shorter.", experiments[id].summary, saving.pct);
    else if (estimates->log_ratio[id].degrees_of_freedom > 0)
        bytes_printf(text, " With %s, no saving stands out from the noise.", experiments[id].summary);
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

static void explain(struct bytes *text, const struct verdict *verdict, const struct estimates *estimates,
                    const struct facts *facts)
{
    const struct judgement *judgement = &verdict->judgement;
    const char *first = parts[judgement->first].name;
    double share = part_pct(judgement, judgement->first), own_share = part_pct(judgement, CAUSE_OWN_CODE);
    double frame_ms = facts->frame_ns / NS_PER_MS;
    switch (judgement->cause) {
    case CAUSE_OWN_CODE:
        bytes_printf(text, "The program's own code takes %.0f%% of the frame.", own_share);
        quote_saving(text, estimates, EXPERIMENT_NO_DRAWS);
        break;
    case CAUSE_BLOCKED:
    case CAUSE_OTHER_THREAD:
        bytes_printf(text,
                     "The drawing thread spends %.0f%% of the frame outside GL, and is blocked for most of that%s.",
                     own_share, judgement->cause == CAUSE_OTHER_THREAD ? ", while other threads are busy" : "");
        quote_saving(text, estimates, EXPERIMENT_NO_DRAWS);
        break;
    case CAUSE_CALLS:
        bytes_printf(text, "Issuing %.0f draws in %.0f calls takes %.0f%% of the frame, whatever they draw.",
                     facts->draws, facts->calls, share);
        break;
    case CAUSE_VERTICES:
        bytes_printf(text, "Vertices take %.0f%% of the frame.", share);
        quote_saving(text, estimates, EXPERIMENT_NO_PIXELS);
        quote_saving(text, estimates, EXPERIMENT_NO_GEOMETRY);
        break;
    case CAUSE_PIXELS:
    case CAUSE_TEXTURES:
    case CAUSE_BLENDING:
        bytes_printf(text, "Filling pixels takes %.0f%% of the frame%s.", part_pct(judgement, CAUSE_PIXELS),
                     judgement->cause == CAUSE_TEXTURES   ? ", and most of that is reading textures"
                     : judgement->cause == CAUSE_BLENDING ? ", and blending costs more than shading"
                                                          : "");
        quote_saving(text, estimates, EXPERIMENT_NULL_FS);
        quote_saving(text, estimates, EXPERIMENT_TEX2X2);
        quote_saving(text, estimates, EXPERIMENT_NO_BLEND);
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
        if (saving_of(estimates, EXPERIMENT_VSYNC).is_beyond_noise)
            bytes_printf(text, " Without vsync, a frame takes %.2f ms.", frame_ms);
        break;
    case CAUSE_OWN_PACE:
        bytes_printf(text,
                     "No work limits this frame. The program keeps a pace of its own, or the compositor's: "
                     "neither drawing less nor adding a delay changes its %.2f ms much.",
                     frame_ms);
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

static bool is_larger(const cJSON *a, const cJSON *b)
{
    return json_number(a, "pct") > json_number(b, "pct");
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
        json_add_sorted(items, item, is_larger);
    }
}

enum cause describe_verdict(cJSON *answer, const struct measurements *measurements)
{
    const struct facts *facts = &measurements->facts;
    struct verdict verdict = verdict_reach(measurements);
    struct estimates estimates;
    struct readings readings;
    struct bytes text = {0};
    estimates_make(&estimates, measurements);
    readings_take(&readings, &estimates, NULL);
    explain(&text, &verdict, &estimates, facts);
    json_add_text(answer, "bound", cause_bound(verdict.judgement.cause));
    cJSON_AddNumberToObject(answer, "confidence", verdict.judgement.cause == CAUSE_NOISE ? 0 : verdict.confidence);
    json_add_text(answer, "explanation", bytes_text(&text));
    json_add_text(answer, "advice", advice[verdict.judgement.cause]);
    bytes_finish(&text);

    json_add_time(answer, "frame_ms", (int64_t)(facts->frame_ns * readings.ratio[EXPERIMENT_VSYNC]));
    json_add_time(answer, "baseline_ms", (int64_t)facts->frame_ns);
    cJSON_AddBoolToObject(answer, "vsync_off", facts->has_window);
    json_add_count(answer, "draws_per_frame", (uint64_t)round(facts->draws));
    json_add_count(answer, "calls_per_frame", (uint64_t)round(facts->calls));
    json_add_count(answer, "waits_per_frame", (uint64_t)round(facts->waits));
    json_add_count(answer, "upload_bytes_per_frame", (uint64_t)round(facts->upload_bytes));
    add_parts(cJSON_AddArrayToObject(answer, "parts"), &verdict.judgement);
    cJSON_AddBoolToObject(answer, "inferred", facts->is_attached);
    cJSON *items = cJSON_AddArrayToObject(answer, "experiments");
    for (enum experiment_id id = 0; id < EXPERIMENT_COUNT; id++)
        if (id != EXPERIMENT_PROFILE && id != EXPERIMENT_REPEAT && measurements->series[id].log_ratios.count > 0)
            add_experiment(json_add_item(items), id, &measurements->series[id], saving_of(&estimates, id));
    return verdict.judgement.cause;
}
