#include "interposer/timing/summary.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/stats/histogram.h"
#include "interposer/override_hooks.h"

struct summary {
    char renderer[128];
    struct histogram times[MEASURE_COUNT];
    struct counters totals;
    struct worst_frame worst[WORST_FRAMES]; /* the slowest first */
    uint64_t captured_frames, experiment_frames, counted_frames;
    bool only_first_counted;
};

static struct summary *summary;
static enum gpu_method gpu_method;

void summary_greet(const struct context *context)
{
    const struct gl_dispatch *gl = &context->gl;
    summary = NEW(struct summary);
    snprintf(summary->renderer, sizeof summary->renderer, "%s", (const char *)gl->GetString(GL_RENDERER) ?: "");
    struct bytes overrides = {0};
    for (int i = 0; i < OVERRIDE_COUNT; i++)
        if (settings.overrides.active >> i & 1)
            bytes_printf(&overrides, "%s%s", overrides.size ? "," : " with ", override_names[i]);
    if (!settings.quiet)
        message("process %d draws on %s, OpenGL ES %d.%d%s; attach with: glspy watch --pid %d", getpid(),
                summary->renderer, gl->version.number / 10, gl->version.number % 10, bytes_text(&overrides), getpid());
    bytes_finish(&overrides);
    report_event(REPORT_DRAWING, "");
}

void summary_note_gpu_method(enum gpu_method method)
{
    if (method > gpu_method)
        gpu_method = method;
}

void summary_add(const struct frame_row *row)
{
    if (row->captured || row->in_experiment) {
        ++*(row->captured ? &summary->captured_frames : &summary->experiment_frames);
        return;
    }
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        if (row->ns[measure] >= 0)
            histogram_add(&summary->times[measure], row->ns[measure]);
    /* Frame 0 holds the loading, so it stands for the others only while there are none. */
    if (summary->only_first_counted)
        summary->totals = (struct counters){0}, summary->counted_frames = 0;
    summary->only_first_counted = row->number == 0;
    summary->counted_frames++;
    summary->totals.draws += row->counters.draws;
    summary->totals.primitives += row->counters.primitives;
    summary->totals.state_changes += row->counters.state_changes;
    summary->totals.upload_bytes += row->counters.upload_bytes;
    summary->totals.unsized_draws += row->counters.unsized_draws;

    int place = WORST_FRAMES;
    for (; place > 0 && row->ns[MEASURE_FRAME] > summary->worst[place - 1].ns; place--)
        if (place < WORST_FRAMES)
            summary->worst[place] = summary->worst[place - 1];
    if (place == WORST_FRAMES)
        return;
    summary->worst[place] = (struct worst_frame){.number = row->number, .ns = row->ns[MEASURE_FRAME]};
    memcpy(summary->worst[place].calls, row->slow_calls, sizeof row->slow_calls);
}

static struct measure_summary summarize(const struct histogram *times)
{
    if (times->count == 0)
        return (struct measure_summary){0};
    return (struct measure_summary){times->count, ns_to_ms(histogram_percentile(times, 50)),
                                    ns_to_ms(histogram_percentile(times, 95)),
                                    ns_to_ms(histogram_percentile(times, 99)), ns_to_ms(histogram_tail_mean(times, 1))};
}

static void print_times(struct bytes *out, const struct report *report)
{
    static const char *const names[MEASURE_COUNT] = {"frame", "cpu", "gpu"};
    const struct measure_summary *frame = &report->measures[MEASURE_FRAME];
    bytes_printf(out, "\n  %-8s %9s %9s %9s", "ms", "median", "95th", "99th");
    for (int i = 0; i < MEASURE_COUNT; i++) {
        const struct measure_summary *measure = &report->measures[i];
        bytes_printf(out, "\n  %-8s", names[i]);
        if (measure->frames == 0) {
            bytes_printf(out, " %9s", "unknown");
            continue;
        }
        bytes_printf(out, " %9.2f %9.2f %9.2f", measure->median_ms, measure->p95_ms, measure->p99_ms);
        if (i == MEASURE_FRAME)
            bytes_printf(out, "   %.1f fps, 1%% low %.1f fps", 1000 / frame->median_ms, 1000 / frame->worst_percent_ms);
        if (i == MEASURE_GPU)
            bytes_printf(out, "   by %s", gpu_method_descriptions[gpu_method]);
        if (measure->frames < frame->frames)
            bytes_printf(out, ", unknown for %" PRIu64, frame->frames - measure->frames);
    }
}

static void print_details(struct bytes *out, double frames)
{
    const struct counters *totals = &summary->totals;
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

void summary_finish(uint64_t frames)
{
    struct report report = {.type = REPORT_SUMMARY, .frames = frames, .gpu_method = gpu_method};
    double timed = summary ? (double)summary->counted_frames : 0;
    if (summary && timed > 0) {
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            report.measures[measure] = summarize(&summary->times[measure]);
        report.draws_per_frame = (double)summary->totals.draws / timed;
        snprintf(report.text, sizeof report.text, "%s", summary->renderer);
        memcpy(report.worst, summary->worst, sizeof report.worst);
    }
    if (summary && timed > 0 && !settings.quiet) {
        struct bytes out = {0};
        bytes_printf(&out, "%s (process %d) drew %" PRIu64 " frames", program_invocation_short_name, getpid(), frames);
        if (summary->captured_frames)
            bytes_printf(&out, "; the %" PRIu64 " captured are left out here", summary->captured_frames);
        if (summary->experiment_frames)
            bytes_printf(&out, "; the %" PRIu64 " of a diagnosis are left out here", summary->experiment_frames);
        print_times(&out, &report);
        print_details(&out, timed);
        message("%s", bytes_text(&out));
        bytes_finish(&out);
    }
    override_print_misses();
    report_send(&report);
}

void summary_reset_in_child(void)
{
    free(summary);
    summary = NULL;
}
