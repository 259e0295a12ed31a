/* Prints the answers of `resources` and `resource`. */
#include "cli/core/columns.h"
#include "cli/core/output.h"

enum { MOST_RUNS_IN_LIST = 3, MOST_RUNS_ALONE = 12 };

/* "0-3, 7 and 12 more". The caller frees it. */
static char *runs_text(const cJSON *numbers, int most_runs)
{
    struct bytes text = {0};
    const cJSON *number = numbers->child;
    int rest = cJSON_GetArraySize(numbers);
    for (int runs = 0; number && runs < most_runs; runs++, rest--, number = number->next) {
        double first = number->valuedouble;
        for (; number->next && number->next->valuedouble == number->valuedouble + 1; rest--)
            number = number->next;
        bytes_printf(&text, first == number->valuedouble ? "%s%.0f" : "%s%.0f-%.0f", runs ? ", " : "", first,
                     number->valuedouble);
    }
    if (rest)
        bytes_printf(&text, " and %d more", rest);
    return bytes_text(&text);
}

static char *size_text(const cJSON *bytes)
{
    double size = cJSON_GetNumberValue(bytes);
    return !cJSON_IsNumber(bytes) ? text_copy("unknown")
           : size < 1024          ? text_format("%.0f B", size)
           : size < 1024 * 1024   ? text_format("%.1f KiB", size / 1024)
                                  : text_format("%.1f MiB", size / (1024 * 1024));
}

static char *shape_text(const cJSON *resource)
{
    struct bytes text = {0};
    double layers = json_optional_number(resource, "layers"), levels = json_optional_number(resource, "level_count");
    if (json_at(resource, "format"))
        bytes_printf(&text, layers > 1 ? "%s %.0fx%.0fx%.0f" : "%s %.0fx%.0f", json_string(resource, "format"),
                     json_number(resource, "width"), json_number(resource, "height"), layers);
    else
        bytes_printf(&text, "%s",
                     json_at(resource, "usage")       ? json_string(resource, "usage")
                     : json_at(resource, "memory_of") ? "no image"
                                                      : "no storage");
    if (json_optional_number(resource, "faces") > 1)
        bytes_printf(&text, ", cube");
    if (levels > 1)
        bytes_printf(&text, ", %.0f levels", levels);
    if (json_optional_number(resource, "samples") > 0)
        bytes_printf(&text, ", %.0f samples", json_optional_number(resource, "samples"));
    if (json_at(resource, "mapped"))
        bytes_printf(&text, ", mapped");
    if (json_at(resource, "memory_of"))
        bytes_printf(&text, ", in %s", json_string(json_at(resource, "memory_of"), "id"));
    return bytes_text(&text);
}

static char *roles_text(const cJSON *resource)
{
    struct bytes text = {0};
    json_for_each(use, resource, "uses")
        if (!strstr(bytes_text(&text), json_string(use, "role")))
            bytes_printf(&text, "%s%s", text.size ? ", " : "", json_string(use, "role"));
    bytes_printf(&text, text.size ? "" : "unused");
    return bytes_text(&text);
}

static void add_owned(struct columns *columns, char *text)
{
    columns_add(columns, "%s", text);
    free(text);
}

static void print_resources(const cJSON *answer)
{
    static const char *const headings[] = {"object",        "label",      "holds",  "size",
                                           "read by draws", "written by", "used as"};
    const cJSON *resources = json_at(answer, "resources");
    struct columns columns = {0};
    bool has_labels = false;
    json_for_each_in(resource, resources)
        has_labels |= json_at(resource, "label") != NULL;
    for (size_t i = 0; resources->child && i < LENGTH(headings); i++)
        columns_add(&columns, "%s", i != 1 || has_labels ? headings[i] : "");
    json_for_each_in(resource, resources) {
        columns_end_row(&columns);
        columns_add_from(&columns, resource,
                         json_at(resource, "deleted") ? "{id}\t(deleted)"
                         : json_at(resource, "label") ? "{id}\t{label}"
                                                      : "{id}\t");
        add_owned(&columns, shape_text(resource));
        add_owned(&columns, size_text(json_at(resource, "bytes")));
        add_owned(&columns, runs_text(json_at(resource, "read_by"), MOST_RUNS_IN_LIST));
        add_owned(&columns, runs_text(json_at(resource, "written_by"), MOST_RUNS_IN_LIST));
        add_owned(&columns, roles_text(resource));
    }
    if (resources->child)
        columns_end_row(&columns);
    columns_print(&columns);
    AUTO_FREE char *total = size_text(json_at(answer, "total_bytes"));
    int count = cJSON_GetArraySize(resources);
    print_from(answer, "%d object%s after call {call}, %s in all.\n", count, plural(count), total);
    print_table_end(answer);
}

static void add_span(struct bytes *text, const cJSON *use, const char *key, const char *word)
{
    const cJSON *span = json_at(use, key);
    double first = span ? span->child->valuedouble : 0, last = span ? span->child->next->valuedouble : 0;
    if (last > 0)
        bytes_printf(text, first == last ? ", %s %.0f" : ", %ss %.0f-%.0f", word, first, last);
}

static void print_uses(const cJSON *resource)
{
    struct columns columns = {0};
    json_for_each(use, resource, "uses") {
        bool reads = json_bool(use, "reads"), writes = json_bool(use, "writes");
        bool by_draws = json_at(use, "draws")->child;
        const cJSON *numbers = json_at(use, by_draws ? "draws" : "calls");
        struct bytes role = {0};
        bytes_printf(&role, "  %s", json_string(use, "role"));
        if (json_at(use, "aspect") && json_length(resource, "aspects") > 1)
            bytes_printf(&role, ", %s", json_string(use, "aspect"));
        add_span(&role, use, "levels", "level");
        add_span(&role, use, "layers", "layer");
        add_owned(&columns, bytes_text(&role));
        AUTO_FREE char *runs = runs_text(numbers, MOST_RUNS_ALONE);
        columns_add(&columns, "%s by %s%s %s",
                    reads && writes ? "read and written"
                    : reads         ? "read"
                                    : "written",
                    by_draws ? "draw" : "call", plural(cJSON_GetArraySize(numbers)), runs);
        columns_end_row(&columns);
    }
    columns_print(&columns);
}

static void add_values(struct columns *columns, const char *name, const cJSON *values)
{
    columns_add(columns, "  %s", name);
    json_for_each_in(value, values)
        cJSON_IsString(value) ? columns_add(columns, "%s", value->valuestring)
                              : columns_add(columns, "%.10g", value->valuedouble);
    columns_end_row(columns);
}

static void print_image(const cJSON *answer)
{
    const cJSON *at = json_at(answer, "at"), *raw = json_at(answer, "raw");
    struct columns columns = {0};
    print_from(answer, "\nLevel {level}");
    if (json_number(json_at(answer, "resource"), "layers") > 1)
        print_from(answer, ", layer {layer}");
    print_if_present(answer, ", face {face}");
    print_if_present(answer, ", sample {sample}");
    print_from(answer, " after call {call}: {width}x{height}{approximate? (approximate)}\n");
    columns_add(&columns, " ");
    for (const char *channel = json_string(answer, "channels"); *channel; channel++)
        strchr("zs", *channel) ? columns_add(&columns, "%s", json_string(answer, "aspect"))
                               : columns_add(&columns, "%c", *channel);
    columns_end_row(&columns);
    add_values(&columns, "min", json_at(answer, "min"));
    add_values(&columns, "max", json_at(answer, "max"));
    if (at)
        add_values(&columns, "there", json_at(at, "value"));
    columns_print(&columns);
    if (json_number(answer, "nan") + json_number(answer, "infinite") > 0)
        print_from(answer, "Texels with NaN: {nan}; with infinity: {infinite}. In a PNG, --nan shows where.\n");
    if (json_at(answer, "path"))
        print_if_present(answer, "Shaded from {range.0:.6g} to {range.1:.6g}.\n");
    if (raw)
        print_from(raw, "The bytes are {format}%s%s, from row 0 on, without padding.\n",
                   json_at(raw, "type") ? " as " : "", json_optional_string(raw, "type"));
}

static void print_rows(const cJSON *answer)
{
    struct columns columns = {0};
    print_from(answer, "\nAfter call {call}");
    print_from(answer, json_at(answer, "layout_from") ? ", laid out as draw {layout_from} reads it:\n" : ":\n");
    columns_add_from(&columns, answer, "row\toffset");
    json_for_each(item, answer, "columns")
        columns_add_from(&columns, item, "{name} ({type})");
    columns_end_row(&columns);
    json_for_each_in(row, json_at(answer, "rows")) {
        columns_add_from(&columns, row, "{row}\t{offset}");
        json_for_each(item, row, "values")
            columns_add_numbers(&columns, item);
        columns_end_row(&columns);
    }
    columns_print(&columns);
}

static void print_resource(const cJSON *answer)
{
    const cJSON *resource = json_at(answer, "resource");
    AUTO_FREE char *shape = shape_text(resource), *size = size_text(json_at(resource, "bytes"));
    print_from(resource, "{text}: %s, %s\n", shape, size);
    print_uses(resource);
    if (json_at(answer, "channels"))
        print_image(answer);
    else if (cJSON_GetArraySize(json_at(answer, "rows")))
        print_rows(answer);
    print_table_end(answer);
}

const struct command resources_command = {.question = &resources_question, .print = print_resources};
const struct command resource_command = {
    .question = &resource_question,
    .print = print_resource,
    .options = {{"output", 'o', "PATH", "write it as .png, .exr, .npy or .raw; a buffer as .csv or .raw"}},
};
