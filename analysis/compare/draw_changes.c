/* What differs between the draws that have been matched up. */
#include "analysis/compare/draw_changes.h"

#include "common/base/hash.h"

enum list { LIST_ADDED, LIST_REMOVED, LIST_CHANGED, LIST_SHADERS, LIST_RENAMED, LIST_COUNT };

/* A setting that differs between two matched draws, with the text to show for each. */
struct change {
    const char *stage, *group, *name, *before, *after;
};

struct differ {
    const struct comparison *comparison;
    const struct capture_facts *facts;
    struct map partners[2]; /* of each unlabelled object in the other capture */
    struct map shaders_seen;
    cJSON *lists[LIST_COUNT];
    uint64_t counts[LIST_COUNT];  /* also of the items that did not fit */
    bool is_listing;              /* false in the first pass, which only finds the objects that kept their names */
    ARRAY(struct change) changes; /* of the current pair of draws */
};

void describe_draw(const struct capture_facts *facts, size_t draw, cJSON *item)
{
    json_add_count(item, "draw", draw);
    json_add_count(item, "call", facts->draws.items[draw].call);
    json_add_text(item, "text", facts->draws.items[draw].text);
    json_add_text(item, "labels", facts->draws.items[draw].labels);
}

/* Counts it, and returns NULL if the list is full. */
static cJSON *add_listed(struct differ *differ, enum list list)
{
    return ++differ->counts[list] <= differ->comparison->most ? json_add_item(differ->lists[list]) : NULL;
}

typedef ARRAY(char *) line_list;

static unsigned score_lines(size_t before, size_t after, const void *lines)
{
    return strcmp(((const line_list *)lines)[BEFORE].items[before], ((const line_list *)lines)[AFTER].items[after]) ==
           0;
}

static void add_changed_lines(const char *before, const char *after, cJSON *list)
{
    char *copies[2] = {text_copy(before), text_copy(after)};
    line_list lines[2] = {0};
    AUTO_FREE alignment pairs = {0};
    for (int side = BEFORE; side <= AFTER; side++)
        for (char *rest = copies[side], *line; (line = strsep(&rest, "\n"));)
            *array_add(&lines[side]) = strsep(&line, "\r");
    align(lines[BEFORE].count, lines[AFTER].count, score_lines, lines, &pairs);
    array_for_each(pair, &pairs) {
        if (pair->before != UNMATCHED && pair->after != UNMATCHED)
            continue;
        int side = pair->before == UNMATCHED ? AFTER : BEFORE;
        size_t line = side == AFTER ? pair->after : pair->before;
        cJSON *item = json_add_item(list);
        json_add_text(item, "only", side_names[side]);
        json_add_count(item, "line", line + 1);
        json_add_text(item, "text", lines[side].items[line]);
    }
    for (int side = BEFORE; side <= AFTER; side++) {
        array_finish(&lines[side]);
        free(copies[side]);
    }
}

static void note_shader(struct differ *differ, const struct pairing *pair, const char *stage, const char *before,
                        const char *after)
{
    cJSON *item = map_put(&differ->shaders_seen, hash_pair((uintptr_t)before, (uintptr_t)after), differ)
                      ? NULL
                      : add_listed(differ, LIST_SHADERS);
    if (!item)
        return;
    json_add_text(item, "stage", stage);
    json_add_count(item, "before_draw", pair->before);
    json_add_count(item, "after_draw", pair->after);
    add_changed_lines(before ?: "", after ?: "", cJSON_AddArrayToObject(item, "lines"));
}

/* An object that has the same number in both is its own partner. Any other is paired with the first free
 * object that takes its place. */
static bool are_partners(struct differ *differ, const char *before, const char *after)
{
    bool are_free =
        !map_get(&differ->partners[BEFORE], (uintptr_t)before) && !map_get(&differ->partners[AFTER], (uintptr_t)after);
    if (are_free && (before == after || differ->is_listing)) {
        map_put(&differ->partners[BEFORE], (uintptr_t)before, (void *)after);
        map_put(&differ->partners[AFTER], (uintptr_t)after, (void *)before);
        cJSON *item = before == after ? NULL : add_listed(differ, LIST_RENAMED);
        if (item) {
            json_add_text(item, "before", before);
            json_add_text(item, "after", after);
        }
    }
    return map_get(&differ->partners[BEFORE], (uintptr_t)before) == after;
}

static void compare_setting(struct differ *differ, const struct pairing *pair, const struct setting *before,
                            const struct setting *after)
{
    const struct setting *either = before ?: after;
    bool is_same = before && after && before->same == after->same &&
                   (!before->object || !after->object || are_partners(differ, before->object, after->object));
    if (is_same || !differ->is_listing || !either)
        return;
    bool is_shader = either->is_shader;
    const char *old = !before ? "(default)" : is_shader ? "one source" : before->text;
    const char *new = !after ? "(default)" : is_shader ? "another" : after->text;
    *array_add(&differ->changes) = (struct change){either->stage, either->group, either->name, old, new};
    if (is_shader)
        note_shader(differ, pair, either->name, before ? before->text : NULL, after ? after->text : NULL);
}

static void compare_pair(struct differ *differ, const struct pairing *pair)
{
    const struct draw_facts *before = &differ->facts[BEFORE].draws.items[pair->before],
                            *after = &differ->facts[AFTER].draws.items[pair->after];
    compare_setting(differ, pair, &(struct setting){"call", "", "arguments", before->text, .same = before->text},
                    &(struct setting){.text = after->text, .same = after->text});
    for (size_t i = 0, j = 0; i < before->setting_count || j < after->setting_count;) {
        const struct setting *a =
            i < before->setting_count ? &differ->facts[BEFORE].settings.items[before->first_setting + i] : NULL;
        const struct setting *b =
            j < after->setting_count ? &differ->facts[AFTER].settings.items[after->first_setting + j] : NULL;
        int order = !a ? 1 : !b ? -1 : ORDER((uintptr_t)a->key, (uintptr_t)b->key);
        compare_setting(differ, pair, order <= 0 ? a : NULL, order >= 0 ? b : NULL);
        i += order <= 0;
        j += order >= 0;
    }
}

static int by_stage_and_name(const void *first, const void *second)
{
    const struct change *a = first, *b = second;
    return strcmp(a->stage, b->stage) ?: strverscmp(a->group, b->group) ?: strverscmp(a->name, b->name);
}

static void list_pair(struct differ *differ, const struct pairing *pair)
{
    differ->changes.count = 0;
    compare_pair(differ, pair);
    cJSON *item = differ->changes.count ? add_listed(differ, LIST_CHANGED) : NULL;
    if (!item)
        return;
    describe_draw(&differ->facts[BEFORE], pair->before, cJSON_AddObjectToObject(item, "before"));
    describe_draw(&differ->facts[AFTER], pair->after, cJSON_AddObjectToObject(item, "after"));
    cJSON *list = cJSON_AddArrayToObject(item, "changes");
    array_sort(&differ->changes, by_stage_and_name);
    array_for_each(change, &differ->changes) {
        item = json_add_item(list);
        json_add_text(item, "stage", change->stage);
        json_add_text(item, "group", change->group);
        json_add_text(item, "name", change->name);
        json_add_text(item, "before", change->before);
        json_add_text(item, "after", change->after);
    }
}

bool add_draw_changes(const struct comparison *comparison, const struct capture_facts facts[2], const alignment *pairs)
{
    static const char *const keys[LIST_COUNT][2] = {{"added", "added_count"},
                                                    {"removed", "removed_count"},
                                                    {"changed", "changed_count"},
                                                    {"shaders", "shaders_count"},
                                                    {"renamed", "renamed_count"}};
    struct differ differ = {.comparison = comparison, .facts = facts};
    size_t matched = 0;
    for (int list = 0; list < LIST_COUNT; list++)
        differ.lists[list] = cJSON_AddArrayToObject(comparison->answer, keys[list][0]);
    array_for_each(pair, pairs)
        if (pair->before != UNMATCHED && pair->after != UNMATCHED)
            compare_pair(&differ, pair);
    differ.is_listing = true;
    array_for_each(pair, pairs) {
        bool is_added = pair->before == UNMATCHED;
        cJSON *item =
            is_added || pair->after == UNMATCHED ? add_listed(&differ, is_added ? LIST_ADDED : LIST_REMOVED) : NULL;
        if (item)
            describe_draw(&facts[is_added ? AFTER : BEFORE], is_added ? pair->after : pair->before, item);
        if (!is_added && pair->after != UNMATCHED) {
            list_pair(&differ, pair);
            matched++;
        }
    }
    json_add_count(comparison->answer, "matched", matched);
    for (int list = 0; list < LIST_COUNT; list++)
        json_add_count(comparison->answer, keys[list][1], differ.counts[list]);
    map_finish(&differ.partners[BEFORE], NULL);
    map_finish(&differ.partners[AFTER], NULL);
    map_finish(&differ.shaders_seen, NULL);
    array_finish(&differ.changes);
    return differ.counts[LIST_ADDED] + differ.counts[LIST_REMOVED] + differ.counts[LIST_CHANGED] > 0;
}
