/* The `calls` question: one page of the calls that pass a filter.
 *
 * The answer has `total`, the number that pass; `first`, the page's place among them; and `calls[]`. Each has `call`,
 * `frame`, `context`, `thread`, `name`, `text` and `objects[]`: {type, name, text, label}, which are those that it
 * names or reaches through a binding; `uniform`, the name of one that it sets; and `error` if it raised one. A draw
 * also has `draw`, `pass`, `program` and `framebuffer`. With `find`, `position` is the place of that call, or of the
 * next one that passes. */
#include "common/json/json.h"
#include "replay/model/outline/filter.h"
#include "replay/questions/question.h"

enum { USUAL_COUNT = 100, LARGEST_COUNT = 100000 };

/* The calls that passed the last filter, so that paging through them does not search again. */
struct matches {
    char *key;
    ARRAY(uint64_t) calls;
};

static void *create_matches(struct inspector *inspector, struct error *error)
{
    (void)inspector, (void)error;
    return NEW(struct matches);
}

static void destroy_matches(void *any)
{
    struct matches *matches = any;
    free(matches->key);
    array_finish(&matches->calls);
    free(matches);
}

static char *filter_key(const struct options *options)
{
    static const struct option_spec specs[] = {FILTER_OPTIONS, {.name = "draws"}};
    struct bytes key = {0};
    for (size_t i = 0; i < LENGTH(specs); i++) {
        const char *value = options_get(options, specs[i].name);
        bytes_printf(&key, value ? "%zu:%s" : "-", value ? strlen(value) : 0, value);
    }
    return bytes_text(&key);
}

static bool find_matches(struct matches *matches, struct call_reader *reader, const struct options *options,
                         struct error *error)
{
    char *key = filter_key(options);
    bool is_known = matches->key && strcmp(key, matches->key) == 0;
    free(matches->key);
    matches->key = key;
    if (is_known)
        return true;
    AUTO(call_filter_finish) struct call_filter filter = {0};
    bool parsed = call_filter_parse(&filter, reader->outline, options, error);
    if (options_get(options, "draws"))
        call_filter_keep_draws(&filter);
    matches->calls.count = 0;
    for (uint64_t call = 0; parsed && call_filter_next(&filter, reader, &call, error); call++)
        *array_add(&matches->calls) = call;
    if (parsed && !reader->cursor.failed)
        return true;
    key[0] = '\0';
    return false;
}

static bool add_page(const struct matches *matches, struct call_reader *reader, const struct options *options,
                     cJSON *answer, struct error *error)
{
    uint64_t first = 0, count = USUAL_COUNT, wanted = 0;
    if (!options_count(options, "first", &first, error) || !options_count(options, "count", &count, error) ||
        !options_count(options, "find", &wanted, error))
        return false;
    if (count > LARGEST_COUNT)
        return fail(error, "--count: a page holds %d calls at most; ask for several with --first", LARGEST_COUNT);
    uint64_t position = array_count_while(&matches->calls, call, *call < wanted);
    if (options_get(options, "find"))
        json_add_count(answer, "position", position);
    first = options_get(options, "first") ? first : position;
    json_add_count(answer, "total", matches->calls.count);
    json_add_count(answer, "first", first);
    cJSON *calls = cJSON_AddArrayToObject(answer, "calls");
    for (uint64_t at = first; at < matches->calls.count && at - first < count; at++) {
        if (!call_reader_read(reader, matches->calls.items[at], error))
            return false;
        call_describe(reader, json_add_item(calls));
    }
    return true;
}

static bool ask(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    /* A search is slow, so its matches are kept apart from those of the lists that are asked for in between. */
    static const struct derived last_matches[2] = {{create_matches, destroy_matches},
                                                   {create_matches, destroy_matches}};
    bool is_search = options_get(&asking->options, "search");
    AUTO(call_reader_finish) struct call_reader reader = {.outline = outline_get(inspector, error)};
    struct matches *matches = inspector_derive(inspector, &last_matches[is_search], error);
    return reader.outline && find_matches(matches, &reader, &asking->options, error) &&
           add_page(matches, &reader, &asking->options, answer, error);
}

const struct question calls_question = {
    .name = "calls",
    .summary = "List a page of the calls",
    .ask = ask,
    .cost = QUESTION_NO_REPLAY,
    .options = {FILTER_OPTIONS,
                {"draws", 0, NULL, "only draws"},
                {"first", 0, "N", "start with the Nth of the calls that pass, counting from 0"},
                {"find", 0, "CALL", "start at this call"},
                {"count", 0, "N", "list this many (the default: 100)"}},
};
