/* The mesh as Wavefront OBJ. A vertex that primitives share is written once. */
#include <inttypes.h>
#include <math.h>

#include "replay/questions/mesh/mesh.h"
#include "replay/questions/question.h"

struct writer {
    const struct mesh *mesh;
    const struct input_column *position, *normal, *coordinates;
    struct bytes *obj;
    uint64_t vertices, primitives, left_out;
};

const struct input_column *input_guess(const input_list *inputs, const char *const *words, int components)
{
    for (; *words; words++)
        array_for_each(input, inputs)
            if (strcasestr(input->name, *words) && input->type->rows >= components && input->source != INPUT_CONSTANT &&
                !input->divisor)
                return input;
    return NULL;
}

static void write_line(struct bytes *obj, const char *kind, const double *values, int count)
{
    bytes_printf(obj, "%s", kind);
    for (int c = 0; c < count; c++) {
        bytes_append(obj, " ", 1);
        number_append(obj, isfinite(values[c]) ? values[c] : 0);
    }
    bytes_append(obj, "\n", 1);
}

/* A point at or behind the eye has no place after the division. */
static bool project(const struct stage_outputs *outputs, const uint32_t *words, double position[4])
{
    if (!words)
        return false;
    output_values(words, outputs->layout.columns.items, position);
    for (int c = 0; c < 3; c++)
        position[c] = (float)(position[c] / position[3]);
    return position[3] > 0;
}

/* Returns its number in the file, or 0 if it has no position. */
static uint64_t write_vertex(struct writer *writer, struct row_place place, const uint32_t *words)
{
    const struct mesh *mesh = writer->mesh;
    double values[4];
    bool is_known = writer->position ? input_value(writer->position, &mesh->elements, place, values)
                                     : project(&mesh->outputs, words, values);
    if (!is_known || !isfinite(values[0] + values[1] + values[2]))
        return 0;
    write_line(writer->obj, "v", values, 3);
    if (writer->coordinates) {
        input_value(writer->coordinates, &mesh->elements, place, values);
        write_line(writer->obj, "vt", values, 2);
    }
    if (writer->normal) {
        input_value(writer->normal, &mesh->elements, place, values);
        write_line(writer->obj, "vn", values, 3);
    }
    return ++writer->vertices;
}

static void write_primitive(struct writer *writer, const uint64_t numbers[3], int corners)
{
    for (int i = 0; i < corners; i++) {
        if (!numbers[i]) {
            writer->left_out++;
            return;
        }
    }
    writer->primitives++;
    bytes_printf(writer->obj, "%c", "plf"[corners - 1]);
    for (int i = 0; i < corners; i++) {
        bytes_printf(writer->obj, " %" PRIu64, numbers[i]);
        if (corners == 3 && writer->coordinates)
            bytes_printf(writer->obj, "/%" PRIu64, numbers[i]);
        if (corners == 3 && writer->normal)
            bytes_printf(writer->obj, "%s/%" PRIu64, writer->coordinates ? "" : "/", numbers[i]);
    }
    bytes_printf(writer->obj, "\n");
}

static void write_instance(struct writer *writer, const element_list *corners, struct row_place place)
{
    const struct draw_elements *elements = &writer->mesh->elements;
    int count = mode_corners(elements->mode);
    struct map written = {0}; /* numbers in the file, plus 1 */
    uint64_t numbers[3];
    for (size_t i = 0; i < corners->count; i++) {
        place.vertex = element_vertex(elements, &elements->parts.items[place.part], corners->items[i]);
        if (!map_get(&written, place.vertex))
            map_put(&written, place.vertex,
                    (void *)(uintptr_t)(write_vertex(writer, place, outputs_find(&writer->mesh->outputs, place)) + 1));
        numbers[i % count] = (uintptr_t)map_get(&written, place.vertex) - 1;
        if (i % count == (size_t)count - 1)
            write_primitive(writer, numbers, count);
    }
    map_finish(&written, NULL);
}

/* Before the vertex stage, all instances have the same shape. */
static void write_parts(struct writer *writer)
{
    const struct draw_elements *elements = &writer->mesh->elements;
    AUTO_FREE element_list corners = {0};
    array_for_each(part, &elements->parts) {
        struct row_place place = {.part = part - elements->parts.items};
        uint64_t instances = writer->position && !writer->position->divisor && part->instances ? 1 : part->instances;
        elements_assemble(elements, part, &corners);
        for (; corners.count && place.instance < instances; place.instance++) {
            if (elements->parts.count > 1 || instances > 1)
                bytes_printf(writer->obj, "g part_%zu_instance_%" PRIu64 "\n", place.part, place.instance);
            write_instance(writer, &corners, place);
        }
    }
}

static void write_last_stage(struct writer *writer)
{
    const struct stage_outputs *outputs = &writer->mesh->outputs;
    for (uint64_t slot = 0; slot < outputs->slots;) {
        uint64_t numbers[3];
        for (int i = 0; i < outputs->corners; i++)
            numbers[i] = write_vertex(writer, (struct row_place){0}, outputs->words + slot++ * outputs->layout.words);
        write_primitive(writer, numbers, outputs->corners);
    }
}

void mesh_write_obj(const struct mesh *mesh, const struct input_column *position, struct bytes *obj, cJSON *answer)
{
    struct writer writer = {.mesh = mesh, .position = position, .obj = obj};
    if (position) {
        writer.normal = input_guess(&mesh->inputs, (const char *const[]){"norm", NULL}, 3);
        writer.coordinates = input_guess(&mesh->inputs, (const char *const[]){"texc", "tex_c", "uv", NULL}, 2);
    }
    bytes_printf(obj, position ? "# attribute %s\n" : "# %s, divided by w\n",
                 position ? position->name : "gl_Position");
    if (mesh->outputs.corners)
        write_last_stage(&writer);
    else
        write_parts(&writer);
    cJSON *written = cJSON_AddObjectToObject(answer, "obj");
    json_add_text(written, "position", position ? position->name : "gl_Position");
    json_add_count(written, "vertices", writer.vertices);
    json_add_count(written, "primitives", writer.primitives);
    if (writer.left_out)
        answer_note(answer, "the OBJ lacks %" PRIu64 " of the primitives: they have a corner that is %s",
                    writer.left_out,
                    position ? "not known or not finite" : "at or behind the eye (w <= 0), not known or not finite");
}
