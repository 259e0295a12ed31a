#include "replay/model/outline/filter.h"

#include <fnmatch.h>
#include <inttypes.h>

/* The pattern may leave out the name's `gl`. */
static bool name_fits(const char *pattern, enum gl_command_id id)
{
    const char *name = gl_commands[id].name;
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0 || fnmatch(pattern, name + strlen("gl"), FNM_CASEFOLD) == 0;
}

static bool admit(struct call_filter *filter, const char *pattern)
{
    bool found = false;
    for (int id = 0; id < CMD_COUNT; id++) {
        if (name_fits(pattern, id) || name_fits(pattern, gl_commands[id].canonical)) {
            filter->leaves_out[id] = false;
            found = true;
        }
    }
    return found;
}

/* A word that is no function's whole name may be a part of some. */
static bool parse_names(struct call_filter *filter, const char *text, struct error *error)
{
    char *list = text_copy(text), *rest = list;
    bool known = true, has_any = false;
    memset(filter->leaves_out, true, sizeof filter->leaves_out);
    for (const char *word; known && (word = strtok_r(rest, ", \t\r\n", &rest)); has_any = true) {
        AUTO_FREE char *part = text_format("*%s*", word);
        known = admit(filter, word) || admit(filter, part) ||
                fail(error, "--name: no GL function is called '%s'; give a name, a part of one, or a pattern", word);
    }
    free(list);
    return known && (has_any || fail(error, "--name is empty; give a function such as glClear"));
}

static bool has_label(const struct entity *entity, const char *text)
{
    array_for_each(label, &entity->labels)
        if (label->text[0] && strcasecmp(label->text, text) == 0)
            return true;
    return false;
}

static bool parse_object(struct call_filter *filter, const struct outline *outline, const char *text,
                         struct error *error)
{
    struct entity_selector selector;
    AUTO_FREE entity_list named = {0};
    bool is_name = entity_selector_parse(text, &selector);
    filter->has_object = true;
    array_for_each(each, &outline->walk.history.entities) {
        bool is_named = is_name && entity_selector_matches(&selector, *each);
        if (is_named)
            *array_add(&named) = *each;
        if (is_named || has_label(*each, text))
            map_put(&filter->objects, (uintptr_t)*each, *each);
    }
    /* Those that had a name one after another are all listed: the calls that delete and make them show the change. */
    bool is_clear = entities_check_distinct(&named, false, text, error);
    if (!is_clear)
        return option_blame("object", error);
    return filter->objects.count ||
           fail(error, "--object: this capture has no object '%s'; give a label, or a kind and name such as texture:3",
                text);
}

static bool parse_ranges(struct call_filter *filter, const struct outline *outline, const struct options *options,
                         struct error *error)
{
    const char *range = options_get(options, "range"), *frames = options_get(options, "frame");
    struct range own = filter->calls;
    if (range && !parse_range(range, "calls", &filter->calls, error))
        return option_blame("range", error);
    if (range && filter->calls.first && filter->calls.first >= outline->calls.count)
        return fail(error, "--range: there is no call %" PRIu64 "; this capture has %zu, from 0", filter->calls.first,
                    outline->calls.count);
    if (frames && !outline_frame_calls(outline, frames, &own, error))
        return false;
    filter->calls.first = MAX(own.first, filter->calls.first);
    filter->calls.last = MIN(own.last, filter->calls.last);
    return true;
}

bool call_filter_parse(struct call_filter *filter, const struct outline *outline, const struct options *options,
                       struct error *error)
{
    const char *names = options_get(options, "name"), *object = options_get(options, "object");
    *filter = (struct call_filter){.calls.last = UINT64_MAX,
                                   .errors_only = options_get(options, "errors"),
                                   .search = options_get(options, "search")};
    return (!names || parse_names(filter, names, error)) && (!object || parse_object(filter, outline, object, error)) &&
           parse_ranges(filter, outline, options, error);
}

void call_filter_finish(struct call_filter *filter)
{
    map_finish(&filter->objects, NULL);
}

void call_filter_keep_draws(struct call_filter *filter)
{
    for (int id = 0; id < CMD_COUNT; id++)
        filter->leaves_out[id] |= !(gl_commands[id].flags & COMMAND_DRAW);
}

static bool has_object(const struct call_filter *filter, const struct outline *outline, uint64_t call)
{
    for (size_t i = outline->calls.items[call].first_object; i < outline_objects_end(outline, call); i++)
        if (map_get(&filter->objects, (uintptr_t)outline->objects.items[i]))
            return true;
    return false;
}

static bool has_text(const struct call_reader *reader, uint64_t call, const char *text)
{
    const struct outline *outline = reader->outline;
    for (size_t i = outline->calls.items[call].first_object; i < outline_objects_end(outline, call); i++)
        if (strcasestr(entity_label(outline->objects.items[i], call) ?: "", text))
            return true;
    return strcasestr((const char *)reader->text.data, text) ||
           strcasestr(outline->calls.items[call].uniform ?: "", text);
}

bool call_filter_next(const struct call_filter *filter, struct call_reader *reader, uint64_t *call, struct error *error)
{
    const struct outline *outline = reader->outline;
    for (*call = MAX(*call, filter->calls.first); *call <= filter->calls.last && *call < outline->calls.count;
         ++*call) {
        const struct call_entry *entry = &outline->calls.items[*call];
        if (filter->leaves_out[entry->command] || (filter->errors_only && !entry->failed) ||
            (filter->has_object && !has_object(filter, outline, *call)))
            continue;
        if (filter->search && !call_reader_read(reader, *call, error))
            return false;
        if (!filter->search || has_text(reader, *call, filter->search))
            return true;
    }
    return false;
}
