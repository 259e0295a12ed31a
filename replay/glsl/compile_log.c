#include "replay/glsl/compile_log.h"

#include <ctype.h>

#include "common/base/array.h"
#include "common/json/json.h"

struct entry {
    const char *text, *after_place;
    long line; /* 0 if it names none */
    bool is_error;
};

typedef ARRAY(struct entry) entry_list;

/* Drivers write "0:12(5): error", "0(12) : error" or "ERROR: 0:12:". */
static struct entry parse_entry(const char *text)
{
    struct entry entry = {text, text, 0, false};
    const char *place = text + strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ: ");
    char *end;
    strtol(place, &end, 10);
    if (end != place && (*end == ':' || *end == '(') && isdigit((unsigned char)end[1])) {
        entry.line = strtol(end + 1, &end, 10);
        entry.after_place = end + strspn(end, "()0123456789: ");
    }
    const char *error = strcasestr(text, "error"), *warning = strcasestr(text, "warning");
    entry.is_error = !warning || (error && error < warning);
    return entry;
}

/* A compiler that has met a mistake reports more on that line: each operator around it, and each overload of a
 * function that it might have meant. A misspelt declaration is reported again wherever the name is used. */
static bool follows_from_earlier(const struct entry *entry, const entry_list *entries)
{
    for (const struct entry *earlier = entries->items; earlier < entry; earlier++)
        if (earlier->is_error && earlier->line &&
            (earlier->line == entry->line || strcmp(earlier->after_place, entry->after_place) == 0))
            return true;
    return false;
}

static void add_entry(cJSON *items, const struct entry *entry, const char *source)
{
    cJSON *item = json_add_item(items);
    const char *list_of_overloads = strstr(entry->text, "; candidates are:");
    char *text = text_format("%.*s", list_of_overloads ? (int)(list_of_overloads - entry->text) : -1, entry->text);
    json_add_text(item, "message", text);
    free(text);
    if (!entry->line || !*source)
        return;
    /* A mistake at the end of the text, such as a missing brace, is reported after the last line. */
    long line = 1;
    for (const char *end; line < entry->line && (end = strchr(source, '\n')) && end[1]; line++)
        source = end + 1;
    text = text_format("%.*s", (int)strcspn(source, "\n"), source);
    json_add_count(item, "line", line);
    json_add_text(item, "source", text);
    free(text);
}

cJSON *shader_log_lines(const char *log, const char *source)
{
    entry_list entries = {0};
    char *copy = text_copy(log), *rest = NULL;
    bool has_placed_error = false;
    for (char *text = strtok_r(copy, "\r\n", &rest); text; text = strtok_r(NULL, "\r\n", &rest)) {
        *array_add(&entries) = parse_entry(text);
        has_placed_error |= array_last(&entries)->is_error && array_last(&entries)->line;
    }
    cJSON *items = cJSON_CreateArray();
    array_for_each(entry, &entries)
        if (!has_placed_error || (entry->is_error && entry->line && !follows_from_earlier(entry, &entries)))
            add_entry(items, entry, source);
    array_finish(&entries);
    free(copy);
    return items;
}
