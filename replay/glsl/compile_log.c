#include "replay/glsl/compile_log.h"

#include <ctype.h>

#include "common/base/array.h"
#include "common/gl/program/glsl_tokens.h"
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

/* Gives the text of a line, and moves the number back to the last line if it lies beyond that. */
static char *copy_line(const char *source, long *number)
{
    long line = 1;
    for (const char *end; line < *number && (end = strchr(source, '\n')) && end[1]; line++)
        source = end + 1;
    *number = line;
    return text_format("%.*s", (int)strcspn(source, "\n"), source);
}

/* Whether the entry's line uses a variable whose type did not suit its initial value in the earlier entry. */
static bool uses_mistyped_variable(struct entry entry, struct entry earlier, const char *source)
{
    if (!strcasestr(earlier.text, "initiali") || strcasestr(entry.text, "undeclared"))
        return false;
    AUTO_FREE char *declaration = copy_line(source, &earlier.line), *use = copy_line(source, &entry.line);
    struct glsl_token name = {.text = declaration};
    for (struct glsl_token next = name; glsl_next(&next) && !glsl_is(next, "=");)
        name = next;
    AUTO_FREE char *word = glsl_token_text(name);
    return glsl_is_word_character(*word) && glsl_mentions(use, word);
}

static bool lacks_precision(const struct entry *entry)
{
    return strcasestr(entry->text, "no precision") || strcasestr(entry->text, "no default precision");
}

/* A compiler that has met a mistake reports more on that line: each operator around it, and each overload of a
 * function that it might have meant. A declaration with a wrong name or type is reported again wherever it is used,
 * and a missing default precision at each declaration. */
static bool follows_from_earlier(const struct entry *entry, const entry_list *entries, const char *source)
{
    for (const struct entry *earlier = entries->items; earlier < entry; earlier++)
        if (earlier->is_error && earlier->line &&
            (earlier->line == entry->line || strcmp(earlier->after_place, entry->after_place) == 0 ||
             (lacks_precision(earlier) && lacks_precision(entry)) || uses_mistyped_variable(*entry, *earlier, source)))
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
    long line = entry->line;
    text = copy_line(source, &line);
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
        if (!has_placed_error || (entry->is_error && entry->line && !follows_from_earlier(entry, &entries, source)))
            add_entry(items, entry, source);
    array_finish(&entries);
    free(copy);
    return items;
}
