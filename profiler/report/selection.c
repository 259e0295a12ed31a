#include "profiler/report/selection.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/options/settings.h"

enum { NAMES_OFFERED = 8 };

/* How well a thread, process or library matches what the user typed. */
enum match { MATCH_NONE, MATCH_LOOSE, MATCH_EXACT };

struct chooser {
    const char *option;
    size_t count;
    const char *(*name)(const struct profile *profile, uint32_t row);
    enum match (*match)(const struct profile *profile, uint32_t row, const char *word);
};

static enum match match_name(const char *name, uint32_t id, const char *word)
{
    char number[16];
    snprintf(number, sizeof number, "%u", id);
    if (strcmp(word, name) == 0 || strcmp(word, number) == 0)
        return MATCH_EXACT;
    /* The kernel keeps only the start of a long name. */
    return strncasecmp(word, name, TRACE_NAME_SIZE - 1) == 0 ? MATCH_LOOSE : MATCH_NONE;
}

static enum match match_thread(const struct profile *profile, uint32_t row, const char *word)
{
    return match_name(thread_name(profile, row), profile->threads.items[row].tid, word);
}

static const char *process_name(const struct profile *profile, uint32_t row)
{
    return text_of(profile, profile->processes.items[row].name);
}

static enum match match_process(const struct profile *profile, uint32_t row, const char *word)
{
    return match_name(process_name(profile, row), profile->processes.items[row].pid, word);
}

/* "libc" and "libc.so" both mean libc.so.6. */
static enum match match_library(const struct profile *profile, uint32_t row, const char *word)
{
    const char *name = module_name(profile, row);
    if (strcmp(word, name) == 0 || strcmp(word, text_of(profile, profile->modules.items[row].path)) == 0)
        return MATCH_EXACT;
    return strncasecmp(word, name, strlen(word)) == 0 && strchr(".-_", name[strlen(word)]) ? MATCH_LOOSE : MATCH_NONE;
}

static bool refuse_word(const struct profile *profile, const struct chooser *chooser, const char *word,
                        struct error *error)
{
    struct bytes names = {0};
    for (uint32_t row = 0, offered = 0; row < chooser->count && offered <= NAMES_OFFERED; row++) {
        const char *name = chooser->name(profile, row);
        if (name[0] && !strstr(bytes_text(&names), name))
            bytes_printf(&names, "%s%s", offered ? ", " : "", offered == NAMES_OFFERED ? "..." : name), offered++;
    }
    error_set(error, "--%s: the profile has none called '%s'; it has %s", chooser->option, word, bytes_text(&names));
    bytes_finish(&names);
    return false;
}

/* `*chosen` stays NULL if the option is not given. */
static bool choose(const struct profile *profile, const struct options *options, struct chooser chooser, bool **chosen,
                   struct error *error)
{
    const char *given;
    bool found = true;
    for (int i = 0; found && (given = options_nth(options, chooser.option, i)); i++) {
        char *copy = text_copy(given), *word = text_trim(copy);
        enum match best = MATCH_NONE;
        *chosen = *chosen ?: NEW_ARRAY(bool, chooser.count);
        for (uint32_t row = 0; row < chooser.count && word[0]; row++)
            best = MAX(best, chooser.match(profile, row, word));
        for (uint32_t row = 0; row < chooser.count && best; row++)
            (*chosen)[row] |= chooser.match(profile, row, word) == best;
        found = best || refuse_word(profile, &chooser, word, error);
        free(copy);
    }
    return found;
}

static void find_frames(struct selection *selection, const bool *processes)
{
    const struct profile *profile = selection->profile;
    size_t *counts = NEW_ARRAY(size_t, profile->processes.count);
    uint32_t most = 0;
    array_for_each(frame, &profile->frames) {
        uint32_t process = profile->threads.items[frame->thread].process;
        if ((!processes || processes[process]) && ++counts[process] > counts[most])
            most = process;
    }
    array_for_each(frame, &profile->frames)
        if (counts[most] && profile->threads.items[frame->thread].process == most)
            *array_add(&selection->frames) = frame;
    free(counts);
}

static bool choose_threads(struct selection *selection, const struct options *options, struct error *error)
{
    const struct profile *profile = selection->profile;
    bool *processes = NULL, *threads = NULL;
    bool chosen =
        choose(profile, options, (struct chooser){"process", profile->processes.count, process_name, match_process},
               &processes, error) &&
        choose(profile, options, (struct chooser){"thread", profile->threads.count, thread_name, match_thread},
               &threads, error);
    selection->threads = NEW_ARRAY(bool, profile->threads.count);
    for (size_t i = 0; i < profile->threads.count; i++)
        selection->threads[i] =
            (!threads || threads[i]) && (!processes || processes[profile->threads.items[i].process]);
    find_frames(selection, processes);
    free(processes);
    free(threads);
    return chosen;
}

static bool choose_seconds(struct selection *selection, const char *text, struct error *error)
{
    char *from = text_copy(text), *to = strchr(from, '-');
    double length_s = (double)selection->to_ns / NS_PER_SECOND, from_s = 0, to_s = length_s;
    if (to)
        *to++ = '\0';
    bool is_span = to && (!text_trim(from)[0] || parse_amount(from, "s", &from_s, error)) &&
                   (!text_trim(to)[0] || parse_amount(to, "s", &to_s, error));
    free(from);
    if (!is_span)
        return fail(error, "--time: '%s' is no span of seconds; write one such as 1.5-3, or 2- for the rest", text);
    if (from_s >= length_s || from_s >= to_s)
        return fail(error, "--time: '%s' is empty; the run lasts from 0 to %.3f s", text, length_s);
    selection->from_ns = llround(from_s * NS_PER_SECOND);
    selection->to_ns = llround(fmin(to_s, length_s) * NS_PER_SECOND);
    return true;
}

static bool choose_frames(struct selection *selection, const char *text, struct error *error)
{
    struct range range;
    if (!parse_range(text, "frames", &range, error))
        return option_blame("frame", error);
    if (!selection->frames.count)
        return fail(error,
                    "--frame: this profile has no frames; they come from OpenGL ES programs that run under glspy");
    selection->from_ns = INT64_MAX;
    selection->to_ns = INT64_MIN;
    array_for_each(frame, &selection->frames) {
        if ((*frame)->number >= range.first && (*frame)->number <= range.last) {
            selection->from_ns = MIN(selection->from_ns, frame_start_ns(*frame));
            selection->to_ns = MAX(selection->to_ns, (*frame)->end_ns);
        }
    }
    return selection->from_ns < selection->to_ns ||
           fail(error, "--frame: the profile has frames %" PRIu64 " to %" PRIu64 ", and so not %s",
                selection->frames.items[0]->number, (*array_last(&selection->frames))->number, text);
}

static bool choose_span(struct selection *selection, const struct options *options, struct error *error)
{
    const char *seconds = options_get(options, "time"), *frames = options_get(options, "frame");
    selection->is_whole_run = !seconds && !frames;
    if (seconds && frames)
        return fail(error, "--time and --frame both choose a span; give one");
    if (!selection->is_whole_run && selection->profile->run.method == METHOD_GMON)
        return fail(error, "a gmon.out does not say when its samples were taken; leave out --time and --frame");
    if ((seconds && !choose_seconds(selection, seconds, error)) || (frames && !choose_frames(selection, frames, error)))
        return false;
    size_t kept = 0;
    array_for_each(frame, &selection->frames)
        if (frame_start_ns(*frame) >= selection->from_ns && (*frame)->end_ns <= selection->to_ns)
            selection->frames.items[kept++] = *frame;
    selection->frames.count = kept;
    return true;
}

/* Whether the function is glspy's own overhead: counting calls, or the shim's test of the driver's GPU timers. */
static bool is_own_cost(const struct profile *profile, uint32_t function)
{
    static const char *const names[] = {"mcount",         "mcount_internal", "fentry__",
                                        "profil_counter", "profil_count",    "gpu_method_test"};
    const char *name = function_name(profile, function);
    for (size_t i = 0; i < LENGTH(names); i++)
        if (strcmp(name + strspn(name, "_"), names[i]) == 0)
            return true;
    return strcmp(module_name(profile, profile->functions.items[function].module), "libglspy-counts.so") == 0;
}

/* The timer and threads libraries only pass the program's calls on to libc, so their callees are not overhead. */
static void find_overhead(struct selection *selection)
{
    const struct profile *profile = selection->profile;
    bool *is_own = NEW_ARRAY(bool, profile->functions.count), *in_own = NEW_ARRAY(bool, profile->nodes.count);
    selection->is_overhead = NEW_ARRAY(bool, profile->nodes.count);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        is_own[i] = is_own_cost(profile, i);
    for (size_t i = 1; i < profile->nodes.count; i++) {
        const struct node *node = &profile->nodes.items[i];
        in_own[i] = in_own[node->parent] || is_own[outermost_site(profile, node->location)->function];
        selection->is_overhead[i] = in_own[i] ||
                                    module_is_runtime(profile, profile->locations.items[node->location].module) ||
                                    (node->location == LOCATION_KERNEL && selection->is_overhead[node->parent]);
    }
    free(is_own);
    free(in_own);
}

static void choose_hidden(struct selection *selection, const struct options *options)
{
    const struct profile *profile = selection->profile;
    bool hides_driver = options_get(options, "hide-driver"), hides_missing = options_get(options, "hide-missing");
    bool hides[CODE_KIND_COUNT] = {
        [CODE_SYSTEM] = options_get(options, "hide-system"), [CODE_DRIVER] = hides_driver, [CODE_GLSPY] = hides_driver};
    selection->hidden = NEW_ARRAY(bool, profile->functions.count);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        selection->hidden[i] = hides[function_kind(profile, i)] ||
                               (hides_missing && profile->functions.items[i].is_unnamed) ||
                               module_is_runtime(profile, profile->functions.items[i].module);
}

bool selection_init(struct selection *selection, const struct profile *profile, const struct options *options,
                    struct error *error)
{
    static const struct option_spec no_specs[1];
    static const struct options none = {.specs = no_specs};
    options = options ?: &none;
    *selection = (struct selection){.profile = profile, .to_ns = profile->run.length_ns};
    choose_hidden(selection, options);
    find_overhead(selection);
    return choose_threads(selection, options, error) && choose_span(selection, options, error) &&
           choose(profile, options, (struct chooser){"library", profile->modules.count, module_name, match_library},
                  &selection->libraries, error);
}

void selection_finish(struct selection *selection)
{
    free(selection->threads);
    free(selection->libraries);
    free(selection->hidden);
    free(selection->is_overhead);
    array_finish(&selection->frames);
}

void selection_describe(const struct selection *selection, cJSON *answer)
{
    cJSON_AddNumberToObject(answer, "from_s", (double)selection->from_ns / NS_PER_SECOND);
    cJSON_AddNumberToObject(answer, "to_s", (double)selection->to_ns / NS_PER_SECOND);
    if (selection->frames.count) {
        json_add_count(answer, "first_frame", selection->frames.items[0]->number);
        json_add_count(answer, "last_frame", (*array_last(&selection->frames))->number);
    }
}

const struct site *selection_leaf_site(const struct selection *selection, uint32_t node)
{
    const struct profile *profile = selection->profile;
    for (; node; node = profile->nodes.items[node].parent) {
        uint32_t location = profile->nodes.items[node].location;
        for (const struct site *site = innermost_site(profile, location); site <= outermost_site(profile, location);
             site++)
            if (!selection->hidden[site->function])
                return site;
    }
    return NULL;
}

bool selection_counts(const struct selection *selection, uint32_t node)
{
    if (selection->is_overhead[node] || !selection->libraries)
        return !selection->is_overhead[node];
    const struct site *leaf = selection_leaf_site(selection, node);
    return leaf && selection->libraries[selection->profile->functions.items[leaf->function].module];
}

void weights_init(struct weights *weights, const struct profile *profile)
{
    *weights = (struct weights){.of_node = NEW_ARRAY(uint64_t, profile->nodes.count)};
}

void weights_add(struct weights *weights, const struct selection *selection, const struct sample *sample)
{
    if (selection_counts(selection, sample->node)) {
        weights->of_node[sample->node] += sample->weight;
        weights->sum += sample->weight;
    } else if (!selection->libraries) {
        weights->overhead += sample->weight;
    }
}

void weights_finish(struct weights *weights)
{
    free(weights->of_node);
}

void selection_weigh(const struct selection *selection, struct weights *weights)
{
    weights_init(weights, selection->profile);
    array_for_each(sample, &selection->profile->samples)
        if (selection_has(selection, sample))
            weights_add(weights, selection, sample);
}
