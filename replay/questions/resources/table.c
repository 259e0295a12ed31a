#include "replay/questions/resources/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/options/settings.h"
#include "replay/file/call_text.h"

enum { USUAL_PAGE = 100, LONGEST_PAGE = 100000, NUMBER_ROOM = 32 };

bool page_parse(const struct options *options, uint64_t rows, bool is_for_file, struct page *page, struct error *error)
{
    uint64_t first = 0, count = is_for_file ? rows : USUAL_PAGE;
    if (!options_count(options, "first", &first, error) || !options_count(options, "count", &count, error))
        return false;
    if (first > 0 && first >= rows)
        return fail(error, "--first: there is no row %" PRIu64 "; the table has %" PRIu64 ", counted from 0", first,
                    rows);
    *page = (struct page){first, count < rows - first ? first + count : rows};
    return is_for_file || page->end - first <= LONGEST_PAGE ||
           fail(error, "--count: a page has at most %d rows; ask for fewer, or for --format csv", LONGEST_PAGE);
}

static int number_text(char text[NUMBER_ROOM], double value)
{
    if (!isfinite(value))
        return snprintf(text, NUMBER_ROOM, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
    if (value == floor(value) && fabs(value) <= UINT32_MAX)
        return snprintf(text, NUMBER_ROOM, "%.0f", value);
    int length = 0;
    for (int digits = 6; digits <= 9 && (!length || strtof(text, NULL) != (float)value); digits++)
        length = snprintf(text, NUMBER_ROOM, "%.*g", digits, (float)value);
    return length;
}

void number_append(struct bytes *out, double value)
{
    char *room = (char *)bytes_reserve(out, NUMBER_ROOM);
    out->size += number_text(room, value);
}

cJSON *json_numbers(const double *values, int count)
{
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < count; i++) {
        char text[NUMBER_ROOM];
        number_text(text, values[i]);
        cJSON_AddItemToArray(array,
                             isfinite(values[i]) ? cJSON_CreateNumber(strtod(text, NULL)) : cJSON_CreateString(text));
    }
    return array;
}

void csv_append_field(struct bytes *out, const char *text)
{
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    bytes_printf(out, "%s", quote);
    for (; *text; text++)
        bytes_printf(out, *text == '"' ? "\"%c" : "%c", *text);
    bytes_printf(out, "%s", quote);
}

bool format_parse(const struct options *options, const char *const *names, int count, int *format, struct error *error)
{
    const char *chosen = options_get(options, "format"), *ending = strrchr(options_get(options, "output") ?: "", '.');
    if (chosen)
        return parse_choice(chosen, "format", names, count, format, error) || option_blame("format", error);
    for (int i = 0; ending && i < count; i++)
        if (strcasecmp(ending + 1, names[i]) == 0)
            *format = i;
    return true;
}

void answer_note(cJSON *answer, const char *format, ...)
{
    struct error note;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.text, sizeof note.text, format, arguments);
    va_end(arguments);
    cJSON_AddItemToArray(json_at(answer, "notes") ?: cJSON_AddArrayToObject(answer, "notes"), json_text(note.text));
}

void json_add_enum(cJSON *object, const char *key, enum gl_group group, GLenum value)
{
    struct bytes text = {0};
    enum_text(&text, group, value);
    json_add_text(object, key, bytes_text(&text));
    bytes_finish(&text);
}
