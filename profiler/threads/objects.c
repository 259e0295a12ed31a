/* Reports the objects that threads waited for. */
#include "profiler/threads/parts.h"

#include <inttypes.h>

#include "common/base/bytes.h"
#include "common/base/clock.h"
#include "common/base/hash.h"
#include "profiler/report/parts.h"

enum { DEEPEST_STACK = 32, MOST_GAINS = 32, MOST_ADVICE = 3 };
#define LEAST_GAIN 0.02

cJSON *describe_stack(const struct profile *profile, uint32_t node)
{
    cJSON *stack = cJSON_CreateArray();
    bool is_inside = true; /* still in glspy's frames, of which only the GL function that the program called is shown */
    for (int depth = 0; node && depth < DEEPEST_STACK; node = profile->nodes.items[node].parent) {
        uint32_t location = profile->nodes.items[node].location, module = profile->locations.items[location].module;
        uint32_t caller =
            profile->locations.items[profile->nodes.items[profile->nodes.items[node].parent].location].module;
        is_inside &= profile->modules.items[module].kind == CODE_GLSPY;
        if (module_is_runtime(profile, module) || (is_inside && caller == module))
            continue;
        for (const struct site *site = (is_inside ? outermost_site : innermost_site)(profile, location);
             site <= outermost_site(profile, location); site++, depth++)
            describe_site(profile, site, json_add_item(stack));
    }
    return stack;
}

/* Returns the innermost named function of the program, or else the innermost library other than ours and libc. */
static const char *calling_code(const struct profile *profile, uint32_t node)
{
    const char *library = NULL;
    for (; node; node = profile->nodes.items[node].parent) {
        uint32_t function = innermost_site(profile, profile->nodes.items[node].location)->function;
        const char *module = module_name(profile, profile->functions.items[function].module);
        if (function_kind(profile, function) == CODE_USER && !profile->functions.items[function].is_unnamed &&
            strcmp(function_name(profile, function), "_start") != 0)
            return function_name(profile, function);
        if (!library && module[0] && function_kind(profile, function) != CODE_GLSPY &&
            strncmp(module, "libc.", strlen("libc.")) != 0)
            library = module;
    }
    return library;
}

char *object_label(const struct schedule *schedule, uint32_t row)
{
    static const char *const words[WAIT_KIND_COUNT] = {[WAIT_RWLOCK] = "read-write lock",
                                                       [WAIT_CHILD] = "child process",
                                                       [WAIT_IO] = "I/O",
                                                       [WAIT_SOCKET] = "a socket",
                                                       [WAIT_GPU] = "the GPU"};
    const struct wait_object *object = &schedule->objects.items[row];
    const char *kind = words[object->kind] ?: wait_kind_names[object->kind];
    const char *function = calling_code(schedule->profile, object->node);
    if (object->name)
        return text_format("%s %s", kind, text_of(schedule->profile, object->name));
    if (object->address)
        return text_format("%s 0x%" PRIx64 "%s%.60s", kind, object->address, function ? " in " : "", function ?: "");
    return text_format("%s%s%.60s", kind, function ? " in " : "", function ?: "");
}

struct tally {
    uint64_t count;
    int64_t ns;
    const struct wait *last, *typical; /* `typical` has the pair of stacks with the most waiting time */
    int64_t typical_ns;
};

static struct tally *tally_objects(const struct path *path)
{
    const struct schedule *schedule = path->schedule;
    struct tally *tallies = NEW_ARRAY(struct tally, schedule->objects.count);
    struct map by_stacks = {0};
    for (const struct lane *lane = schedule->lanes; lane < schedule->lanes + schedule->profile->threads.count; lane++) {
        array_for_each(span, &lane->spans) {
            int64_t ns = overlap_ns(span->start_ns, span->end_ns, path->from_ns, path->to_ns);
            if (span->activity != ACTIVITY_WAITING || ns == 0)
                continue;
            const struct wait *wait = &schedule->waits.items[span->wait];
            struct tally *tally = &tallies[wait->object];
            uint64_t key = hash_pair(hash_pair(wait->object, wait->node), wait->waker_node);
            int64_t *with_stacks = map_get(&by_stacks, key);
            if (!with_stacks)
                map_put(&by_stacks, key, with_stacks = NEW(int64_t));
            tally->count += tally->last != wait;
            tally->last = wait;
            tally->ns += ns;
            if ((*with_stacks += ns) > tally->typical_ns) {
                tally->typical_ns = *with_stacks;
                tally->typical = wait;
            }
        }
    }
    map_finish(&by_stacks, free);
    array_for_each(wait, &schedule->waits) /* also cover waits in which the thread never left its core */
        if (!tallies[wait->object].typical && path->held_up_ns[wait->object])
            tallies[wait->object].typical = wait;
    return tallies;
}

static void add_party(const struct profile *profile, cJSON *item, const char *key, uint32_t thread, uint32_t node)
{
    cJSON *party = cJSON_AddObjectToObject(item, key);
    describe_thread(profile, thread, party);
    cJSON_AddItemToObject(party, "stack", describe_stack(profile, node));
}

static void describe_object(const struct path *path, uint32_t row, const struct tally *tally, cJSON *item)
{
    const struct schedule *schedule = path->schedule;
    char *label = object_label(schedule, row);
    json_add_text(item, "name", label);
    json_add_text(item, "kind", wait_kind_names[schedule->objects.items[row].kind]);
    json_add_count(item, "waits", tally->count);
    json_add_time(item, "wait_ms", tally->ns);
    json_add_time(item, "path_ms", path->held_up_ns[row]);
    json_add_share(item, "path_pct", (double)path->held_up_ns[row], (double)(path->to_ns - path->from_ns));
    add_party(schedule->profile, item, "waiter", tally->typical->thread, tally->typical->node);
    if (tally->typical->waker != NO_THREAD)
        add_party(schedule->profile, item, "holder", tally->typical->waker, tally->typical->waker_node);
    free(label);
}

/* Waiting for a thread or child to end is not worth advice: it only shows that the work was done elsewhere. */
static bool is_ending(enum wait_kind kind)
{
    return kind == WAIT_JOIN || kind == WAIT_CHILD;
}

/* An object off the path gains 0. Each other costs a pass over all waits, so after MOST_GAINS they get -1 (unknown). */
static double *find_gains(const struct path *path, const double *on_path)
{
    size_t count = path->schedule->objects.count;
    struct dependencies *dependencies = dependencies_create(path);
    double *gains = NEW_ARRAY(double, count);
    ranking rows = rank_rows(on_path, count);
    for (size_t i = 0; i < count; i++)
        gains[i] = path->held_up_ns[i] ? -1 : 0;
    for (size_t i = 0; i < rows.count && i < MOST_GAINS; i++)
        gains[rows.items[i]] = (double)dependencies_gain_ns(dependencies, rows.items[i]);
    array_finish(&rows);
    dependencies_destroy(dependencies);
    return gains;
}

static void advise(const struct path *path, uint32_t row, const struct wait *typical, double gain_ns, cJSON *item)
{
    enum wait_kind kind = typical->kind;
    char *name = object_label(path->schedule, row);
    struct bytes text = {0};
    bytes_printf(&text, "%s %s", kind == WAIT_SLEEP ? "Without the" : "If nobody had to wait for",
                 kind == WAIT_UNATTRIBUTED ? "the causes that glspy cannot see" : name);
    if (typical->waker != NO_THREAD)
        bytes_printf(&text, ", which thread %s %s", thread_name(path->schedule->profile, typical->waker),
                     kind <= WAIT_RWLOCK   ? "holds"
                     : kind == WAIT_SOCKET ? "sends the requests on"
                                           : "ends");
    else if (kind < WAIT_SLEEP && typical->result == RESULT_GAVE_UP)
        bytes_printf(&text, ", which mostly times out, as when a program limits its frame rate");
    bytes_printf(&text, ", this would end at most %.1f ms sooner (%.0f%%).", gain_ns / NS_PER_MS,
                 100 * gain_ns / (double)(path->to_ns - path->from_ns));
    json_add_text(item, "object", name);
    json_add_time(item, "gain_ms", (int64_t)gain_ns);
    json_add_text(item, "text", bytes_text(&text));
    bytes_finish(&text);
    free(name);
}

void add_objects(const struct path *path, size_t most, bool by_waiting, cJSON *answer)
{
    size_t count = path->schedule->objects.count;
    struct tally *tallies = tally_objects(path);
    double *keys = NEW_ARRAY(double, count), length = (double)(path->to_ns - path->from_ns);
    for (size_t i = 0; i < count; i++)
        keys[i] = is_ending(path->schedule->objects.items[i].kind) ? 0 : (double)path->held_up_ns[i];
    double *gains = find_gains(path, keys);
    for (size_t i = 0; i < count; i++) {
        double waited = (double)tallies[i].ns;
        keys[i] = by_waiting ? waited : keys[i] + waited / (waited + length + 1);
    }
    ranking rows = rank_rows(keys, count), by_gain = rank_rows(gains, count);
    cJSON *list = cJSON_AddArrayToObject(answer, "objects"), *advice = cJSON_AddArrayToObject(answer, "advice");
    json_add_count(answer, "object_count", rows.count);
    for (size_t i = 0; i < rows.count && i < most; i++) {
        uint32_t row = rows.items[i];
        cJSON *item = json_add_item(list);
        describe_object(path, row, &tallies[row], item);
        json_add_time(item, "gain_ms", (int64_t)gains[row]);
        if (gains[row] >= 0)
            json_add_share(item, "gain_pct", gains[row], length);
    }
    for (size_t i = 0; i < by_gain.count && i < MOST_ADVICE && gains[by_gain.items[i]] >= LEAST_GAIN * length; i++)
        advise(path, by_gain.items[i], tallies[by_gain.items[i]].typical, gains[by_gain.items[i]],
               json_add_item(advice));
    array_finish(&rows);
    array_finish(&by_gain);
    free(gains);
    free(keys);
    free(tallies);
}
