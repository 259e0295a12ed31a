#include "profiler/record/parts.h"

#include <errno.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/version.h"
#include "profiler/symbols/symbolize.h"

#define POLL_NS (200 * NS_PER_MS)
enum { LONGEST_INTERVAL_MS = 50, BUSY_INTERVAL_MS = 10, CROWDED_SLOTS = TRACE_SLOTS / 8 };

/* The period is slightly off the round figure, so that samples do not synchronise with periodic work. */
static int64_t period_for(unsigned rate)
{
    return NS_PER_SECOND * 9973 / 10000 / rate;
}

struct recorder *recorder_create(const struct recorder_options *options, struct error *error)
{
    struct recorder *recorder = NEW(struct recorder);
    struct profile *profile = profile_create();
    cpu_set_t usable;
    *recorder = (struct recorder){.options = *options, .profile = profile, .channel.fd = -1, .round = 1};
    profile->run = (struct run){.command = profile_string(profile, options->command),
                                .written_by = profile_string(profile, GLSPY_VERSION),
                                .cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1,
                                .period_ns = period_for(options->rate),
                                .has_waits = options->waits};
    if (!options->path || (recorder->writer = profile_writer_create(options->path, error)))
        return recorder;
    recorder_destroy(recorder);
    return NULL;
}

void recorder_destroy(struct recorder *recorder)
{
    if (!recorder)
        return;
    if (recorder->writer)
        profile_writer_close(recorder->writer, NULL, NULL);
    perf_finish(&recorder->perf);
    channel_finish(&recorder->channel);
    tasks_finish(recorder);
    binaries_finish(recorder);
    array_finish(&recorder->frames);
    known_stacks_forget(recorder);
    profile_destroy(recorder->profile);
    free(recorder);
}

static void start_clock(struct recorder *recorder)
{
    recorder->start_ns = recorder->pace.since_ns = recorder->polled_ns = recorder->flushed_ns = clock_now_ns();
    tasks_poll(recorder, false);
}

/* We need a descriptor for each binary, and each thread on each CPU. Call this after starting the program. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static void use_timer(struct recorder *recorder, int refusal)
{
    struct error cause = {"--timer was given"};
    struct run *run = &recorder->profile->run;
    if (!recorder->options.prefers_timer)
        perf_explain_refusal(refusal, &cause);
    run->method = METHOD_TIMER;
    run->sees_kernel = true;
    run->has_switches = false;
    profile_note(recorder->profile,
                 "sampled by a timer inside the program, which fires only at the kernel's ticks and "
                 "misses static programs: %s",
                 cause.text);
}

bool recorder_prepare(struct recorder *recorder, struct recorder_needs *needs, struct error *error)
{
    const struct recorder_options *options = &recorder->options;
    *needs = (struct recorder_needs){.trace_path = recorder->channel.path};
    const char **library = needs->libraries;
    if (options->prefers_timer || !(options->starts_paused ? perf_is_allowed() : perf_follow_children(recorder)))
        use_timer(recorder, errno);
    if (recorder->profile->run.method == METHOD_TIMER || options->waits)
        *library++ = "libglspy-timer.so";
    if (options->counts)
        *library++ = "libglspy-counts.so";
    if (options->waits)
        *library = "libglspy-threads.so";
    start_clock(recorder);
    return channel_create(recorder, error);
}

void recorder_note_started(struct recorder *recorder, pid_t pid)
{
    allow_many_files();
    recorder->profile->run.first_thread = task_of(recorder, pid, pid, recorder->start_ns)->thread;
}

bool recorder_attach(struct recorder *recorder, pid_t pid, struct error *error)
{
    allow_many_files();
    start_clock(recorder);
    if (!perf_attach(recorder, pid, error))
        return false;
    recorder_note_started(recorder, pid == ALL_PROCESSES ? getpid() : pid);
    return true;
}

bool recorder_resume(struct recorder *recorder, pid_t pid, struct error *error)
{
    if (recorder->profile->run.method == METHOD_PERF && !recorder_attach(recorder, pid, error))
        return false;
    if (recorder->profile->run.method == METHOD_TIMER) {
        start_clock(recorder);
        recorder_note_started(recorder, pid);
    }
    recorder->channel.header->paused = false;
    return true;
}

/* Returns a quarter of the time that a ring takes to fill. */
int recorder_interval_ms(const struct recorder *recorder)
{
    const struct perf *perf = &recorder->perf;
    size_t held =
        perf->rings.count ? perf->ring_size / perf->attributes.sample_stack_user : TRACE_RING_SIZE / TRACE_MAX_STACK;
    int64_t interval = (int64_t)held * recorder->profile->run.period_ns / 4 / NS_PER_MS;
    bool is_busy = recorder->options.waits || recorder->options.gl_calls;
    return (int)MAX(1, MIN(interval, is_busy ? BUSY_INTERVAL_MS : LONGEST_INTERVAL_MS));
}

static bool is_due(struct recorder *recorder, struct feed *feed, int64_t horizon_ns)
{
    return feed->peek(recorder, feed, &feed->next_ns) && feed->next_ns <= horizon_ns;
}

/* Processes events in time order, so that each address is looked up in the mappings of its moment. Every event that
 * caused one before the horizon is already in some ring. */
static void take_until(struct recorder *recorder, int64_t horizon_ns)
{
    feed_list feeds = {0};
    perf_add_feeds(recorder, &feeds);
    channel_add_feeds(recorder, &feeds);
    recorder->round++;
    for (size_t i = feeds.count; i-- > 0;)
        if (!is_due(recorder, &feeds.items[i], horizon_ns))
            array_remove(&feeds, &feeds.items[i]);
    while (feeds.count) {
        struct feed *earliest = feeds.items;
        array_for_each(feed, &feeds)
            earliest = feed->next_ns < earliest->next_ns ? feed : earliest;
        earliest->take(recorder, earliest);
        if (!is_due(recorder, earliest, horizon_ns))
            array_remove(&feeds, earliest);
    }
    array_finish(&feeds);
}

/* Perf's task clock sets a hardware timer at each context switch, which takes about 15 microseconds in a virtual
 * machine. So while threads block very often, the timer inside the program takes the samples instead. */
static void choose_sampler(struct recorder *recorder, int64_t now)
{
    enum { MANY_WAITS = 3000, FEW_WAITS = 1000, SHORT_LOOK_MS = 20, LONG_LOOK_MS = 250 };
    __auto_type pace = &recorder->pace;
    if (!recorder->perf.samplers.count ||
        now - pace->since_ns < (pace->uses_timer ? LONG_LOOK_MS : SHORT_LOOK_MS) * NS_PER_MS)
        return;
    double per_second = (double)pace->blocks * NS_PER_SECOND / (double)(now - pace->since_ns);
    bool uses_timer = per_second > (pace->uses_timer ? FEW_WAITS : MANY_WAITS);
    if (uses_timer || pace->uses_timer)
        perf_set_sampling(&recorder->perf, !uses_timer);
    if (uses_timer && pace->uses_timer)
        profile_note(recorder->profile,
                     "while threads waited thousands of times a second, samples were taken only at the kernel's "
                     "ticks, to keep the cost down");
    recorder->channel.header->timer_rests = !uses_timer;
    pace->uses_timer = uses_timer;
    pace->since_ns = now;
    pace->blocks = 0;
}

void recorder_drain(struct recorder *recorder)
{
    int64_t now = clock_now_ns();
    take_until(recorder, now);
    choose_sampler(recorder, now);
    bool polls = now - recorder->polled_ns >= POLL_NS;
    if (polls || (recorder->channel.header && recorder->channel.header->slots_used > CROWDED_SLOTS))
        channel_sweep(recorder);
    if (polls) {
        recorder->polled_ns = now;
        tasks_poll(recorder, false);
    }
    if (recorder->writer && now - recorder->flushed_ns >= NS_PER_SECOND) {
        recorder->profile->run.length_ns = (recorder->flushed_ns = now) - recorder->start_ns;
        profile_writer_flush(recorder->writer, recorder->profile);
    }
}

/* Makes a time relative to the start of the run. It is clamped, since the program can write anything to the trace. */
static int64_t within_run(const struct recorder *recorder, int64_t time_ns)
{
    return MIN(MAX(time_ns, recorder->start_ns), recorder->start_ns + INT32_MAX * NS_PER_MS) - recorder->start_ns;
}

void recorder_add_sample(struct recorder *recorder, struct task *task, int64_t time_ns, uint32_t node, uint32_t weight,
                         bool is_guessed)
{
    *array_add(&recorder->profile->samples) =
        (struct sample){within_run(recorder, time_ns), task->thread, node, weight};
    recorder->samples += weight;
    recorder->profile->run.guessed_samples += is_guessed ? weight : 0;
}

void recorder_add_event(struct recorder *recorder, struct task *task, const struct trace_event *event, uint32_t node)
{
    recorder->pace.blocks += event->type == EVENT_BLOCK;
    *array_add(&recorder->profile->events) = (struct event){within_run(recorder, event->time_ns),
                                                            task->thread,
                                                            node,
                                                            event->type,
                                                            event->kind,
                                                            event->object,
                                                            event->detail,
                                                            event->other};
}

void recorder_add_frame(struct recorder *recorder, pid_t pid, pid_t tid, struct frame frame)
{
    if (frame.length_ns < 0 || frame_start_ns(&frame) < recorder->start_ns)
        return;
    frame.thread = task_of(recorder, pid, tid, frame_start_ns(&frame))->thread;
    frame.end_ns = within_run(recorder, frame.end_ns);
    *array_add(&recorder->profile->frames) = frame;
}

struct profile *recorder_profile(struct recorder *recorder)
{
    return recorder->profile;
}

uint64_t recorder_sample_count(const struct recorder *recorder)
{
    return recorder->samples;
}

/* Reads symbols through our open descriptors, so that a binary that was rebuilt or deleted meanwhile still works. */
static void add_symbols(struct recorder *recorder)
{
    struct places places = {0};
    map_for_each(entry, &recorder->binaries) {
        const struct image *image = ((const struct binary *)entry->value)->image;
        if (image && image_descriptor(image) >= 0)
            *array_add(&places.paths) = text_format("/proc/self/fd/%d", image_descriptor(image));
    }
    profile_symbolize(recorder->profile, &places);
    places_finish(&places);
}

struct profile *recorder_finish(struct recorder *recorder, bool was_stopped, struct error *error)
{
    struct profile *profile = recorder->profile;
    if (recorder->channel.header)
        recorder->channel.header->paused = true;
    perf_stop(&recorder->perf);
    int64_t end_ns = clock_now_ns();
    take_until(recorder, end_ns + NS_PER_SECOND);
    channel_settle(recorder);
    tasks_poll(recorder, true);
    profile->run.length_ns = end_ns - recorder->start_ns;
    profile->run.was_stopped = was_stopped;
    if (recorder->options.counts && !profile->run.has_counts)
        profile_note(profile, "no call was counted; build the program with -pg or -finstrument-functions, and link it "
                              "dynamically");
    add_symbols(recorder);
    bool is_saved = !recorder->writer || profile_writer_close(recorder->writer, profile, error);
    recorder->writer = NULL;
    recorder->profile = is_saved ? NULL : profile;
    recorder_destroy(recorder);
    return is_saved ? profile : NULL;
}
