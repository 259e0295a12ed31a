/* `timeline`: the lanes of a window of time, in no more detail than its columns can show.
 *
 * Its lists are flat, and their times are seconds:
 *   lanes[].spans   start, end, code: 0 running, 1 ready, or else 2 plus the place in `labels` of what it waits for
 *   path            start, end, lane, which is -1 if that is not shown
 *   wakes           time, the waker's lane, time, the waiter's lane
 *   frame_ends      time, number */
#include "profiler/threads/parts.h"

#include "common/base/clock.h"
#include "profiler/report/parts.h"

enum { USUAL_COLUMNS = 1000, MOST_COLUMNS = 8192, MOST_LANES = 200, COLUMNS_PER_MARK = 8, NOTHING = -2 };

struct view {
    const struct schedule *schedule;
    int64_t from_ns, to_ns, column_ns;
    ranking threads;
    int *lane_of; /* by thread, or -1 */
    struct map label_of;
    cJSON *labels;
};

/* Merges spans that are narrower than a column into one, with the code that has the majority of their time. */
struct reducer {
    const struct view *view;
    cJSON *out;
    int64_t start_ns, end_ns, lead_ns; /* the merged span so far, and by how much its code leads the others */
    int code;
    cJSON *last_end;
    int last_code;
    int64_t last_end_ns;
};

static cJSON *put(cJSON *list, double number)
{
    cJSON *item = cJSON_CreateNumber(number);
    cJSON_AddItemToArray(list, item);
    return item;
}

static cJSON *put_time(cJSON *list, int64_t time_ns)
{
    return put(list, (double)time_ns / NS_PER_SECOND);
}

static void flush(struct reducer *reducer)
{
    if (reducer->end_ns == reducer->start_ns)
        return;
    if (reducer->last_end && reducer->last_code == reducer->code && reducer->last_end_ns == reducer->start_ns) {
        cJSON_SetNumberValue(reducer->last_end, (double)reducer->end_ns / NS_PER_SECOND);
    } else if (reducer->code != NOTHING) {
        put_time(reducer->out, reducer->start_ns);
        reducer->last_end = put_time(reducer->out, reducer->end_ns);
        put(reducer->out, reducer->last_code = reducer->code);
    }
    reducer->last_end_ns = reducer->code == NOTHING ? -1 : reducer->end_ns;
    reducer->start_ns = reducer->end_ns;
    reducer->lead_ns = 0;
}

static void reduce(struct reducer *reducer, int64_t start_ns, int64_t end_ns, int code)
{
    int64_t length_ns = end_ns - start_ns;
    if (length_ns >= reducer->view->column_ns || start_ns != reducer->end_ns) {
        flush(reducer);
        reducer->start_ns = start_ns;
    }
    reducer->end_ns = end_ns;
    reducer->lead_ns += code == reducer->code ? length_ns : -length_ns;
    if (reducer->lead_ns < 0) {
        reducer->code = code;
        reducer->lead_ns = -reducer->lead_ns;
    }
    if (end_ns - reducer->start_ns >= reducer->view->column_ns)
        flush(reducer);
}

static int code_of(struct view *view, const struct span *span)
{
    if (span->activity != ACTIVITY_WAITING)
        return span->activity;
    uint32_t object = view->schedule->waits.items[span->wait].object, place;
    if (!map_get_index(&view->label_of, object, &place)) {
        char *label = object_label(view->schedule, object);
        cJSON *item = json_add_item(view->labels);
        json_add_text(item, "name", label);
        json_add_text(item, "kind", wait_kind_names[view->schedule->objects.items[object].kind]);
        place = map_put_index(&view->label_of, object, view->label_of.count);
        free(label);
    }
    return ACTIVITY_WAITING + (int)place;
}

static void add_lane(struct view *view, uint32_t thread, cJSON *item, cJSON *wakes)
{
    const struct lane *lane = &view->schedule->lanes[thread];
    struct reducer reducer = {.view = view, .out = cJSON_AddArrayToObject(item, "spans")};
    size_t first = lane_spans_before(lane, view->from_ns), end = lane_spans_before(lane, view->to_ns);
    int64_t next_mark_ns = view->from_ns;
    describe_thread(view->schedule->profile, thread, item);
    for (size_t i = first ? first - 1 : 0; i < end; i++) {
        const struct span *span = &lane->spans.items[i];
        const struct wait *wait = span->activity == ACTIVITY_WAITING ? &view->schedule->waits.items[span->wait] : NULL;
        reduce(&reducer, span->start_ns, span->end_ns, code_of(view, span));
        /* Add a wake-up arrow only for a wait that is wide enough to see. */
        if (!wait || wait->waker == NO_THREAD || view->lane_of[wait->waker] < 0 || wait->is_open ||
            span->end_ns != wait->woken_ns || span->end_ns < next_mark_ns ||
            span->end_ns - span->start_ns < 2 * view->column_ns)
            continue;
        next_mark_ns = span->end_ns + COLUMNS_PER_MARK * view->column_ns;
        put_time(wakes, span->end_ns);
        put(wakes, view->lane_of[wait->waker]);
        put_time(wakes,
                 i + 1 < lane->spans.count && span[1].activity == ACTIVITY_READY ? span[1].end_ns : span->end_ns);
        put(wakes, view->lane_of[thread]);
    }
    flush(&reducer);
}

static void add_gpu_lane(const struct view *view, cJSON *item)
{
    __auto_type batches = &view->schedule->batches;
    struct reducer reducer = {.view = view, .out = cJSON_AddArrayToObject(item, "spans")};
    json_add_text(item, "thread", "GPU");
    for (size_t i = array_count_up_to(batches, end_ns, view->from_ns);
         i < batches->count && batches->items[i].start_ns < view->to_ns; i++) {
        if (i)
            reduce(&reducer, batches->items[i - 1].end_ns, batches->items[i].start_ns, NOTHING);
        reduce(&reducer, batches->items[i].start_ns, batches->items[i].end_ns, ACTIVITY_RUNNING);
    }
    flush(&reducer);
}

static void add_path(const struct view *view, const struct path *path, cJSON *list)
{
    struct reducer reducer = {.view = view, .out = list};
    for (size_t i = array_count_up_to(&path->steps, end_ns, view->from_ns);
         i < path->steps.count && path->steps.items[i].start_ns < view->to_ns; i++) {
        const struct step *step = &path->steps.items[i];
        reduce(&reducer, step->start_ns, step->end_ns,
               step->thread == GPU_THREAD ? (int)view->threads.count : view->lane_of[step->thread]);
    }
    flush(&reducer);
}

static int by_row(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Chooses the longest-lived threads, in the order in which they started, so that every window has the same lanes. */
static void choose_lanes(struct view *view, cJSON *answer)
{
    size_t count = view->schedule->profile->threads.count;
    double *lives = NEW_ARRAY(double, count);
    view->lane_of = NEW_ARRAY(int, count);
    for (size_t i = 0; i < count; i++) {
        lives[i] = (double)(view->schedule->lanes[i].end_ns - view->schedule->lanes[i].start_ns);
        view->lane_of[i] = -1;
    }
    view->threads = rank_rows(lives, count);
    json_add_count(answer, "hidden_lanes", view->threads.count - MIN(view->threads.count, MOST_LANES));
    view->threads.count = MIN(view->threads.count, MOST_LANES);
    array_sort(&view->threads, by_row);
    for (size_t i = 0; i < view->threads.count; i++)
        view->lane_of[view->threads.items[i]] = (int)i;
    free(lives);
}

static void add_frame_ends(const struct view *view, const struct selection *whole, cJSON *list)
{
    int64_t next_mark_ns = view->from_ns;
    array_for_each(frame, &whole->frames) {
        if ((*frame)->end_ns < next_mark_ns || frame_start_ns(*frame) > view->to_ns)
            continue;
        next_mark_ns = (*frame)->end_ns + COLUMNS_PER_MARK * view->column_ns;
        put_time(list, (*frame)->end_ns);
        put(list, (double)(*frame)->number);
    }
}

static void add_view(struct view *view, const struct selection *chosen, const struct selection *whole, cJSON *answer)
{
    cJSON *lanes = cJSON_AddArrayToObject(answer, "lanes"), *wakes = cJSON_AddArrayToObject(answer, "wakes");
    struct path path;
    view->labels = cJSON_AddArrayToObject(answer, "labels");
    choose_lanes(view, answer);
    array_for_each(thread, &view->threads)
        add_lane(view, *thread, json_add_item(lanes), wakes);
    if (view->schedule->batches.count || whole->frames.count)
        add_gpu_lane(view, json_add_item(lanes));
    path_init(&path, view->schedule, chosen);
    add_path(view, &path, cJSON_AddArrayToObject(answer, "path"));
    path_finish(&path);
    add_frame_ends(view, whole, cJSON_AddArrayToObject(answer, "frame_ends"));
    array_finish(&view->threads);
    map_finish(&view->label_of, NULL);
    free(view->lane_of);
}

static bool ask_timeline(struct open_profile *opened, const struct options *options, cJSON *answer, struct error *error)
{
    struct selection chosen = {0}, whole = {0};
    uint64_t columns = USUAL_COLUMNS;
    double length_s = (double)opened->profile->run.length_ns / NS_PER_SECOND, from_s = 0, to_s = length_s;
    struct view view = {.schedule = open_profile_schedule(opened, error)};
    bool ready = view.schedule && options_count(options, "columns", &columns, error) &&
                 options_amount(options, "from", "s", &from_s, error) &&
                 options_amount(options, "to", "s", &to_s, error) &&
                 selection_init(&chosen, opened->profile, options, error) &&
                 selection_init(&whole, opened->profile, NULL, error);
    if (ready) {
        view.from_ns = (int64_t)(MIN(from_s, length_s) * NS_PER_SECOND);
        view.to_ns = (int64_t)(MIN(to_s, length_s) * NS_PER_SECOND);
        view.column_ns = MAX(1, (view.to_ns - view.from_ns) / (int64_t)MAX(1, MIN(columns, MOST_COLUMNS)));
        add_view(&view, &chosen, &whole, answer);
    }
    selection_finish(&chosen);
    selection_finish(&whole);
    return ready;
}

const struct question timeline_question = {
    .name = "timeline",
    .ask_profile = ask_timeline,
    .cost = QUESTION_NO_REPLAY,
    .options = {{.name = "from", .value = "S"},
                {.name = "to", .value = "S"},
                {.name = "columns", .value = "N"},
                {.name = "time", .value = "A-B"},
                {.name = "frame", .value = "N|N-M"},
                {.name = "thread", .value = "NAME|TID"}},
};
