/* The table in JSON and as CSV. */
#include <inttypes.h>

#include "replay/questions/mesh/mesh.h"

static const uint32_t *row_words(const struct mesh *mesh, uint64_t row, struct row_place *place)
{
    if (mesh->outputs.corners)
        return mesh->outputs.words + row * mesh->outputs.layout.words;
    *place = row_locate(&mesh->elements, row);
    return outputs_find(&mesh->outputs, *place);
}

static uint32_t index_at(const struct draw_elements *elements, struct row_place place)
{
    return elements->indices.items[elements->parts.items[place.part].first_index + place.element];
}

static void add_place(const struct mesh *mesh, uint64_t row, struct row_place place, cJSON *item)
{
    json_add_count(item, "row", row);
    if (mesh->outputs.corners) {
        json_add_count(item, "primitive", row / mesh->outputs.corners);
        return;
    }
    json_add_count(item, "part", place.part);
    json_add_count(item, "instance", place.instance);
    json_add_count(item, "element", place.element);
    if (mesh->elements.index_type)
        json_add_count(item, "index", index_at(&mesh->elements, place));
    if (place.vertex == VERTEX_RESTART)
        cJSON_AddTrueToObject(item, "restart");
    else
        cJSON_AddNumberToObject(item, "vertex", (double)place.vertex);
}

void mesh_add_rows(const struct mesh *mesh, struct page page, cJSON *rows)
{
    AUTO_FREE double *values = NEW_ARRAY(double, 4 + mesh->outputs.layout.words);
    for (uint64_t row = page.first; row < page.end; row++) {
        struct row_place place = {0};
        const uint32_t *words = row_words(mesh, row, &place);
        cJSON *item = json_add_item(rows);
        add_place(mesh, row, place, item);
        cJSON *inputs = cJSON_AddArrayToObject(item, "inputs"), *outputs = cJSON_AddArrayToObject(item, "outputs");
        array_for_each(input, &mesh->inputs)
            cJSON_AddItemToArray(inputs, input_value(input, &mesh->elements, place, values)
                                             ? json_numbers(values, input->type->rows)
                                             : cJSON_CreateNull());
        array_for_each(column, &mesh->outputs.layout.columns)
            cJSON_AddItemToArray(outputs, words ? json_numbers(output_values(words, column, values), column->components)
                                                : cJSON_CreateNull());
    }
}

static void write_place(const struct mesh *mesh, uint64_t row, struct row_place place, struct bytes *csv)
{
    if (mesh->outputs.corners) {
        bytes_printf(csv, "%" PRIu64 ",%" PRIu64, row, row / mesh->outputs.corners);
        return;
    }
    bytes_printf(csv, "%" PRIu64 ",%zu,%" PRIu64 ",%" PRIu64 ",", row, place.part, place.instance, place.element);
    if (mesh->elements.index_type)
        bytes_printf(csv, "%u", index_at(&mesh->elements, place));
    bytes_printf(csv, ",");
    if (place.vertex != VERTEX_RESTART)
        bytes_printf(csv, "%" PRId64, place.vertex);
}

void mesh_write_csv(const struct mesh *mesh, struct page page, struct bytes *csv)
{
    AUTO_FREE double *values = NEW_ARRAY(double, 4 + mesh->outputs.layout.words);
    bytes_printf(csv, mesh->outputs.corners ? "row,primitive" : "row,part,instance,element,index,vertex");
    array_for_each(input, &mesh->inputs)
        csv_append_headings(csv, "in.", input->name, input->type->rows);
    array_for_each(column, &mesh->outputs.layout.columns)
        csv_append_headings(csv, "out.", column->name, column->components);
    bytes_printf(csv, "\n");
    for (uint64_t row = page.first; row < page.end; row++) {
        struct row_place place = {0};
        const uint32_t *words = row_words(mesh, row, &place);
        write_place(mesh, row, place, csv);
        array_for_each(input, &mesh->inputs)
            csv_append_numbers(csv, input_value(input, &mesh->elements, place, values) ? values : NULL,
                               input->type->rows);
        array_for_each(column, &mesh->outputs.layout.columns)
            csv_append_numbers(csv, words ? output_values(words, column, values) : NULL, column->components);
        bytes_printf(csv, "\n");
    }
}
