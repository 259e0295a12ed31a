#include "analysis/diagnose/wording.h"

#include <math.h>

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

static double saved(const struct readings *readings, enum experiment_id id)
{
    return 100 * fmax(0, 1 - readings->ratio[id]);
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

static void explain(struct bytes *text, const struct verdict *verdict, const struct readings *readings,
                    const struct facts *facts)
{
    const struct judgement *judgement = &verdict->judgement;
    const double *usual = readings->spent[EXPERIMENT_PROFILE];
    const char *first = parts[judgement->first].name;
    double share = 100 * fmin(1, judgement->parts[judgement->first]), frame_ms = facts->frame_ns / NS_PER_MS;
    switch (judgement->cause) {
    case CAUSE_OWN_CODE:
        bytes_printf(text,
                     "The program's own code takes %.0f%% of the frame. With nothing drawn, it is %.0f%% shorter.",
                     share, saved(readings, EXPERIMENT_NO_DRAWS));
        break;
    case CAUSE_BLOCKED:
        bytes_printf(text, "The drawing thread is blocked outside GL for %.0f%% of the frame, however little it draws.",
                     100 * usual[ACTIVITY_ASLEEP]);
        break;
    case CAUSE_OTHER_THREAD:
        bytes_printf(text, "The drawing thread waits outside GL for %.0f%% of the frame, while other threads are busy.",
                     100 * usual[ACTIVITY_ASLEEP]);
        break;
    case CAUSE_CALLS:
        bytes_printf(text, "Issuing %.0f draws in %.0f calls takes %.0f%% of the frame, whatever they draw.",
                     facts->draws, facts->calls, share);
        break;
    case CAUSE_VERTICES:
        bytes_printf(text,
                     "Vertices take %.0f%% of the frame. Drawing no pixels saves %.0f%%, and with one primitive "
                     "a draw as well, %.0f%%.",
                     share, saved(readings, EXPERIMENT_NO_PIXELS), saved(readings, EXPERIMENT_NO_GEOMETRY));
        break;
    case CAUSE_PIXELS:
    case CAUSE_TEXTURES:
    case CAUSE_BLENDING:
        bytes_printf(text,
                     "Filling pixels takes %.0f%% of the frame%s. Constant shaders save %.0f%%, 2x2 textures "
                     "%.0f%%, and no blending %.0f%%.",
                     share,
                     judgement->cause == CAUSE_TEXTURES   ? ", and most of that is reading textures"
                     : judgement->cause == CAUSE_BLENDING ? ", and blending costs more than shading"
                                                          : "",
                     saved(readings, EXPERIMENT_NULL_FS), saved(readings, EXPERIMENT_TEX2X2),
                     saved(readings, EXPERIMENT_NO_BLEND));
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
                     "The CPU and the GPU take turns. The program works for %.0f%% of the frame, and is in "
                     "waits for the GPU, %.0f in each frame, for %.0f%%.",
                     100 * judgement->parts[CAUSE_OWN_CODE], facts->waits, 100 * usual[ACTIVITY_WAITS]);
        break;
    case CAUSE_VSYNC:
        bytes_printf(text, "The program waits for the display: drawing nothing makes no frame shorter.");
        if (readings->ratio[EXPERIMENT_VSYNC] > 1.1)
            bytes_printf(text, " Without vsync, a frame takes %.2f ms.", frame_ms);
        break;
    case CAUSE_OWN_PACE:
        bytes_printf(text,
                     "No work limits this frame. The program keeps a pace of its own, or the compositor's: a "
                     "frame takes %.1f ms with nothing drawn, and with a delay added.",
                     frame_ms);
        break;
    case CAUSE_NO_LEADER:
        bytes_printf(text, "No one cost leads: %.0f%% of the frame goes to %s, and %.0f%% to %s.", share, first,
                     100 * judgement->parts[judgement->second], parts[judgement->second].name);
        break;
    case CAUSE_NOISE:
        explain_doubt(text, verdict);
        break;
    default:
        bytes_printf(text, "%.0f%% of the frame goes to %s.", share, first);
    }
}

/* The two experiments with vsync on are shown against the program as it is, not against the baseline. */
static struct estimate shown_log_ratio(const struct estimates *estimates, enum experiment_id id)
{
    struct estimate estimate = estimates->log_ratio[id], paced = estimates->log_ratio[EXPERIMENT_VSYNC];
    if (id == EXPERIMENT_VSYNC)
        estimate.value = -paced.value;
    if (id == EXPERIMENT_VSYNC_FLOOR) {
        estimate.value -= paced.value;
        estimate.error = hypot(estimate.error, paced.error);
    }
    return estimate;
}

static void add_experiment(cJSON *item, enum experiment_id id, const struct series *series, struct estimate log_ratio)
{
    double margin = estimate_margin(log_ratio), least = 1 - exp(log_ratio.value + margin);
    json_add_text(item, "name", experiments[id].name);
    json_add_text(item, "summary", experiments[id].summary);
    cJSON_AddNumberToObject(item, "saving_pct", percent(1 - exp(log_ratio.value)));
    cJSON_AddNumberToObject(item, "low_pct", percent(least));
    cJSON_AddNumberToObject(item, "high_pct", percent(1 - exp(log_ratio.value - margin)));
    cJSON_AddBoolToObject(item, "saves", least > 0 && 1 - exp(log_ratio.value) >= LEAST_SAVING);
    json_add_count(item, "blocks", series->log_ratios.count);
    json_add_count(item, "unreached_draws",
                   series->missed_draws + (experiments[id].overrides ? series->spared_draws : 0));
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
        cJSON_AddNumberToObject(item, "pct", percent(fmin(1, judgement->parts[part])));
        json_add_sorted(items, item, is_larger);
    }
}

void describe_verdict(cJSON *answer, const struct measurements *measurements)
{
    const struct facts *facts = &measurements->facts;
    struct verdict verdict = verdict_reach(measurements);
    struct estimates estimates;
    struct readings readings;
    struct bytes text = {0};
    estimates_make(&estimates, measurements);
    readings_take(&readings, &estimates, NULL);
    explain(&text, &verdict, &readings, facts);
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
    cJSON *items = cJSON_AddArrayToObject(answer, "experiments");
    for (enum experiment_id id = 0; id < EXPERIMENT_COUNT; id++)
        if (id != EXPERIMENT_PROFILE && measurements->series[id].log_ratios.count > 0)
            add_experiment(json_add_item(items), id, &measurements->series[id], shown_log_ratio(&estimates, id));
}
