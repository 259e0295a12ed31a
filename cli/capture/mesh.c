#include "cli/core/columns.h"
#include "cli/core/output.h"

static void print_summary(const cJSON *answer)
{
    const cJSON *parts = json_at(answer, "parts"), *only = cJSON_GetArraySize(parts) == 1 ? parts->child : NULL;
    print_from(answer, "Draw {draw} (call {call}): {mode}");
    if (only && cJSON_IsString(json_at(answer, "index_type")))
        print_from(only, ", {count} indices (%s)", json_string(answer, "index_type"));
    else if (only)
        print_from(only, ", {count} vertices");
    else if (parts->child)
        printf(", %d parts", cJSON_GetArraySize(parts));
    if (only && json_number(only, "instances") != 1)
        print_from(only, ", {instances} instances");
    print_from(answer, ", {primitives#primitive}");
    if (strcmp(json_string(answer, "stage"), "last") == 0)
        print_if_present(answer, " after the {last_stage} stage");
    printf("\n");
}

static void print_inputs(const cJSON *answer)
{
    struct columns columns = {0};
    json_for_each(input, answer, "inputs") {
        columns_add_from(&columns, input, "  {location}\t{name}");
        if (!json_at(input, "format")) {
            columns_add(&columns, "a constant, since no array is enabled");
        } else {
            columns_add_from(&columns, input, "{size} x {format}{normalized?, normalized}");
            columns_add_from(&columns, input,
                             strcmp(json_string(input, "source"), "client") == 0 ? "the program's memory"
                             : json_number(input, "buffer") == 0                 ? "a deleted buffer + {offset}"
                                                                                 : "buffer {buffer} + {offset}");
            columns_add_from(&columns, input,
                             json_number(input, "divisor") > 0 ? "stride {stride}\tdivisor {divisor}"
                                                               : "stride {stride}");
        }
        columns_end_row(&columns);
    }
    columns_print(&columns);
}

static bool is_useful_column(const cJSON *answer, const char *key)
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
    static const char *const keys[] = {"row", "primitive", "part", "instance", "index", "vertex"};
    static const char *const sides[] = {"inputs", "outputs"};
    struct columns columns = {0};
    bool shown[LENGTH(keys)];
    for (size_t i = 0; i < LENGTH(keys); i++)
        if ((shown[i] = is_useful_column(answer, keys[i])))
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
    print_summary(answer);
    print_inputs(answer);
    if (json_at(answer, "rows")->child)
        print_rows(answer);
    print_if_present(answer, "The OBJ file has {obj.vertices} vertices, whose positions come from {obj.position}.\n");
    print_table_end(answer);
}

const struct command mesh_command = {
    .question = &mesh_question,
    .print = print_mesh,
    .options = {{"output", 'o', "PATH", "write the table as CSV, or the mesh as OBJ"}},
};
