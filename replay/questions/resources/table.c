#include "replay/questions/resources/table.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { USUAL_PAGE = 100, LONGEST_PAGE = 100000 };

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

int float_text(char text[NUMBER_ROOM], float value)
{
    int length = 0;
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG && (!length || strtof(text, NULL) != value); digits++)
        length = snprintf(text, NUMBER_ROOM, "%.*g", digits, isnan(value) ? NAN : value);
    return length;
}

static int number_text(char text[NUMBER_ROOM], double value)
{
    bool is_whole = value == floor(value) && fabs(value) <= UINT32_MAX;
    return is_whole ? snprintf(text, NUMBER_ROOM, "%.0f", value) : float_text(text, (float)value);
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

void csv_append_headings(struct bytes *out, const char *prefix, const char *name, int components)
{
    const char *quote = strpbrk(name, ",\"\r\n") ? "\"" : "";
    for (int c = 0; c < components; c++) {
        bytes_printf(out, ",%s%s", quote, prefix);
        for (const char *at = name; *at; at++)
            bytes_printf(out, *at == '"' ? "\"%c" : "%c", *at);
        if (components > 1)
            bytes_printf(out, components > 4 ? ".%d" : ".%c", components > 4 ? c : "xyzw"[c]);
        bytes_printf(out, "%s", quote);
    }
}

void csv_append_numbers(struct bytes *out, const double *values, int components)
{
    for (int c = 0; c < components; c++) {
        bytes_append(out, ",", 1);
        if (values)
            number_append(out, values[c]);
    }
}

bool format_parse(const struct options *options, const char *const *names, int count, int *format, struct error *error)
{
    const char *ending = strrchr(options_get(options, "output") ?: "", '.');
    for (int i = 0; ending && i < count; i++)
        if (strcasecmp(ending + 1, names[i]) == 0)
            *format = i;
    return options_choice(options, "format", names, count, format, error);
}
