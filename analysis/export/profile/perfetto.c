#include "analysis/export/profile/parts.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/hash.h"
#include "profiler/file/file.h"
#include "profiler/threads/parts.h"

struct tracer {
    const struct profile *profile;
    const struct selection *selection;
    struct bytes *out;
    struct map named; /* tracks */
};

/* Names it at its first use. */
static struct track track_for(struct tracer *tracer, uint32_t thread, enum track_kind kind)
{
    static const char *const formats[] = {"%s", "%s: samples (approximate)", "%s: GL calls", "Frames",
                                          "GPU (placed approximately)"};
    const struct profile *profile = tracer->profile;
    struct track track =
        track_of(thread_pid(profile, thread), kind >= TRACK_FRAMES ? 0 : profile->threads.items[thread].tid, kind);
    if (!map_put(&tracer->named, hash_pair(track.pid, track.id), tracer)) {
        AUTO_FREE char *name = text_format(formats[kind], thread_name(profile, thread));
        trace_name_track(tracer->out, track, name);
    }
    return track;
}

static bool is_selected(const struct tracer *tracer, uint32_t thread, int64_t start_ns, int64_t end_ns)
{
    return tracer->selection->threads[thread] && end_ns > tracer->selection->from_ns &&
           start_ns < tracer->selection->to_ns;
}

static void add_time_argument(struct bytes *arguments, const char *key, int64_t ns)
{
    if (ns >= 0)
        bytes_printf(arguments, "%s\"%s\":%.4f", arguments->size ? "," : "", key, ns_to_ms(ns));
}

static void add_frames(struct tracer *tracer)
{
    array_for_each(frame, &tracer->profile->frames) {
        if (!is_selected(tracer, frame->thread, frame_start_ns(frame), frame->end_ns))
            continue;
        struct track track = track_for(tracer, frame->thread, TRACK_FRAMES);
        char name[32];
        snprintf(name, sizeof name, "frame %" PRIu64, frame->number);
        bool is_bound = frame->gpu_note == GPU_NOTE_UPPER_BOUND;
        struct bytes arguments = {0};
        add_time_argument(&arguments, "cpu_ms", frame->cpu_ns);
        add_time_argument(&arguments, "wait_ms", frame->has_split ? frame->wait_ns : -1);
        add_time_argument(&arguments, "idle_ms", frame->has_split ? frame->idle_ns : -1);
        add_time_argument(&arguments, is_bound ? "gpu_ms_at_most" : "gpu_ms", frame->gpu_ns);
        trace_add_slice(tracer->out, track, "frame", name, frame_start_ns(frame), frame->end_ns,
                        bytes_text(&arguments));
        bytes_finish(&arguments);
        trace_add_counter(tracer->out, track.pid, "frame time", frame_start_ns(frame), ns_to_ms(frame->length_ns));
        if (frame->gpu_ns >= 0)
            trace_add_counter(tracer->out, track.pid, is_bound ? "GPU time, at most" : "GPU time",
                              frame_start_ns(frame), ns_to_ms(frame->gpu_ns));
    }
}

/* Even without --gl-calls, the profile has the calls that waited. */
static void add_gl_calls(struct tracer *tracer)
{
    const struct profile *profile = tracer->profile;
    bool has_calls = false;
    array_for_each(event, &profile->events) {
        has_calls |= event->type == EVENT_GL_CALL;
        if (event->type == EVENT_GL_CALL && event->object < profile->strings.count &&
            is_selected(tracer, event->thread, event->time_ns, event->time_ns + event->other))
            trace_add_slice(tracer->out, track_for(tracer, event->thread, TRACK_GL_CALLS), "gl",
                            text_of(profile, event->object), event->time_ns, event->time_ns + event->other, NULL);
    }
    array_for_each(event, &profile->events) {
        bool is_swap = event->kind == WAIT_SWAP;
        if (event->type != EVENT_LATE_WAIT || !(is_swap || (event->kind == WAIT_GPU && !has_calls)) ||
            !is_selected(tracer, event->thread, event->time_ns - event->other, event->time_ns))
            continue;
        AUTO_JSON cJSON *stack = describe_stack(profile, event->node);
        trace_add_slice(tracer->out, track_for(tracer, event->thread, TRACK_GL_CALLS), "gl",
                        json_string(stack->child, "name"), event->time_ns - event->other, event->time_ns, NULL);
    }
}

static void add_schedule(struct tracer *tracer, const struct schedule *schedule)
{
    char **labels = NEW_ARRAY(char *, schedule->objects.count);
    for (uint32_t i = 0; i < schedule->objects.count; i++)
        labels[i] = object_label(schedule, i);
    for (uint32_t thread = 0; thread < tracer->profile->threads.count; thread++) {
        array_for_each(span, &schedule->lanes[thread].spans) {
            if (span->start_ns == span->end_ns || !is_selected(tracer, thread, span->start_ns, span->end_ns))
                continue;
            const struct wait *wait = span->activity == ACTIVITY_WAITING ? &schedule->waits.items[span->wait] : NULL;
            const char *activity = wait ? "waiting" : span->activity == ACTIVITY_READY ? "ready" : "running";
            struct track track = track_for(tracer, thread, TRACK_THREAD);
            trace_add_slice(tracer->out, track, activity, wait ? labels[wait->object] : activity, span->start_ns,
                            span->end_ns, NULL);
            if (wait && wait->waker != NO_THREAD && !wait->is_open && wait->woken_ns == span->end_ns &&
                tracer->selection->threads[wait->waker])
                trace_add_flow(tracer->out, span->wait + 1, track_for(tracer, wait->waker, TRACK_THREAD),
                               wait->woken_ns - TRACE_STEP_NS, track, wait->woken_ns + TRACE_STEP_NS);
        }
    }
    array_for_each(batch, &schedule->batches)
        if (is_selected(tracer, batch->thread, batch->start_ns, batch->end_ns))
            trace_add_slice(tracer->out, track_for(tracer, batch->thread, TRACK_GPU), "gpu", "batch", batch->start_ns,
                            batch->end_ns, NULL);
    for (size_t i = 0; i < schedule->objects.count; i++)
        free(labels[i]);
    free(labels);
}

struct open_call {
    uint32_t function;
    int64_t start_ns;
};

struct chart {
    ARRAY(struct open_call) calls; /* the outermost first */
    int64_t end_ns;
};

static void close_calls(struct tracer *tracer, uint32_t thread, struct chart *chart, size_t kept)
{
    for (size_t i = kept; i < chart->calls.count; i++)
        trace_add_slice(tracer->out, track_for(tracer, thread, TRACK_SAMPLES), "sample",
                        function_name(tracer->profile, chart->calls.items[i].function), chart->calls.items[i].start_ns,
                        chart->end_ns, NULL);
    chart->calls.count = MIN(kept, chart->calls.count);
}

/* A sample stands for the time just before it. Neighbours that share their callers make one slice of each. */
static void add_samples(struct tracer *tracer)
{
    const struct profile *profile = tracer->profile;
    AUTO_FREE struct chart *charts = NEW_ARRAY(struct chart, profile->threads.count);
    AUTO_FREE ARRAY(uint32_t) stack = {0};
    array_for_each(sample, &profile->samples) {
        struct chart *chart = &charts[sample->thread];
        int64_t start_ns = sample->time_ns - samples_ns(profile, sample->weight);
        if (!selection_has(tracer->selection, sample) || !selection_counts(tracer->selection, sample->node) ||
            sample->time_ns <= chart->end_ns)
            continue;
        stack.count = 0;
        for (uint32_t node = sample->node; node; node = profile->nodes.items[node].parent)
            for (const struct site *site = innermost_site(profile, profile->nodes.items[node].location);
                 site <= outermost_site(profile, profile->nodes.items[node].location); site++)
                if (!tracer->selection->hidden[site->function])
                    *array_add(&stack) = site->function;
        bool follows = start_ns < chart->end_ns + profile->run.period_ns;
        size_t shared = 0;
        while (follows && shared < MIN(stack.count, chart->calls.count) &&
               chart->calls.items[shared].function == stack.items[stack.count - 1 - shared])
            shared++;
        close_calls(tracer, sample->thread, chart, shared);
        for (size_t i = stack.count - shared; i-- > 0;)
            *array_add(&chart->calls) = (struct open_call){stack.items[i], follows ? chart->end_ns : start_ns};
        chart->end_ns = sample->time_ns;
    }
    for (uint32_t i = 0; i < profile->threads.count; i++) {
        close_calls(tracer, i, &charts[i], 0);
        array_finish(&charts[i].calls);
    }
}

static void encode(struct open_profile *opened, const struct selection *selection, struct bytes *out)
{
    struct tracer tracer = {.profile = opened->profile, .selection = selection, .out = out};
    trace_begin(out);
    array_for_each(process, &opened->profile->processes)
        trace_name_process(out, process->pid, text_of(opened->profile, process->name));
    add_frames(&tracer);
    if (opened->profile->run.has_waits)
        add_schedule(&tracer, open_profile_schedule(opened, NULL));
    add_gl_calls(&tracer);
    add_samples(&tracer);
    trace_end(out);
    map_finish(&tracer.named, NULL);
}

cJSON *export_perfetto(const char *file, const char *path, const struct options *options, struct error *error)
{
    if (profile_is_in(file))
        return export_encoded(file, path, options, encode, error);
    for (const struct option_spec *spec = (const struct option_spec[]){SELECTION_OPTIONS, {0}}; spec->name; spec++) {
        if (options_get(options, spec->name)) {
            error_set(error, "--%s is for a profile, and %s is a capture; leave it out", spec->name, file);
            return NULL;
        }
    }
    return export_capture_trace(file, path, error);
}
