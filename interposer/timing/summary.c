#include "interposer/timing/summary.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/stats/histogram.h"
#include "interposer/override/hooks.h"

/* The frames that were drawn with the same changes. */
struct group {
    uint32_t changes;
    struct histogram times[MEASURE_COUNT];
    uint32_t frames_by_gpu_note[GPU_NOTE_COUNT];

    /* Frame 0 holds the loading, so it counts in these only while there is no other. */
    struct histogram periods;
    int64_t period_sum_ns;
    struct counters totals;
    bool has_only_frame_0;
};

struct summary {
    char renderer[128];
    struct group *groups[FRAME_GROUPS];     /* the first has the overrides that the program was started with */
    struct worst_frame worst[WORST_FRAMES]; /* of the first group, the slowest first */
    uint64_t captured_frames, experiment_frames;
    struct bytes text; /* has its room from the start, since a signal handler may print the summary */
};

static struct summary *summary;
static enum gpu_method gpu_method;

void summary_greet(const struct context *context)
{
    const struct gl_dispatch *gl = &context->gl;
    summary = NEW(struct summary);
    snprintf(summary->renderer, sizeof summary->renderer, "%s", (const char *)gl->GetString(GL_RENDERER) ?: "");
    bytes_reserve(&summary->text, 16384);
    summary->groups[0] = NEW(struct group);
    summary->groups[0]->changes = settings.overrides.active;
    struct bytes overrides = {0};
    for (int i = 0; i < OVERRIDE_COUNT; i++)
        if (settings.overrides.active >> i & 1)
            bytes_printf(&overrides, "%s%s", overrides.size ? "," : " with ", override_names[i]);
    if (!settings.quiet)
        message("process %d draws on %s, %s %d.%d%s; attach with: glspy watch --pid %d", getpid(), summary->renderer,
                gl_api_name(gl->version.api), gl->version.number / 10, gl->version.number % 10, bytes_text(&overrides),
                getpid());
    bytes_finish(&overrides);
    report_event(REPORT_DRAWING, "");
}

void summary_note_gpu_method(enum gpu_method method)
{
    if (method > gpu_method)
        gpu_method = method;
}

static struct group *group_for(uint32_t changes)
{
    struct group **group = summary->groups;
    while (*group && (*group)->changes != changes && group < summary->groups + FRAME_GROUPS - 1)
        group++;
    if (!*group) {
        *group = NEW(struct group);
        (*group)->changes = changes;
    }
    if ((*group)->changes != changes)
        (*group)->changes = CHANGE_VARIOUS;
    return *group;
}

static void add_to_group(struct group *group, const struct frame_row *row)
{
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        if (row->ns[measure] >= 0)
            histogram_add(&group->times[measure], row->ns[measure]);
    group->frames_by_gpu_note[row->gpu_note]++;
    if (group->has_only_frame_0) {
        memset(&group->periods, 0, sizeof group->periods);
        group->period_sum_ns = 0;
        group->totals = (struct counters){0};
    }
    group->has_only_frame_0 = row->number == 0;
    histogram_add(&group->periods, row->period_ns);
    group->period_sum_ns += row->period_ns;
    group->totals.draws += row->counters.draws;
    group->totals.primitives += row->counters.primitives;
    group->totals.state_changes += row->counters.state_changes;
    group->totals.upload_bytes += row->counters.upload_bytes;
    group->totals.unsized_draws += row->counters.unsized_draws;
}

static void add_to_worst(const struct frame_row *row)
{
    int place = WORST_FRAMES;
    for (; place > 0 && row->ns[MEASURE_FRAME] > summary->worst[place - 1].ns; place--)
        if (place < WORST_FRAMES)
            summary->worst[place] = summary->worst[place - 1];
    if (place == WORST_FRAMES)
        return;
    summary->worst[place] = (struct worst_frame){.number = row->number, .ns = row->ns[MEASURE_FRAME]};
    memcpy(summary->worst[place].calls, row->slow_calls, sizeof row->slow_calls);
}

void summary_add(const struct frame_row *row)
{
    if (row->is_early)
        return;
    if (row->captured || row->slowed_by) {
        ++*(row->captured ? &summary->captured_frames : &summary->experiment_frames);
        return;
    }
    struct group *group = group_for(row->changes);
    add_to_group(group, row);
    if (group == summary->groups[0])
        add_to_worst(row);
}

static struct measure_summary summarize(const struct histogram *times)
{
    if (times->count == 0)
        return (struct measure_summary){0};
    return (struct measure_summary){times->count, ns_to_ms(histogram_percentile(times, 50)),
                                    ns_to_ms(histogram_percentile(times, 95)),
                                    ns_to_ms(histogram_percentile(times, 99)), ns_to_ms(histogram_tail_mean(times, 1))};
}

static struct frame_group summarize_group(const struct group *group)
{
    struct frame_group figures = {.changes = group->changes,
                                  .fps = frame_rate(group->periods.count, group->period_sum_ns),
                                  .low_fps = frame_rate(1, histogram_tail_mean(&group->periods, 1))};
    memcpy(figures.frames_by_gpu_note, group->frames_by_gpu_note, sizeof figures.frames_by_gpu_note);
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        figures.measures[measure] = summarize(&group->times[measure]);
    return figures;
}

static void print_times(struct bytes *out, const struct frame_group *group)
{
    static const char *const meanings[MEASURE_COUNT] = {[MEASURE_CPU] = "the drawing thread ran",
                                                        [MEASURE_WAIT] = "it waited for the GPU or the display",
                                                        [MEASURE_IDLE] = "it slept, or waited for something else"};
    bytes_printf(out, "\n  %-8s %9s %9s %9s", "ms", "median", "95th", "99th");
    for (int i = 0; i < MEASURE_COUNT; i++) {
        const struct measure_summary *measure = &group->measures[i];
        bytes_printf(out, "\n  %-8s", measure_names[i]);
        if (measure->frames == 0) {
            bytes_printf(out, " %9s", "unknown");
            continue;
        }
        bytes_printf(out, " %9.2f %9.2f %9.2f", measure->median_ms, measure->p95_ms, measure->p99_ms);
        if (i == MEASURE_FRAME)
            bytes_printf(out, "   %.1f fps, 1%% low %.1f fps", group->fps, group->low_fps);
        else if (i == MEASURE_GPU)
            bytes_printf(out, "   by %s", gpu_method_descriptions[gpu_method]);
        else
            bytes_printf(out, "   %s", meanings[i]);
    }
    for (enum gpu_note note = GPU_NOTE_UPPER_BOUND; note < GPU_NOTE_COUNT; note++)
        if (group->frames_by_gpu_note[note])
            bytes_printf(out, "\n  gpu is %s in %" PRIu32 " of %" PRIu64 " frames: %s",
                         note == GPU_NOTE_UPPER_BOUND ? "only an upper bound" : "unknown",
                         group->frames_by_gpu_note[note], group->measures[MEASURE_FRAME].frames, gpu_notes[note].text);
}

static void print_details(struct bytes *out)
{
    const struct counters *totals = &summary->groups[0]->totals;
    double frames = (double)summary->groups[0]->periods.count;
    bytes_printf(out, "\n  a frame averages %.0f draws, %s%.0f primitives, %.0f state changes, %.1f KiB uploaded",
                 (double)totals->draws / frames, totals->unsized_draws ? "at least " : "",
                 (double)totals->primitives / frames, (double)totals->state_changes / frames,
                 (double)totals->upload_bytes / frames / 1024);
    bytes_printf(out, "\n  worst frames:");
    for (const struct worst_frame *worst = summary->worst; worst < summary->worst + WORST_FRAMES && worst->ns > 0;
         worst++) {
        bytes_printf(out, "\n  %8" PRIu64 " %9.1f ms", worst->number, ns_to_ms(worst->ns));
        slow_calls_describe(worst->calls, out);
    }
}

static void print_summary(const struct report *report, uint64_t early_frames)
{
    struct bytes *out = &summary->text;
    bytes_printf(out, "%s (process %d) drew %" PRIu64 " frames", program_invocation_short_name, getpid(),
                 report->frames);
    if (early_frames)
        bytes_printf(out, " after its first %g s, and %" PRIu64 " within them, which are left out here",
                     settings.count_after_s, early_frames);
    if (summary->captured_frames)
        bytes_printf(out, "; the %" PRIu64 " captured are left out here", summary->captured_frames);
    if (summary->experiment_frames)
        bytes_printf(out, "; the %" PRIu64 " of a diagnosis are left out here", summary->experiment_frames);
    for (const struct frame_group *group = report->groups; group < report->groups + FRAME_GROUPS; group++) {
        uint64_t frames = group->measures[MEASURE_FRAME].frames;
        if (frames == 0)
            continue;
        if (group->changes || summary->groups[1]) {
            bytes_printf(out, "\n %" PRIu64 " frames with %s", frames, group->changes ? "" : "no overrides");
            frames_name_changes((uint32_t)group->changes, out);
            bytes_printf(out, ":");
        }
        print_times(out, group);
        if (group == report->groups)
            print_details(out);
    }
    message("%s", bytes_text(out));
}

void summary_finish(uint64_t frames, uint64_t early_frames)
{
    struct report report = {.type = REPORT_SUMMARY, .frames = frames, .gpu_method = gpu_method};
    if (summary) {
        const struct group *first = summary->groups[0];
        report.draws_per_frame = (double)first->totals.draws / (double)MAX(1, first->periods.count);
        for (int i = 0; i < FRAME_GROUPS && summary->groups[i]; i++)
            report.groups[i] = summarize_group(summary->groups[i]);
        snprintf(report.text, sizeof report.text, "%s", summary->renderer);
        memcpy(report.worst, summary->worst, sizeof report.worst);
        if (!settings.quiet && (first->periods.count || summary->groups[1] || early_frames))
            print_summary(&report, early_frames);
    }
    override_print_misses();
    report_send(&report);
}

void summary_reset_in_child(void)
{
    for (int i = 0; summary && i < FRAME_GROUPS; i++)
        free(summary->groups[i]);
    if (summary)
        bytes_finish(&summary->text);
    free(summary);
    summary = NULL;
}
