#include "profiler/threads/path.h"

#include "profiler/report/parts.h"

struct walker {
    struct path *path;
    const struct schedule *schedule;
    uint32_t thread;
    int64_t now_ns;
    size_t idle_moves;        /* how often the walk changed threads without going back in time */
    int64_t *counted_from_ns; /* by object */
};

/* Adds the time from `start_ns` to `now_ns` to the path, and moves `now_ns` back to `start_ns`. */
static void take(struct walker *walker, uint32_t thread, int64_t start_ns, enum activity activity, uint32_t wait)
{
    struct path *path = walker->path;
    struct step step = {MAX(start_ns, path->from_ns), MIN(walker->now_ns, path->to_ns), thread, wait, activity};
    if (start_ns >= walker->now_ns)
        return;
    walker->now_ns = start_ns;
    walker->idle_moves = 0;
    if (step.start_ns < step.end_ns)
        *array_add(&path->steps) = step;
}

/* Continues the walk on another thread. The count ends the loop that deadlocked threads would cause. */
static bool move_to(struct walker *walker, uint32_t thread)
{
    if (thread == NO_THREAD || walker->idle_moves++ > walker->schedule->profile->threads.count)
        return false;
    walker->thread = thread;
    return true;
}

static void blame(struct walker *walker, const struct wait *wait, int64_t start_ns)
{
    int64_t *counted_from_ns = &walker->counted_from_ns[wait->object];
    walker->path->held_up_ns[wait->object] +=
        overlap_ns(start_ns, MIN(walker->now_ns, *counted_from_ns), walker->path->from_ns, walker->path->to_ns);
    *counted_from_ns = MIN(*counted_from_ns, start_ns);
}

/* Walks back through GPU batches that each waited for the one before, to the thread that submitted the first. */
static void follow_gpu(struct walker *walker, const struct wait *wait, const struct batch *batch)
{
    blame(walker, wait, wait->start_ns);
    while (batch > walker->schedule->batches.items && batch->start_ns > batch->submitted_ns &&
           batch->start_ns > walker->path->from_ns)
        batch--;
    take(walker, GPU_THREAD, batch->start_ns, ACTIVITY_RUNNING, NO_WAIT);
    walker->thread = batch->thread;
}

/* Returns how far back the thread's own spans apply, or INT64_MAX if the walk has gone on through the GPU. */
static int64_t follow_gl_wait(struct walker *walker)
{
    const struct schedule *schedule = walker->schedule;
    const struct wait *wait = schedule_wait_before(schedule, walker->thread, walker->now_ns);
    size_t started = array_count_up_to(&schedule->batches, start_ns, walker->now_ns - 1);
    const struct batch *batch = started ? &schedule->batches.items[started - 1] : NULL;
    if (!wait || walker->now_ns > wait->end_ns)
        return wait ? wait->end_ns : INT64_MIN;
    if (!wait_is_for_gl(wait) || !batch || batch->end_ns <= wait->start_ns)
        return wait->start_ns;
    if (batch->end_ns < walker->now_ns)
        return batch->end_ns;
    follow_gpu(walker, wait, batch);
    return INT64_MAX;
}

static void follow_wait(struct walker *walker, const struct span *span, int64_t start_ns)
{
    const struct wait *wait = &walker->schedule->waits.items[span->wait];
    uint32_t thread = walker->thread;
    /* The time from a request to its reply is spent in the socket's peer. */
    if (wait->kind == WAIT_SOCKET && wait->waker != NO_THREAD) {
        blame(walker, wait, MAX(start_ns, wait->woken_ns));
        take(walker, thread, MAX(start_ns, wait->woken_ns), ACTIVITY_WAITING, span->wait);
    } else {
        blame(walker, wait, wait->waker == NO_THREAD ? start_ns : wait->start_ns);
    }
    if (move_to(walker, wait->waker))
        return;
    /* Without GPU timings, waiting for the GPU is the only sign that it is busy. */
    if (wait->kind == WAIT_GPU && !walker->schedule->batches.count)
        take(walker, GPU_THREAD, start_ns, ACTIVITY_RUNNING, NO_WAIT);
    else
        take(walker, thread, start_ns, ACTIVITY_WAITING, span->wait);
}

static void walk_once(struct walker *walker)
{
    const struct lane *lane = &walker->schedule->lanes[walker->thread];
    uint32_t thread = walker->thread;
    size_t before = lane_spans_before(lane, walker->now_ns);
    if (before == 0) {
        if (!move_to(walker, walker->schedule->profile->threads.items[thread].creator - 1))
            take(walker, thread, walker->path->from_ns, ACTIVITY_WAITING, NO_WAIT);
        return;
    }
    const struct span *span = &lane->spans.items[before - 1];
    take(walker, thread, span->end_ns, ACTIVITY_RUNNING, NO_WAIT); /* time after its last span is spent exiting */
    int64_t limit_ns = follow_gl_wait(walker), start_ns = MAX(span->start_ns, limit_ns);
    if (limit_ns == INT64_MAX)
        return;
    if (span->activity == ACTIVITY_WAITING) {
        follow_wait(walker, span, start_ns);
        return;
    }
    take(walker, thread, start_ns, span->activity, NO_WAIT);
    if (before > 1 && span[-1].start_ns == walker->now_ns) /* a wait that ended as soon as it began */
        move_to(walker, walker->schedule->waits.items[span[-1].wait].waker);
}

static int64_t running_ns(const struct lane *lane)
{
    int64_t sum = 0;
    array_for_each(span, &lane->spans)
        sum += span->activity == ACTIVITY_RUNNING ? span->end_ns - span->start_ns : 0;
    return sum;
}

/* If the run was stopped while its main thread waited for no known thread, the path ends on the busiest thread. */
static uint32_t last_thread_of_run(const struct schedule *schedule)
{
    const struct profile *profile = schedule->profile;
    uint32_t first = profile->run.first_thread, busiest = first;
    for (uint32_t i = 0; i < profile->threads.count; i++)
        if (schedule->lanes[i].ends_process && thread_pid(profile, i) == thread_pid(profile, first) &&
            !profile->run.was_stopped)
            return i;
    const struct wait *wait = schedule_wait_before(schedule, first, INT64_MAX);
    if (!profile->run.was_stopped || !wait || !wait->is_open || wait->waker != NO_THREAD)
        return first;
    int64_t most = 0;
    for (uint32_t i = 0; i < profile->threads.count; i++) {
        int64_t ns = running_ns(&schedule->lanes[i]);
        busiest = ns > most ? i : busiest;
        most = MAX(most, ns);
    }
    return busiest;
}

/* Returns the time to walk back from. Without frames that is the run's end, even if only a part of it is selected. */
static int64_t choose_end(struct path *path, const struct selection *selection)
{
    const struct profile *profile = selection->profile;
    uint32_t selected = 0, only = 0;
    for (uint32_t i = 0; i < profile->threads.count; i++) {
        selected += selection->threads[i];
        only = selection->threads[i] && (selected == 1 || profile->threads.items[i].tid == thread_pid(profile, i))
                   ? i
                   : only;
    }
    bool is_narrowed = selected < profile->threads.count;
    if (selection->frames.count && (selected > 1 || !is_narrowed)) {
        path->last_thread = (*array_last(&selection->frames))->thread;
        path->to_ns = selection->is_whole_run ? (*array_last(&selection->frames))->end_ns : path->to_ns;
        return path->to_ns;
    }
    const struct frame *frame = profile->frames.count ? array_last(&profile->frames) : NULL;
    path->last_thread = is_narrowed ? only : frame ? frame->thread : last_thread_of_run(path->schedule);
    int64_t end_ns = path->schedule->lanes[path->last_thread].end_ns;
    path->to_ns = MAX(path->from_ns, MIN(path->to_ns, end_ns));
    return is_narrowed || frame ? path->to_ns : end_ns;
}

void path_init(struct path *path, const struct schedule *schedule, const struct selection *selection)
{
    *path = (struct path){schedule, selection->from_ns, selection->to_ns,
                          .held_up_ns = NEW_ARRAY(int64_t, schedule->objects.count)};
    struct walker walker = {path, schedule, .now_ns = choose_end(path, selection),
                            .counted_from_ns = NEW_ARRAY(int64_t, schedule->objects.count)};
    for (size_t i = 0; i < schedule->objects.count; i++)
        walker.counted_from_ns[i] = INT64_MAX;
    for (walker.thread = path->last_thread; walker.now_ns > path->from_ns;)
        walk_once(&walker);
    free(walker.counted_from_ns);
    for (size_t i = 0; i < path->steps.count / 2; i++) {
        struct step earlier = path->steps.items[path->steps.count - 1 - i];
        path->steps.items[path->steps.count - 1 - i] = path->steps.items[i];
        path->steps.items[i] = earlier;
    }
}

void path_finish(struct path *path)
{
    array_finish(&path->steps);
    free(path->held_up_ns);
}

const struct step *path_step_of(const struct path *path, const struct sample *sample)
{
    size_t started = array_count_up_to(&path->steps, start_ns, sample->time_ns);
    const struct step *step = started ? &path->steps.items[started - 1] : NULL;
    return step && step->thread == sample->thread && sample->time_ns < step->end_ns ? step : NULL;
}

void path_describe_threads(const struct path *path, cJSON *answer)
{
    static const char *const keys[ACTIVITY_COUNT] = {"running_pct", "ready_pct", "waiting_pct"};
    const struct profile *profile = path->schedule->profile;
    size_t gpu = profile->threads.count;
    double *sums = NEW_ARRAY(double, gpu + 1), *parts = NEW_ARRAY(double, (gpu + 1) * ACTIVITY_COUNT);
    double length = (double)(path->to_ns - path->from_ns);
    array_for_each(step, &path->steps) {
        size_t row = step->thread == GPU_THREAD ? gpu : step->thread;
        sums[row] += (double)(step->end_ns - step->start_ns);
        parts[row * ACTIVITY_COUNT + step->activity] += (double)(step->end_ns - step->start_ns);
    }
    ranking rows = rank_rows(sums, gpu + 1);
    cJSON *list = cJSON_AddArrayToObject(answer, "critical_path");
    array_for_each(row, &rows) {
        cJSON *item = json_add_item(list);
        if (*row == gpu)
            json_add_text(item, "thread", "GPU");
        else
            describe_thread(profile, *row, item);
        json_add_share(item, "pct", sums[*row], length);
        json_add_time(item, "ms", (int64_t)sums[*row]);
        for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
            json_add_share(item, keys[activity], parts[*row * ACTIVITY_COUNT + activity], length);
    }
    array_finish(&rows);
    free(sums);
    free(parts);
}
