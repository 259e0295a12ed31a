/* `source`: a function's lines and instructions, with their cost. */
#include <inttypes.h>

#include "common/options/settings.h"
#include "profiler/code/hints.h"
#include "profiler/code/source_file.h"
#include "profiler/question.h"
#include "profiler/report/functions.h"

enum { MOST_LINES = 20000, LINES_TO_BRACE = 40 };

struct view {
    const struct profile *profile;
    struct selection selection;
    struct weights weights;
    uint32_t function, source;
    struct range lines; /* the range of lines that have samples */
};

/* Chooses the source file that most of the function's code comes from, and finds its range of lines there. */
static void find_lines(struct view *view)
{
    const struct profile *profile = view->profile;
    const struct function *function = &profile->functions.items[view->function];
    uint32_t *uses = NEW_ARRAY(uint32_t, profile->sources.count);
    view->source = function->source;
    array_for_each(site, &profile->sites)
        if (site->function == view->function && site->source && ++uses[site->source] > uses[view->source])
            view->source = site->source;
    free(uses);
    uint64_t start = function->source == view->source && function->line ? function->line : UINT64_MAX;
    view->lines = (struct range){start, start == UINT64_MAX ? 0 : start};
    array_for_each(site, &profile->sites)
        if (site->function == view->function && site->source == view->source && site->line)
            view->lines = (struct range){MIN(view->lines.first, site->line), MAX(view->lines.last, site->line)};
    view->lines.last = MIN(view->lines.last, view->lines.first + MOST_LINES);
}

/* Fills in each line's cost, and returns the cost of the `summed` lines. A recursive sample counts only once. */
static struct cost weigh_lines(const struct view *view, struct range summed, struct cost *costs)
{
    const struct profile *profile = view->profile;
    uint32_t *last_leaf = NEW_ARRAY(uint32_t, view->lines.last - view->lines.first + 1);
    struct cost sum = {0};
    for (uint32_t leaf = 1; leaf < profile->nodes.count; leaf++) {
        uint64_t weight = view->weights.of_node[leaf];
        bool is_innermost = true, is_summed = false;
        for (uint32_t node = weight ? leaf : 0; node; node = profile->nodes.items[node].parent) {
            uint32_t location = profile->nodes.items[node].location;
            for (const struct site *site = innermost_site(profile, location); site <= outermost_site(profile, location);
                 site++) {
                uint64_t index = site->line - view->lines.first;
                if (site->function == view->function && site->source == view->source &&
                    index <= view->lines.last - view->lines.first) {
                    bool is_in_sum = site->line >= summed.first && site->line <= summed.last;
                    costs[index].self += is_innermost ? weight : 0;
                    costs[index].total += last_leaf[index] == leaf ? 0 : weight;
                    sum.self += is_innermost && is_in_sum ? weight : 0;
                    last_leaf[index] = leaf;
                    is_summed |= is_in_sum;
                }
                is_innermost &= view->selection.hidden[site->function];
            }
        }
        sum.total += is_summed ? weight : 0;
    }
    free(last_leaf);
    return sum;
}

static void warn_of_state(const struct source_file *file, cJSON *answer)
{
    static const char *const states[] = {"same", "maybe-changed", "changed", "missing"};
    static const char *const warnings[] = {
        NULL, "is newer than the build, and may have changed; if so, costs are shown on the wrong lines",
        "has changed since the build, so costs may be shown on the wrong lines; give the built version with "
        "--source-map",
        "cannot be read; if the source has moved, give --source-map OLD=NEW, or its folder"};
    json_add_text(answer, "file", file->path);
    json_add_text(answer, "source_state", states[file->state]);
    if (warnings[file->state])
        json_add_line(answer, "warnings", "%s %s", file->path, warnings[file->state]);
}

/* Extends the listing to the function's closing brace: the next one indented no further than its first line. */
static uint64_t last_line_shown(const struct view *view, const struct text_file *text)
{
    for (uint64_t line = view->lines.last; line <= text->lines.count && line < view->lines.last + LINES_TO_BRACE;
         line++) {
        const char *candidate = text->lines.items[line - 1];
        size_t indent = strspn(candidate, " \t");
        if (candidate[indent] == '}' && indent <= strspn(text->lines.items[view->lines.first - 1], " \t"))
            return line;
    }
    return view->lines.last;
}

static void add_lines(const struct view *view, const struct options *options, const struct range *summed, cJSON *answer)
{
    const struct profile *profile = view->profile;
    struct source_file file;
    source_file_open(&file, profile, &profile->sources.items[view->source],
                     &profile->modules.items[profile->functions.items[view->function].module], options);
    warn_of_state(&file, answer);
    uint64_t last = last_line_shown(view, &file.text);
    struct cost *costs = NEW_ARRAY(struct cost, last - view->lines.first + 1);
    struct cost sum = weigh_lines(view, summed ? *summed : (struct range){0}, costs);
    for (uint64_t line = view->lines.first; line <= last; line++) {
        bool has_text = line <= file.text.lines.count;
        if (!has_text && !costs[line - view->lines.first].total)
            continue;
        cJSON *item = json_add_item(json_at(answer, "lines"));
        json_add_count(item, "line", line);
        json_add_text(item, "text", has_text ? file.text.lines.items[line - 1] : "");
        describe_cost(profile, costs[line - view->lines.first], view->weights.sum, item);
    }
    if (summed) {
        cJSON *item = cJSON_AddObjectToObject(answer, "sum");
        json_add_count(item, "first_line", summed->first);
        json_add_count(item, "last_line", MIN(summed->last, MAX(last, summed->first)));
        describe_cost(profile, sum, view->weights.sum, item);
    }
    free(costs);
    source_file_close(&file);
}

static void add_instructions(const struct view *view, const struct code *code, struct module_symbols *symbols,
                             cJSON *answer)
{
    cJSON *list = cJSON_AddArrayToObject(answer, "instructions");
    array_for_each(instruction, &code->instructions) {
        if (!instruction->is_own)
            continue;
        cJSON *item = json_add_item(list);
        struct source_frames callee = instruction->is_call && instruction->target
                                          ? module_symbols_find(symbols, instruction->target)
                                          : (struct source_frames){0};
        const char *name = callee.count ? callee.items[callee.count - 1].function : NULL;
        char *address = text_format("0x%" PRIx64, instruction->address);
        char *text = text_format("%s%s%s%s%s", instruction->mnemonic, instruction->operands[0] ? " " : "",
                                 instruction->operands, name ? "  ; " : "", name ?: "");
        json_add_text(item, "address", address);
        json_add_text(item, "text", text);
        json_add_count(item, "line", instruction->line);
        describe_cost(view->profile, (struct cost){instruction->self, instruction->self + instruction->in_callees},
                      view->weights.sum, item);
        free(address);
        free(text);
    }
    if (code->unreadable_bytes)
        json_add_line(answer, "warnings",
                      "Capstone does not know some of these instructions; those just after one marked "
                      "(unknown) may be misread");
}

/* Adds hints and assembly, which both need the binary. Lacking it is a failure only if assembly is needed. */
static bool add_code(const struct view *view, const struct options *options, bool has_lines, cJSON *answer,
                     struct error *error)
{
    struct code_finder finder = {0};
    struct code code;
    const char *place;
    for (int i = 0; (place = options_nth(options, "symbols", i)); i++)
        places_add(&finder.places, place);
    bool has_code = code_init(&code, &finder, view->profile, &view->weights, view->function, error);
    cJSON *hints = cJSON_AddArrayToObject(answer, "hints");
    if (has_code)
        add_hints(&code, hints);
    if (has_code && (!has_lines || options_get(options, "assembly")))
        add_instructions(view, &code, map_get(&finder.symbols, view->profile->functions.items[view->function].module),
                         answer);
    code_finish(&code);
    code_finder_finish(&finder);
    return has_code || (has_lines && !options_get(options, "assembly"));
}

/* Chooses the named function, or else the one with the most samples of its own. */
static bool choose_function(struct view *view, const char *name, cJSON *answer, struct error *error)
{
    struct cost *costs = function_costs(&view->selection, &view->weights);
    for (uint32_t i = 0; i < view->profile->functions.count; i++)
        view->function = costs[i].self > costs[view->function].self ? i : view->function;
    bool chosen = name ? find_function(view->profile, name, &view->function, error)
                       : view->weights.sum || fail(error, "there are no samples here, so no function is the heaviest");
    cJSON *item = cJSON_AddObjectToObject(answer, "function");
    describe_function(view->profile, view->function, item);
    describe_cost(view->profile, costs[view->function], view->weights.sum, item);
    free(costs);
    return chosen;
}

static bool describe_view(struct view *view, const struct options *options, cJSON *answer, struct error *error)
{
    const char *lines = options_get(options, "lines");
    struct range summed;
    if (lines && !parse_range(lines, "lines", &summed, error))
        return option_blame("lines", error);
    selection_weigh(&view->selection, &view->weights);
    if (!choose_function(view, options_get(options, "function"), answer, error))
        return false;
    find_lines(view);
    bool has_lines = view->source && view->lines.first <= view->lines.last;
    cJSON_AddArrayToObject(answer, "lines");
    if (has_lines)
        add_lines(view, options, lines ? &summed : NULL, answer);
    else
        json_add_line(answer, "warnings", "%s has no lines; build it with -g, or see `glspy symbolicate`",
                      function_name(view->profile, view->function));
    return add_code(view, options, has_lines, answer, error);
}

static bool ask_source(struct open_profile *opened, const struct options *options, cJSON *answer, struct error *error)
{
    struct view view = {.profile = opened->profile};
    bool done =
        selection_init(&view.selection, view.profile, options, error) && describe_view(&view, options, answer, error);
    weights_finish(&view.weights);
    selection_finish(&view.selection);
    return done;
}

const struct question source_question = {
    .name = "source",
    .summary = "Show a profiled function's lines or instructions with their cost",
    .ask_profile = ask_source,
    .cost = QUESTION_NO_REPLAY,
    .options =
        {
            {"function", 0, "NAME", "the function (the default: the heaviest)"},
            {"lines", 0, "N-M", "add up the cost of these lines"},
            {"assembly", 0, NULL, "show the instructions too"},
            SOURCE_MAP_OPTION,
            {"symbols", 0, "PATH...", "where the binary is now, for its assembly"},
            SELECTION_OPTIONS,
        },
};
