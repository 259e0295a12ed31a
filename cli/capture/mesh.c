#include "cli/core/columns.h"
#include "cli/core/output.h"

static void print_summary(const cJSON *answer)
{
    const cJSON *parts = json_at(answer, "parts"), *only = cJSON_GetArraySize(parts) == 1 ? parts->child : NULL;
    printf("Draw %.0f (call %.0f): %s", json_number(answer, "draw"), json_number(answer, "call"),
           json_string(answer, "mode"));
    if (only && cJSON_IsString(json_at(answer, "index_type")))
        printf(", %.0f indices (%s)", json_number(only, "count"), json_string(answer, "index_type"));
    else if (only)
        printf(", %.0f vertices", json_number(only, "count"));
    else if (parts->child)
        printf(", %d parts", cJSON_GetArraySize(parts));
    if (only && json_number(only, "instances") != 1)
        printf(", %.0f instances", json_number(only, "instances"));
    printf(", %.0f primitive%s", json_number(answer, "primitives"), plural(json_number(answer, "primitives")));
    if (strcmp(json_string(answer, "stage"), "last") == 0 && json_at(answer, "last_stage"))
        printf(" after the %s stage", json_string(answer, "last_stage"));
    printf("\n");
}

static void print_inputs(const cJSON *answer)
{
    struct columns columns = {0};
    json_for_each(input, answer, "inputs") {
        columns_add(&columns, "  %.0f", json_number(input, "location"));
        columns_add(&columns, "%s", json_string(input, "name"));
        if (!json_at(input, "format")) {
            columns_add(&columns, "no array: a constant");
        } else {
            double buffer = json_number(input, "buffer");
            columns_add(&columns, "%.0f x %s%s", json_number(input, "size"), json_string(input, "format"),
                        json_bool(input, "normalized") ? ", normalized" : "");
            if (strcmp(json_string(input, "source"), "client") == 0)
                columns_add(&columns, "the program's memory");
            else if (buffer == 0)
                columns_add(&columns, "a deleted buffer + %.0f", json_number(input, "offset"));
            else
                columns_add(&columns, "buffer %.0f + %.0f", buffer, json_number(input, "offset"));
            columns_add(&columns, "stride %.0f", json_number(input, "stride"));
            if (json_number(input, "divisor") > 0)
                columns_add(&columns, "divisor %.0f", json_number(input, "divisor"));
        }
        columns_end_row(&columns);
    }
    columns_print(&columns);
}

static bool tells_something(const cJSON *answer, const char *key)
{
    const cJSON *parts = json_at(answer, "parts");
    bool is_instanced = false;
    json_for_each_in(part, parts)
        is_instanced |= json_number(part, "instances") > 1;
    if (strcmp(key, "vertex") == 0)
        return !json_at(json_at(answer, "rows")->child, "primitive");
    return json_at(json_at(answer, "rows")->child, key) &&
           (strcmp(key, "part") != 0 || cJSON_GetArraySize(parts) > 1) &&
           (strcmp(key, "instance") != 0 || is_instanced);
}

static void print_rows(const cJSON *answer)
{
    static const char *const keys[] = {"row", "primitive", "part", "instance", "index", "vertex"}, *const sides[] = {
                                                                                                       "inputs",
                                                                                                       "outputs"};
    struct columns columns = {0};
    bool shown[LENGTH(keys)];
    for (size_t i = 0; i < LENGTH(keys); i++)
        if ((shown[i] = tells_something(answer, keys[i])))
            columns_add(&columns, "%s", keys[i]);
    for (int side = 0; side < 2; side++)
        json_for_each(item, answer, sides[side])
            columns_add(&columns, "%s %s", side ? "out" : "in", json_string(item, "name"));
    columns_end_row(&columns);
    json_for_each(row, answer, "rows") {
        for (size_t i = 0; i < LENGTH(keys); i++)
            if (shown[i] && json_at(row, keys[i]))
                columns_add(&columns, "%.0f", json_number(row, keys[i]));
        if (json_at(row, "restart"))
            columns_add(&columns, "restart");
        for (int side = 0; side < 2 && !json_at(row, "restart"); side++)
            json_for_each_in(item, json_at(row, sides[side]))
                columns_add_numbers(&columns, item);
        columns_end_row(&columns);
    }
    printf("\n");
    columns_print(&columns);
}

static void print_mesh(const cJSON *answer)
{
    const cJSON *obj = json_at(answer, "obj");
    print_summary(answer);
    print_inputs(answer);
    if (json_at(answer, "rows")->child)
        print_rows(answer);
    if (obj)
        printf("The OBJ has %.0f vertices, placed by %s.\n", json_number(obj, "vertices"),
               printable(json_string(obj, "position")));
    print_table_end(answer);
}

const struct command mesh_command = {
    .question = &mesh_question,
    .print = print_mesh,
    .options = {{"output", 'o', "PATH", "write the table as CSV, or the mesh as OBJ"}},
};
