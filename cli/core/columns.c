#include "cli/core/columns.h"

#include <math.h>
#include <stdarg.h>
#include <uniwidth.h>

#include "cli/core/output.h"

void columns_add(struct columns *columns, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    *array_add(&columns->cells) = text_copy(printable(text));
}

void columns_add_from(struct columns *columns, const cJSON *object, const char *template)
{
    AUTO_FREE char *format = template_fill(template, object, append_printable);
    char *row_end = format, *rest = strsep(&row_end, "\n");
    for (const char *cell; (cell = strsep(&rest, "\t"));)
        columns_add(columns, cell, NULL);
    if (row_end)
        columns_end_row(columns);
}

void columns_add_numbers(struct columns *columns, const cJSON *numbers)
{
    AUTO_FREE struct bytes text = {0};
    json_for_each_in(number, numbers) {
        double value = number->valuedouble;
        bytes_append(&text, " ", text.size > 0);
        if (cJSON_IsString(number))
            bytes_printf(&text, "%s", number->valuestring);
        else
            bytes_printf(&text, value == (double)(int64_t)fmax(fmin(value, UINT32_MAX), INT32_MIN) ? "%.0f" : "%.6g",
                         value);
    }
    columns_add(columns, "%s", cJSON_IsArray(numbers) ? bytes_text(&text) : "?");
}

void columns_end_row(struct columns *columns)
{
    *array_add(&columns->cells) = NULL;
}

static int width_of(const char *cell)
{
    return u8_strwidth((const uint8_t *)cell, "UTF-8");
}

void columns_print(struct columns *columns)
{
    int *widths = memory_zeroed((columns->cells.count + 1) * sizeof *widths), *width = widths, gap = 0;
    array_for_each(cell, &columns->cells) {
        if (*cell && width_of(*cell) > *width)
            *width = width_of(*cell);
        width = *cell ? width + 1 : widths;
    }
    array_for_each(cell, &columns->cells) {
        if (!*cell || **cell)
            printf("%*s%s", *cell ? gap : 0, "", *cell ?: "\n");
        gap = !*cell ? 0 : (**cell ? 0 : gap) + *width + (*width ? 2 : 0) - width_of(*cell);
        width = *cell ? width + 1 : widths;
        free(*cell);
    }
    free(widths);
    array_finish(&columns->cells);
}

void print_table_end(const cJSON *answer)
{
    double first = json_optional_number(answer, "first"), shown = cJSON_GetArraySize(json_at(answer, "rows"));
    if (shown > 0 && shown < json_number(answer, "row_count"))
        print_from(answer, "Rows %.0f to %.0f of {row_count}; --first and --count choose others.\n", first,
                   first + shown - 1);
    json_for_each_in(note, json_at(answer, "notes"))
        printf("Note: %s.\n", printable(note->valuestring));
    print_if_present(answer, "Wrote {path}\n");
}
