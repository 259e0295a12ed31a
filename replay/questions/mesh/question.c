/* `mesh`: a draw's vertices before and after the vertex stage.
 *
 * draw, call, mode, stage (input, output or last), last_stage (vertex, tessellation or geometry), primitives,
 * index_type (or null), restarts, row_count, first, notes[] (what could not be given, and why)
 * parts[]: first (a vertex, or a byte of the indices), count, instances, base_vertex, base_instance
 * inputs[]: name, type, components, location, source (buffer, client or constant); unless constant also buffer,
 *           format, size, normalized, integer, offset, stride, divisor
 * outputs[]: name, type, components
 * rows[]: row, part, instance, element, index, vertex or restart, inputs[][], outputs[][]. A value that is not known
 *         is null in place of its array; nan, inf and -inf are strings. After a geometry or tessellation stage:
 *         row, primitive, inputs (empty), outputs. With a file attached there are no rows.
 * obj: position, vertices, primitives */
#include <inttypes.h>

#include "khronos/enums.h"
#include "replay/questions/mesh/mesh.h"
#include "replay/questions/place.h"
#include "replay/questions/question.h"

enum vertex_data { VERTICES_IN, VERTICES_OUT, VERTICES_RASTERIZED };
enum format { FORMAT_CSV, FORMAT_OBJ, FORMAT_TABLE };
enum { MOST_ROWS_IN_FILE = 1 << 24 };

static const char *const vertex_data_names[] = {"input", "output", "last"};

struct request {
    uint64_t call;
    int stage, format;
    const char *position;
};

static bool request_parse(struct capture_file *capture, const struct options *options, struct request *request,
                          struct error *error)
{
    request->position = options_get(options, "position");
    request->format = options_get(options, "output") ? FORMAT_CSV : FORMAT_TABLE;
    if (!place_parse_call(capture, options, &request->call, error) ||
        !format_parse(options, (const char *const[]){"csv", "obj", "table"}, 3, &request->format, error))
        return false;
    if (!call_is_draw(capture, request->call))
        return fail(error, "call %" PRIu64 " is not a draw, so it has no mesh; `glspy draws` lists the draws",
                    request->call);
    request->stage = request->format == FORMAT_OBJ ? VERTICES_IN : VERTICES_OUT;
    return options_choice(options, "stage", vertex_data_names, LENGTH(vertex_data_names), &request->stage, error);
}

static void describe_elements(const struct draw_elements *elements, cJSON *answer)
{
    json_add_enum(answer, "mode", GROUP_PrimitiveType, elements->mode);
    if (elements->index_type)
        json_add_enum(answer, "index_type", GROUP_DrawElementsType, elements->index_type);
    else
        cJSON_AddNullToObject(answer, "index_type");
    cJSON_AddBoolToObject(answer, "restarts", elements->restarts);
    cJSON *parts = cJSON_AddArrayToObject(answer, "parts");
    array_for_each(part, &elements->parts) {
        cJSON *item = json_add_item(parts);
        json_add_count(item, "first", part->first);
        json_add_count(item, "count", part->count);
        json_add_count(item, "instances", part->instances);
        cJSON_AddNumberToObject(item, "base_vertex", (double)part->base_vertex);
        json_add_count(item, "base_instance", part->base_instance);
    }
    if (elements->lacks_indices)
        answer_note(answer,
                    "the draw asks for more indices than their buffer holds; those beyond its end are left out");
}

static cJSON *describe_column(cJSON *columns, const char *name, GLenum type, int components)
{
    cJSON *item = json_add_item(columns);
    json_add_text(item, "name", name);
    json_add_enum(item, "type", GROUP_AttributeType, type);
    json_add_count(item, "components", components);
    return item;
}

static void note_input_faults(const struct gl_dispatch *gl, const struct input_column *input, cJSON *answer)
{
    if (input->overruns)
        answer_note(answer, "%s: the draw reads outside its buffer, where GL leaves the values undefined", input->name);
    if (input->integer != (input->type->base != GL_FLOAT))
        answer_note(answer, "%s: the array has %s and the shader declares %s, so what the shader gets is undefined",
                    input->name, input->integer ? "integers" : "floats", input->integer ? "floats" : "integers");
    if (input->unreadable)
        answer_note(answer, "%s is not known: %s", input->name,
                    input->source == INPUT_CLIENT ? "its array is enabled, but has neither a buffer nor memory"
                    : !input->buffer           ? "its buffer has been deleted, and only the vertex array still holds it"
                    : buffers_are_readable(gl) ? "the driver refuses to map its buffer"
                                               : "this driver cannot read buffers; replay on one with OpenGL ES 3.0");
}

static void describe_input(const struct gl_dispatch *gl, const struct input_column *input, cJSON *inputs, cJSON *answer)
{
    static const char *const sources[] = {"constant", "buffer", "client"};
    cJSON *item = describe_column(inputs, input->name, input->type->type, input->type->rows);
    json_add_count(item, "location", input->location);
    json_add_text(item, "source", sources[input->source]);
    if (input->source == INPUT_CONSTANT)
        return;
    json_add_count(item, "buffer", input->buffer);
    json_add_enum(item, "format", GROUP_VertexAttribPointerType, input->format);
    json_add_count(item, "size", input->components);
    cJSON_AddBoolToObject(item, "normalized", input->normalized);
    cJSON_AddBoolToObject(item, "integer", input->integer);
    json_add_count(item, "offset", input->offset);
    json_add_count(item, "stride", input->stride);
    json_add_count(item, "divisor", input->divisor);
    note_input_faults(gl, input, answer);
}

static void describe_outputs(struct stage_outputs *outputs, cJSON *answer)
{
    cJSON *columns = cJSON_AddArrayToObject(answer, "outputs");
    array_for_each(column, &outputs->layout.columns)
        describe_column(columns, column->name, column->type, column->components);
    if (outputs->layout.left_out.size)
        answer_note(answer, "not shown, since the shader never writes them or transform feedback cannot take them: %s",
                    bytes_text(&outputs->layout.left_out));
    if (outputs->layout.unfed.size)
        answer_note(answer, "nothing that is drawn depends on %s, so outputs that are computed from it are meaningless",
                    bytes_text(&outputs->layout.unfed));
    if (outputs->cut_short)
        answer_note(answer, "the outputs are too many to keep; the later ones are left out");
}

static const struct input_column *guess_position(const struct mesh *mesh)
{
    return input_guess(&mesh->inputs, (const char *const[]){"pos", "vert", "", NULL}, 2);
}

static bool gather(struct replay *replay, const struct record *draw, struct request *request, struct mesh *mesh,
                   cJSON *answer, struct error *error)
{
    GLenum last = replay_last_vertex_stage(replay);
    bool has_later = last != GL_VERTEX_SHADER;
    struct recorder_request wanted = {request->stage == VERTICES_RASTERIZED, request->format == FORMAT_OBJ};
    struct error cause;
    const char *last_name = !has_later ? "vertex" : last == GL_GEOMETRY_SHADER ? "geometry" : "tessellation";
    json_add_text(answer, "last_stage", last_name);
    if (!elements_read(replay, draw, &mesh->elements, error))
        return false;
    if (!has_later || !wanted.last_stage)
        inputs_read(replay, draw, &mesh->elements, &mesh->inputs);
    if (request->format == FORMAT_OBJ && request->stage == VERTICES_IN && !request->position && !guess_position(mesh)) {
        answer_note(answer, "no attribute of the draw can be a position, so the OBJ has the vertex stage's output");
        request->stage = VERTICES_OUT;
    }
    if (request->stage != VERTICES_IN &&
        !outputs_record(replay, draw, &mesh->elements, wanted, &mesh->outputs, &cause)) {
        if (request->format == FORMAT_OBJ || (has_later && wanted.last_stage))
            return fail(error, "the outputs are not known: %s", cause.text);
        answer_note(answer, "the outputs are not known: %s", cause.text);
        outputs_finish(&mesh->outputs);
    }
    if (has_later && request->stage == VERTICES_OUT)
        answer_note(answer,
                    "a %s stage follows, and may move, add or drop vertices; --stage last shows what it puts out",
                    last_name);
    mesh->rows = mesh->outputs.corners ? mesh->outputs.slots : mesh->elements.rows;
    return true;
}

static bool choose_position(const struct mesh *mesh, const char *name, const struct input_column **position,
                            struct error *error)
{
    *position = name ? NULL : guess_position(mesh);
    array_for_each(input, &mesh->inputs)
        if (name && strcmp(input->name, name) == 0)
            *position = input;
    if (name && !*position)
        return fail(error, "--position: the draw has no attribute '%s'; the table lists those that it has", name);
    return true;
}

static bool present(const struct mesh *mesh, struct request request, struct asking *asking, cJSON *answer,
                    struct error *error)
{
    const struct input_column *position = NULL;
    struct page page = {0, mesh->rows};
    if (request.format != FORMAT_OBJ &&
        !page_parse(&asking->options, mesh->rows, request.format == FORMAT_CSV, &page, error))
        return false;
    if (page.end - page.first > MOST_ROWS_IN_FILE)
        return fail(error,
                    "the draw has %" PRIu64
                    " vertices, too many for one file; take a part as CSV with --first and --count",
                    mesh->rows);
    json_add_count(answer, "row_count", mesh->rows);
    json_add_count(answer, "first", page.first);
    cJSON *rows = cJSON_AddArrayToObject(answer, "rows");
    if (request.format == FORMAT_TABLE) {
        mesh_add_rows(mesh, page, rows);
    } else if (request.format == FORMAT_CSV) {
        mesh_write_csv(mesh, page, &asking->attachment);
        asking->media_type = "text/csv";
    } else {
        if (request.stage == VERTICES_IN && !choose_position(mesh, request.position, &position, error))
            return false;
        mesh_write_obj(mesh, position, &asking->attachment, answer);
        asking->media_type = "model/obj";
    }
    return true;
}

static bool ask_mesh(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    struct request request;
    struct replay *replay;
    const struct record *draw;
    if (!request_parse(inspector->capture, &asking->options, &request, error) ||
        !(replay = inspector_replay(inspector, error)) ||
        !(draw = replay_seek_before_call(replay, request.call, error)))
        return false;
    json_add_call(answer, inspector->capture, request.call);
    cJSON_AddArrayToObject(answer, "notes");

    struct mesh mesh = {.elements.mode = gl_call_get(&draw->call, ROLE_MODE, 0)};
    bool done = draw->error || !draw->context || gather(replay, draw, &request, &mesh, answer, error);
    if (draw->error)
        answer_note(answer, "the draw raised %s in the program, so it has no vertices",
                    gl_enum_name(GROUP_ErrorCode, draw->error) ?: "an error");
    json_add_text(answer, "stage", vertex_data_names[request.stage]);
    json_add_count(answer, "primitives",
                   mesh.outputs.corners ? mesh.rows / mesh.outputs.corners
                   : done               ? elements_count_primitives(&mesh.elements)
                                        : 0);
    describe_elements(&mesh.elements, answer);
    cJSON *inputs = cJSON_AddArrayToObject(answer, "inputs");
    array_for_each(input, &mesh.inputs)
        describe_input(replay_gl(replay), input, inputs, answer);
    describe_outputs(&mesh.outputs, answer);
    done = done && present(&mesh, request, asking, answer, error);
    elements_finish(&mesh.elements);
    inputs_finish(&mesh.inputs);
    outputs_finish(&mesh.outputs);
    return done;
}

const struct question mesh_question = {
    .name = "mesh",
    .summary = "Show or export a draw's vertices and indices, before and after its shaders",
    .ask = ask_mesh,
    .options =
        {
            PLACE_OPTIONS,
            {"stage", 0, "STAGE", "input, output (of the vertex shader) or last (after geometry and tessellation)"},
            {"format", 0, "csv|obj", "the format of --output (the default: from its extension)"},
            {"position", 0, "NAME", "the attribute that an OBJ of the input takes as position"},
            PAGE_OPTIONS,
        },
};
