#include "profiler/report/functions.h"

#include "common/base/text.h"
#include "common/options/settings.h"

enum { CANDIDATES_SHOWN = 4 };

void describe_site(const struct profile *profile, const struct site *site, cJSON *item)
{
    json_add_count(item, "id", site->function);
    json_add_text(item, "name", function_name(profile, site->function));
    json_add_text(item, "module", module_name(profile, profile->functions.items[site->function].module));
    json_add_text(item, "kind", code_kind_names[function_kind(profile, site->function)]);
    if (site->source) {
        json_add_text(item, "file", text_of(profile, profile->sources.items[site->source].path));
        json_add_count(item, "line", site->line);
    }
}

void describe_function(const struct profile *profile, uint32_t row, cJSON *item)
{
    const struct function *function = &profile->functions.items[row];
    describe_site(profile, &(struct site){row, function->source, function->line}, item);
}

void describe_cost(const struct profile *profile, struct cost cost, uint64_t whole, cJSON *item)
{
    json_add_share(item, "self_pct", (double)cost.self, (double)whole);
    json_add_share(item, "total_pct", (double)cost.total, (double)whole);
    json_add_time(item, "self_ms", samples_ns(profile, cost.self));
    json_add_time(item, "total_ms", samples_ns(profile, cost.total));
}

/* Scores a match. For the word "draw", the best is "draw", then "Scene::draw(int)", "Draw" and "redraw". */
static int closeness(const char *name, const char *word)
{
    size_t length = strlen(word);
    if (strcmp(name, word) == 0)
        return 4;
    for (const char *at = name; (at = strstr(at, word)); at++)
        if ((at == name || strchr(": ", at[-1])) && strchr("(<", at[length]))
            return 3;
    return strcasecmp(name, word) == 0 ? 2 : strcasestr(name, word) != NULL;
}

static bool refuse_ambiguous(const struct profile *profile, const char *word, const ranking *candidates,
                             struct error *error)
{
    struct bytes names = {0};
    for (size_t i = 0; i < candidates->count && i < CANDIDATES_SHOWN; i++) {
        const struct function *function = &profile->functions.items[candidates->items[i]];
        bytes_printf(&names, "%s'#%u' is %.80s in %s", i ? ", " : "", candidates->items[i],
                     text_of(profile, function->name),
                     function->source ? basename(text_of(profile, profile->sources.items[function->source].path))
                                      : module_name(profile, function->module));
    }
    error_set(error, "--function: %zu functions match '%s'; give more of the name, or a number: %s", candidates->count,
              word, bytes_text(&names));
    bytes_finish(&names);
    return false;
}

static bool find_by_name(const struct profile *profile, const char *word, uint32_t *function, struct error *error)
{
    /* Skip rows that better symbols have replaced; no location refers to them any more. */
    bool *is_used = NEW_ARRAY(bool, profile->functions.count);
    array_for_each(location, &profile->locations)
        for (uint32_t i = 0; i < location->site_count; i++)
            is_used[profile->sites.items[location->first_site + i].function] = true;
    ranking best = {0};
    int best_closeness = 1;
    for (uint32_t row = 0; row < profile->functions.count && word[0]; row++) {
        int close = is_used[row] ? closeness(function_name(profile, row), word) : 0;
        best.count = close > best_closeness ? 0 : best.count;
        if (close >= best_closeness) {
            best_closeness = close;
            *function = *array_add(&best) = row;
        }
    }
    bool found =
        best.count == 1 ||
        (best.count ? refuse_ambiguous(profile, word, &best, error)
                    : fail(error, "--function: no sample is in a function called '%s'; see `glspy report`", word));
    array_finish(&best);
    free(is_used);
    return found;
}

bool find_function(const struct profile *profile, const char *text, uint32_t *function, struct error *error)
{
    char *copy = text_copy(text), *word = text_trim(copy);
    uint64_t row;
    bool is_row = word[0] == '#' && parse_count(word + 1, &row, error) && row < profile->functions.count;
    if (is_row)
        *function = (uint32_t)row;
    bool found = is_row || find_by_name(profile, word, function, error);
    free(copy);
    return found;
}

static int largest_first(const void *a, const void *b, void *keys)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return ORDER(((const double *)keys)[second], ((const double *)keys)[first]) ?: ORDER(first, second);
}

ranking rank_rows(const double *keys, size_t count)
{
    ranking rows = {0};
    for (uint32_t i = 0; i < count; i++)
        if (keys[i] != 0)
            *array_add(&rows) = i;
    if (rows.count)
        qsort_r(rows.items, rows.count, sizeof *rows.items, largest_first, (void *)keys);
    return rows;
}

void add_heaviest(const struct selection *selection, const struct weights *weights, size_t most, cJSON *list)
{
    const struct profile *profile = selection->profile;
    struct cost *costs = function_costs(selection, weights);
    double *keys = NEW_ARRAY(double, profile->functions.count);
    for (size_t i = 0; i < profile->functions.count; i++)
        keys[i] = (double)costs[i].self;
    ranking rows = rank_rows(keys, profile->functions.count);
    for (size_t i = 0; i < rows.count && i < most; i++) {
        cJSON *item = json_add_item(list);
        describe_function(profile, rows.items[i], item);
        describe_cost(profile, costs[rows.items[i]], weights->sum, item);
    }
    array_finish(&rows);
    free(keys);
    free(costs);
}

void resolve_arc(const struct profile *profile, const struct arc *arc, uint32_t *caller, uint32_t *callee)
{
    const struct site *site = innermost_site(profile, arc->site), *holder = outermost_site(profile, arc->site);
    *callee = outermost_site(profile, arc->callee)->function;
    *caller = (profile->run.method == METHOD_GMON ? outermost_site : innermost_site)(profile, arc->from)->function;
    if (arc->callee == arc->site)
        return;
    /* -finstrument-functions counts inlined calls too, but reports the enclosing function's return address for them. */
    while (site < holder && site->function != *callee)
        site++;
    if (site < holder)
        *caller = site[1].function;
    else if (holder->function != *callee &&
             profile->modules.items[profile->locations.items[arc->site].module].level >= SYMBOLS_NAMES)
        *caller = innermost_site(profile, arc->site)->function;
}
