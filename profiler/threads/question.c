/* `threads`: the critical path, concurrency and waits. */
#include "profiler/threads/parts.h"

#include "common/base/hash.h"
#include "common/options/settings.h"
#include "profiler/report/parts.h"

enum { USUAL_TOP = 20 };
#define NOTABLE_SHARE 0.1

const struct schedule *open_profile_schedule(struct open_profile *opened, struct error *error)
{
    if (!opened->profile->run.has_waits)
        error_set(error, "this profile holds no waits; record it with `glspy profile --threads`");
    else if (!opened->schedule)
        opened->schedule = schedule_create(opened->profile);
    return opened->schedule;
}

static void add_lines(const struct selection *selection, const struct weights *weights, size_t most, cJSON *list)
{
    const struct profile *profile = selection->profile;
    double *samples = NEW_ARRAY(double, profile->sites.count);
    struct map firsts = {0};
    for (uint32_t node = 1; node < profile->nodes.count; node++) {
        const struct site *site = weights->of_node[node] ? selection_leaf_site(selection, node) : NULL;
        if (!site || !site->line)
            continue;
        uint64_t key = hash_pair(hash_pair(site->function, site->source), site->line);
        uint32_t row;
        if (!map_get_index(&firsts, key, &row))
            row = map_put_index(&firsts, key, site - profile->sites.items);
        samples[row] += (double)weights->of_node[node];
    }
    ranking rows = rank_rows(samples, profile->sites.count);
    for (size_t i = 0; i < rows.count && i < most; i++) {
        cJSON *item = json_add_item(list);
        describe_site(profile, &profile->sites.items[rows.items[i]], item);
        json_add_share(item, "self_pct", samples[rows.items[i]], (double)weights->sum);
        json_add_time(item, "self_ms", samples_ns(profile, (uint64_t)samples[rows.items[i]]));
    }
    array_finish(&rows);
    map_finish(&firsts, NULL);
    free(samples);
}

static void add_code(const struct path *path, const struct selection *selection, size_t most, cJSON *answer)
{
    struct weights weights;
    weights_init(&weights, selection->profile);
    array_for_each(sample, &selection->profile->samples)
        if (path_step_of(path, sample))
            weights_add(&weights, selection, sample);
    json_add_count(answer, "samples", weights.sum);
    add_heaviest(selection, &weights, most, cJSON_AddArrayToObject(answer, "functions"));
    add_lines(selection, &weights, most, cJSON_AddArrayToObject(answer, "lines"));
    weights_finish(&weights);
}

static void add_caveats(const struct path *path, cJSON *answer)
{
    const struct schedule *schedule = path->schedule;
    double unattributed = 0, length = (double)(path->to_ns - path->from_ns);
    array_for_each(step, &path->steps) {
        const struct wait *wait = step->wait == NO_WAIT ? NULL : &schedule->waits.items[step->wait];
        if (step->activity == ACTIVITY_WAITING &&
            (!wait || wait->kind == WAIT_UNATTRIBUTED ||
             (wait->kind <= WAIT_CHILD && wait->result == RESULT_WOKEN && !wait->is_open)))
            unattributed += (double)(step->end_ns - step->start_ns);
    }
    json_add_share(answer, "unattributed_pct", unattributed, length);
    cJSON_AddBoolToObject(answer, "has_switches", schedule->profile->run.has_switches);
    if (unattributed > NOTABLE_SHARE * length)
        json_add_line(answer, "warnings",
                      "%.0f%% of the path is unattributed: waits whose cause glspy cannot see, as in OpenMP, "
                      "libc's own locks or page faults. The path may really go through another thread there",
                      100 * unattributed / length);
    if (!schedule->profile->run.has_switches)
        json_add_line(answer, "warnings",
                      "without perf events, running and ready times are approximate, and waiting for a core "
                      "mostly shows as unattributed");
}

static bool ask_threads(struct open_profile *opened, const struct options *options, cJSON *answer, struct error *error)
{
    static const char *const orders[] = {"path", "waiting"};
    const char *order = options_get(options, "sort");
    const struct schedule *schedule = open_profile_schedule(opened, error);
    struct selection selection = {0};
    uint64_t most = USUAL_TOP;
    int by_waiting = 0;
    bool ready = schedule && selection_init(&selection, opened->profile, options, error) &&
                 options_count(options, "top", &most, error) &&
                 (!order || parse_choice(order, "order", orders, LENGTH(orders), &by_waiting, error) ||
                  option_blame("sort", error));
    if (ready) {
        struct path path;
        path_init(&path, schedule, &selection);
        selection.to_ns = path.to_ns;
        selection_describe(&selection, answer);
        describe_thread(opened->profile, path.last_thread, cJSON_AddObjectToObject(answer, "ends_on"));
        add_deadlocks(schedule, answer);
        path_describe_threads(&path, answer);
        add_caveats(&path, answer);
        add_code(&path, &selection, most, answer);
        add_concurrency(&path, &selection, answer);
        add_objects(&path, most, by_waiting, answer);
        path_finish(&path);
    }
    selection_finish(&selection);
    return ready;
}

const struct question threads_question = {
    .name = "threads",
    .summary = "Show a profile's critical path, concurrency and waits",
    .ask_profile = ask_threads,
    .cost = QUESTION_NO_REPLAY,
    .options =
        {
            {"top", 0, "N", "list this many functions and waits (the default: 8, or 20 in JSON)"},
            {"sort", 0, "path|waiting",
             "list waits by their time on the critical path, or by all the time spent in them"},
            {"time", 0, "A-B", "only these seconds of the run"},
            {"frame", 0, "N|N-M", "only these frames"},
            {"process", 0, "NAME|PID", "follow the critical path back from this process"},
            {"thread", 0, "NAME|TID", "follow the critical path back from this thread"},
            HIDING_OPTIONS,
        },
};
