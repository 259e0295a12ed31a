/* `report`: where the CPU time goes. */
#include "common/base/clock.h"
#include "common/options/settings.h"
#include "profiler/code/hints.h"
#include "profiler/question.h"
#include "profiler/report/caveats.h"
#include "profiler/report/parts.h"

enum { FEW_SAMPLES = 100, FUNCTIONS_HINTED = 3, LEAST_HINTED_PCT = 5 };
#define LEAST_OVERHEAD_PCT 0.05
enum order { BY_SELF, BY_TOTAL, BY_CALLS };
enum direction { NO_TREE = -1, TOP_DOWN, BOTTOM_UP };

struct report {
    const struct profile *profile;
    struct selection selection;
    struct weights weights;
    struct call_tree tree;
    struct cost *costs;
    double *calls; /* by function, or NULL if they are not known */

    uint64_t most;
    int order, direction;
    double least_pct;
};

static bool read_options(struct report *report, const struct options *options, struct error *error)
{
    static const char *const orders[] = {"self", "total", "calls"}, *const directions[] = {"top-down", "bottom-up"};
    const char *order = options_get(options, "sort"), *direction = options_get(options, "tree");
    return options_count(options, "top", &report->most, error) &&
           options_amount(options, "min-pct", "%", &report->least_pct, error) &&
           (!order || parse_choice(order, "order", orders, LENGTH(orders), &report->order, error) ||
            option_blame("sort", error)) &&
           (!direction || parse_choice(direction, "tree", directions, LENGTH(directions), &report->direction, error) ||
            option_blame("tree", error));
}

static void count_calls(struct report *report, cJSON *answer)
{
    const struct profile *profile = report->profile;
    if (profile->run.has_counts && !report->selection.is_whole_run)
        json_add_line(answer, "warnings", "calls are counted for the whole run only, and so are left out");
    if (!profile->run.has_counts || !report->selection.is_whole_run)
        return;
    report->calls = NEW_ARRAY(double, profile->functions.count);
    array_for_each(arc, &profile->arcs) {
        uint32_t caller, callee;
        resolve_arc(profile, arc, &caller, &callee);
        const bool *libraries = report->selection.libraries;
        if (report->selection.threads[arc->thread] && !report->selection.hidden[callee] &&
            (!libraries || libraries[profile->functions.items[callee].module]))
            report->calls[callee] += (double)arc->count;
    }
}

static void add_calls(cJSON *item, double calls)
{
    cJSON_AddItemToObject(item, "calls", calls > 0 ? cJSON_CreateNumber(calls) : cJSON_CreateNull());
}

static void describe_row(const struct report *report, uint32_t function, cJSON *item)
{
    double calls = report->calls ? report->calls[function] : 0;
    struct cost cost = report->costs[function];
    describe_function(report->profile, function, item);
    describe_cost(report->profile, cost, report->weights.sum, item);
    add_calls(item, calls);
    if (calls > 0) {
        cJSON_AddNumberToObject(item, "self_ms_per_call", ns_to_ms(samples_ns(report->profile, cost.self)) / calls);
        cJSON_AddNumberToObject(item, "total_ms_per_call", ns_to_ms(samples_ns(report->profile, cost.total)) / calls);
    }
}

/* Returns the functions that it has listed. */
static ranking add_functions(const struct report *report, cJSON *answer)
{
    size_t count = report->profile->functions.count;
    double *keys = NEW_ARRAY(double, count), whole = (double)report->weights.sum + 1;
    for (size_t i = 0; i < count; i++) {
        double self = (double)report->costs[i].self, total = (double)report->costs[i].total;
        double calls = report->calls ? report->calls[i] : 0, figures[] = {self, total, calls};
        /* The second term is small, and only breaks ties. */
        keys[i] = figures[report->order] + ((report->order == BY_TOTAL ? self : total) + calls / (calls + 1)) / whole;
    }
    ranking rows = rank_rows(keys, count);
    cJSON *list = cJSON_AddArrayToObject(answer, "functions");
    json_add_count(answer, "function_count", rows.count);
    rows.count = MIN(rows.count, report->most);
    array_for_each(row, &rows)
        describe_row(report, *row, json_add_item(list));
    free(keys);
    return rows;
}

static void add_libraries(const struct report *report, cJSON *answer)
{
    const struct profile *profile = report->profile;
    double *samples = NEW_ARRAY(double, profile->modules.count), of_kind[CODE_KIND_COUNT] = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        samples[profile->functions.items[i].module] += (double)report->costs[i].self;
        of_kind[function_kind(profile, i)] += (double)report->costs[i].self;
    }
    ranking rows = rank_rows(samples, profile->modules.count);
    cJSON *list = cJSON_AddArrayToObject(answer, "libraries"), *kinds = cJSON_AddObjectToObject(answer, "kinds");
    array_for_each(row, &rows) {
        cJSON *item = json_add_item(list);
        describe_module(profile, *row, item);
        json_add_share(item, "self_pct", samples[*row], (double)report->weights.sum);
    }
    for (int kind = 0; kind < CODE_KIND_COUNT; kind++)
        json_add_share(kinds, code_kind_names[kind], of_kind[kind], (double)report->weights.sum);
    array_finish(&rows);
    free(samples);
}

struct listing {
    const struct report *report;
    const struct call_tree *tree;
    cJSON *list;
};

static bool list_branch(uint32_t row, int depth, void *user)
{
    const struct listing *listing = user;
    const struct report *report = listing->report;
    const struct branch *branch = &listing->tree->branches.items[row];
    if (100 * (double)branch->total < report->least_pct * (double)report->weights.sum)
        return false;
    cJSON *item = json_add_item(listing->list);
    uint64_t self = report->direction == TOP_DOWN ? branch->self : depth == 0 ? branch->total : 0;
    json_add_count(item, "depth", depth);
    describe_function(report->profile, branch->function, item);
    describe_cost(report->profile, (struct cost){self, branch->total}, report->weights.sum, item);
    return true;
}

static void add_tree(const struct report *report, cJSON *answer)
{
    struct call_tree inverted = {0};
    if (report->direction == BOTTOM_UP)
        call_tree_init_inverted(&inverted, &report->tree);
    struct listing listing = {report, report->direction == BOTTOM_UP ? &inverted : &report->tree,
                              cJSON_AddArrayToObject(answer, "tree")};
    json_add_text(answer, "tree_direction", report->direction == BOTTOM_UP ? "bottom-up" : "top-down");
    call_tree_walk(listing.tree, list_branch, &listing);
    call_tree_finish(&inverted);
}

/* Counts the samples shared with each caller, or each callee, of the function. Recursion counts a sample once. */
static double *weigh_neighbours(const struct report *report, uint32_t function, bool wants_callers)
{
    const struct branch *branches = report->tree.branches.items;
    double *samples = NEW_ARRAY(double, report->profile->functions.count);
    uint32_t *last_leaf = NEW_ARRAY(uint32_t, report->profile->functions.count);
    for (uint32_t leaf = 1; leaf < report->tree.branches.count; leaf++) {
        for (uint32_t row = leaf; branches[leaf].self && branches[row].parent; row = branches[row].parent) {
            uint32_t callee = branches[row].function, caller = branches[branches[row].parent].function;
            uint32_t other = wants_callers ? caller : callee;
            if ((wants_callers ? callee : caller) == function && last_leaf[other] != leaf) {
                samples[other] += (double)branches[leaf].self;
                last_leaf[other] = leaf;
            }
        }
    }
    free(last_leaf);
    return samples;
}

static void add_neighbours(const struct report *report, uint32_t function, bool wants_callers, cJSON *list)
{
    const struct profile *profile = report->profile;
    size_t count = profile->functions.count;
    double *samples = weigh_neighbours(report, function, wants_callers);
    double *calls = NEW_ARRAY(double, count), *keys = NEW_ARRAY(double, count);
    array_for_each(arc, &profile->arcs) {
        uint32_t caller, callee;
        resolve_arc(profile, arc, &caller, &callee);
        if (report->calls && report->selection.threads[arc->thread] && (wants_callers ? callee : caller) == function)
            calls[wants_callers ? caller : callee] += (double)arc->count;
    }
    for (size_t i = 0; i < count; i++)
        keys[i] = samples[i] + calls[i] / (calls[i] + 1);
    ranking rows = rank_rows(keys, count);
    array_for_each(row, &rows) {
        cJSON *item = json_add_item(list);
        describe_function(profile, *row, item);
        json_add_share(item, "total_pct", samples[*row], (double)report->weights.sum);
        json_add_time(item, "total_ms", samples_ns(profile, (uint64_t)samples[*row]));
        add_calls(item, calls[*row]);
    }
    array_finish(&rows);
    free(samples);
    free(calls);
    free(keys);
}

static bool add_focus(const struct report *report, const char *name, cJSON *answer, struct error *error)
{
    uint32_t function;
    if (!find_function(report->profile, name, &function, error))
        return false;
    describe_row(report, function, cJSON_AddObjectToObject(answer, "function"));
    add_neighbours(report, function, true, cJSON_AddArrayToObject(answer, "callers"));
    add_neighbours(report, function, false, cJSON_AddArrayToObject(answer, "callees"));
    return true;
}

static void add_top_hints(const struct report *report, const ranking *listed, cJSON *answer)
{
    cJSON *hints = cJSON_AddArrayToObject(answer, "hints");
    struct code_finder finder = {0};
    int left = FUNCTIONS_HINTED;
    array_for_each(function, listed) {
        struct code code;
        bool is_heavy = report->costs[*function].self &&
                        100 * report->costs[*function].self >= LEAST_HINTED_PCT * report->weights.sum;
        if (function_kind(report->profile, *function) != CODE_USER || !is_heavy || left-- <= 0)
            continue;
        if (code_init(&code, &finder, report->profile, &report->weights, *function, &(struct error){0}))
            add_hints(&code, hints);
        code_finish(&code);
    }
    code_finder_finish(&finder);
}

static void add_totals(const struct report *report, cJSON *answer)
{
    const struct weights *weights = &report->weights;
    selection_describe(&report->selection, answer);
    json_add_count(answer, "samples", weights->sum);
    json_add_time(answer, "cpu_ms", samples_ns(report->profile, weights->sum));
    json_add_share(answer, "overhead_pct", (double)weights->overhead, (double)(weights->overhead + weights->sum));
    double overhead_pct = 100 * (double)weights->overhead / (double)MAX(1, weights->overhead + weights->sum);
    if (overhead_pct >= LEAST_OVERHEAD_PCT) {
        AUTO_FREE char *text =
            text_format("%s took %.1f%% of the samples; that is left out, and the rest is scaled to 100%%",
                        report->profile->run.has_counts ? "counting calls (mcount)" : "glspy's own work", overhead_pct);
        json_add_text(answer, "overhead", text);
    }
    if (weights->sum < FEW_SAMPLES)
        json_add_line(answer, "warnings", "the shares rest on only %d samples, and are inconclusive",
                      (int)weights->sum);
}

static bool ask_report(struct open_profile *opened, const struct options *options, cJSON *answer, struct error *error)
{
    struct report report = {.profile = opened->profile, .most = UINT64_MAX, .direction = NO_TREE, .least_pct = 1};
    const char *focus = options_get(options, "function");
    bool done =
        selection_init(&report.selection, report.profile, options, error) && read_options(&report, options, error);
    if (done) {
        selection_weigh(&report.selection, &report.weights);
        call_tree_init(&report.tree, &report.selection, &report.weights);
        report.costs = call_tree_costs(&report.tree, report.profile->functions.count);
        count_calls(&report, answer);
        add_totals(&report, answer);
        if (report.profile->run.method != METHOD_GMON)
            add_usage(&report.selection, answer);
        AUTO_FREE ranking listed = add_functions(&report, answer);
        add_libraries(&report, answer);
        add_missing_symbols(report.profile, answer);
        add_top_hints(&report, &listed, answer);
        if (report.direction != NO_TREE)
            add_tree(&report, answer);
        done = (!focus || add_focus(&report, focus, answer, error)) &&
               (!options_get(options, "slowest") || add_slowest_frames(&report.selection, report.most, answer, error));
    }
    free(report.calls);
    free(report.costs);
    call_tree_finish(&report.tree);
    weights_finish(&report.weights);
    selection_finish(&report.selection);
    return done;
}

const struct question report_question = {
    .name = "report",
    .summary = "Show where a profile's CPU time goes; also reads a gmon.out with its program",
    .ask_profile = ask_report,
    .cost = QUESTION_NO_REPLAY,
    .options =
        {
            {"top", 0, "N", "list this many functions (the default: 25, or all in JSON)"},
            {"sort", 0, "self|total|calls", "sort the functions by this"},
            {"tree", 0, "top-down|bottom-up", "show the call tree"},
            {"min-pct", 0, "PCT", "leave smaller branches out of the tree (the default: 1)"},
            {"function", 0, "NAME", "show this function's callers and callees"},
            {"slowest", 0, NULL, "show what the slowest frames do that the usual ones don't"},
            SELECTION_OPTIONS,
        },
};
