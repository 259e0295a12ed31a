#include "replay/questions/state/state_view.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "khronos/enums.h"
#include "replay/engine/program.h"
#include "replay/file/call_text.h"

void state_view_find_programs(struct state_view *view)
{
    const struct record *record = &view->walk.record;
    view->program_count = 0;
    view->has_several_programs = false;
    for (size_t i = 0; i < LENGTH(pipeline_stages); i++) {
        GLenum stage = pipeline_stages[i].type;
        bool is_unused = stage == GL_COMPUTE_SHADER ? record_is_draw(record) : record_is_dispatch(record);
        struct stage_program program = {stage, replay_stage_program(view->replay, stage),
                                        history_program(view->history, stage), false};
        if (!program.object || !program.entity || (is_unused && !replay_program(view->replay)))
            continue;
        for (int earlier = 0; earlier < view->program_count; earlier++)
            program.is_repeat |= view->programs[earlier].object == program.object;
        view->has_several_programs |= view->program_count && !program.is_repeat;
        view->programs[view->program_count++] = program;
    }
}

bool state_view_open(struct state_view *view, struct inspector *inspector, struct error *error)
{
    *view = (struct state_view){.history = &view->walk.history, .parts = cJSON_CreateArray()};
    return walk_start(&view->walk, inspector->capture, error) && (view->outline = outline_get(inspector, error)) &&
           (view->replay = inspector_replay(inspector, error));
}

bool state_view_start(struct state_view *view, struct inspector *inspector, uint64_t call, struct error *error)
{
    return state_view_open(view, inspector, error) && state_view_move(view, call, error);
}

bool state_view_move(struct state_view *view, uint64_t call, struct error *error)
{
    if (!walk_to(&view->walk, call, error))
        return false;
    /* A draw is shown with the buffers that it reads, not with what it makes of them. */
    const struct record *record = &view->walk.record;
    if (!(record_is_draw(record) || record_is_dispatch(record)
              ? replay_seek_before_call(view->replay, call, &record, error)
              : replay_seek_call(view->replay, call, error)))
        return false;
    if (!replay_context(view->replay) || !view->history->current)
        return fail(error, "no context is current at call %" PRIu64 "; choose another call", call);
    view->gl = replay_gl(view->replay);
    view->context = &view->history->current->own;
    state_view_find_programs(view);
    return true;
}

void state_view_finish(struct state_view *view)
{
    if (view->gl)
        gl_succeeded(view->gl);
    walk_finish(&view->walk);
    cJSON_Delete(view->parts);
    bytes_finish(&view->group);
    bytes_finish(&view->text);
}

bool state_view_describe_call(const struct state_view *view, cJSON *answer, struct error *error)
{
    struct call_reader reader = {.outline = view->outline};
    bool read = call_reader_read(&reader, view->walk.call, error);
    if (read)
        call_describe(&reader, answer);
    call_reader_finish(&reader);
    /* In an answer, `error` would say that the question failed. */
    cJSON_AddItemToObject(answer, "gl_error", cJSON_DetachItemFromObject(answer, "error"));
    return read;
}

static void append_formatted(struct bytes *out, const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    bytes_printf(out, "%s", text);
    free(text);
}

void state_view_enter(struct state_view *view, enum state_stage stage, const char *group_format, ...)
{
    va_list arguments;
    va_start(arguments, group_format);
    view->stage = stage;
    view->group.size = 0;
    if (group_format)
        append_formatted(&view->group, group_format, arguments);
    va_end(arguments);
}

/* Returns where the part's text will start. */
static size_t separate(struct state_view *view)
{
    bytes_printf(&view->text, view->parts->child ? ", " : "");
    return view->text.size;
}

void put_bool(struct state_view *view, bool value)
{
    separate(view);
    bytes_printf(&view->text, value ? "true" : "false");
    cJSON_AddItemToArray(view->parts, cJSON_CreateBool(value));
}

void put_integer(struct state_view *view, int64_t value)
{
    separate(view);
    bytes_printf(&view->text, "%" PRId64, value);
    cJSON_AddItemToArray(view->parts, cJSON_CreateNumber((double)value));
}

void put_mask(struct state_view *view, uint32_t value)
{
    separate(view);
    bytes_printf(&view->text, "0x%02X", value);
    cJSON_AddItemToArray(view->parts, cJSON_CreateNumber(value));
}

/* With the fewest digits that give the same float back. JSON has no number for the others, so they are strings. */
void put_float(struct state_view *view, float value)
{
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, isnan(value) ? NAN : value);
        if (strtof(text, NULL) == value)
            break;
    }
    separate(view);
    bytes_printf(&view->text, "%s", text);
    cJSON_AddItemToArray(view->parts, isfinite(value) ? cJSON_CreateNumber(strtod(text, NULL)) : json_text(text));
}

void put_enum(struct state_view *view, enum gl_group group, GLenum value)
{
    size_t start = separate(view);
    if (value == GL_NONE && !gl_enum_name(group, value))
        bytes_printf(&view->text, "GL_NONE");
    else
        enum_text(&view->text, group, value);
    cJSON_AddItemToArray(view->parts, json_text(bytes_text(&view->text) + start));
}

void put_text(struct state_view *view, const char *format, ...)
{
    size_t start = separate(view);
    va_list arguments;
    va_start(arguments, format);
    append_formatted(&view->text, format, arguments);
    va_end(arguments);
    cJSON_AddItemToArray(view->parts, json_text(bytes_text(&view->text) + start));
}

int64_t origin_of(const struct entity *owner, GLenum pname, uint32_t index)
{
    const struct entry *entry = entity_entry(owner, pname, index);
    return entry ? entry->set_by : owner->born < 0 ? BEFORE_CAPTURE : NO_CALL;
}

struct state_value *state_view_add(struct state_view *view, const char *name, bool is_default, int64_t set_by)
{
    struct state_value *value = array_add(&view->values);
    *value = (struct state_value){view->stage,          text_copy(bytes_text(&view->group)),
                                  text_copy(name),      .text = text_copy(bytes_text(&view->text)),
                                  .parts = view->parts, .is_default = is_default,
                                  .set_by = set_by,     .offset = -1,
                                  .perhaps_by = -1};
    view->parts = cJSON_CreateArray();
    view->text.size = 0;
    return value;
}

void state_view_add_fact(struct state_view *view, const char *name, bool is_default)
{
    state_view_add(view, name, is_default, SET_BY_NOTHING);
}

void state_view_add_binding(struct state_view *view, const char *name, const struct entity *owner, GLenum pname,
                            uint32_t index)
{
    const struct entity *object = entity_bound(owner, pname, index);
    if (!object && !view->text.size)
        bytes_printf(&view->text, "none");
    cJSON_Delete(view->parts);
    cJSON_AddItemToArray(view->parts = cJSON_CreateArray(), cJSON_CreateNumber(object ? object->name : 0));
    struct state_value *value = state_view_add(view, name, !object, origin_of(owner, pname, index));
    value->object = object ? outline_entity(view->outline, object) : NULL;
    value->label = object ? entity_label(value->object, view->walk.call) : NULL;
}

state_values state_view_take_values(struct state_view *view)
{
    view->values = (state_values){0};
    state_view_add_vertex_input(view);
    state_view_add_programs(view);
    state_view_add_textures(view);
    state_view_add_feedback(view);
    state_view_add_framebuffer(view);
    state_view_add_settings(view);
    gl_succeeded(view->gl);
    return view->values;
}

void state_values_finish(state_values *values)
{
    array_for_each(value, values) {
        free(value->group);
        free(value->name);
        free(value->text);
        cJSON_Delete(value->parts);
    }
    array_finish(values);
}

void state_value_text(struct bytes *out, const struct state_value *value)
{
    if (value->object)
        entity_text(out, value->object, value->label);
    bytes_printf(out, "%s%s", value->object && *value->text ? ", " : "", value->text);
}

const char *pname_text(GLenum pname)
{
    static const char *const distances[] = {"GL_CLIP_DISTANCE0_EXT", "GL_CLIP_DISTANCE1_EXT", "GL_CLIP_DISTANCE2_EXT",
                                            "GL_CLIP_DISTANCE3_EXT", "GL_CLIP_DISTANCE4_EXT", "GL_CLIP_DISTANCE5_EXT",
                                            "GL_CLIP_DISTANCE6_EXT", "GL_CLIP_DISTANCE7_EXT"};
    /* These share their numbers with other names. */
    switch (pname) {
    case GL_CLIP_DISTANCE0_EXT ... GL_CLIP_DISTANCE7_EXT:
        return distances[pname - GL_CLIP_DISTANCE0_EXT];
    case GL_BLEND_EQUATION_RGB:
        return "GL_BLEND_EQUATION_RGB";
    case GL_DRAW_FRAMEBUFFER_BINDING:
        return "GL_DRAW_FRAMEBUFFER_BINDING";
    case GL_COPY_READ_BUFFER_BINDING:
        return "GL_COPY_READ_BUFFER_BINDING";
    case GL_COPY_WRITE_BUFFER_BINDING:
        return "GL_COPY_WRITE_BUFFER_BINDING";
    case GL_TEXTURE_BUFFER_BINDING:
        return "GL_TEXTURE_BUFFER_BINDING";
    default:
        return gl_enum_name(GROUP_GetPName, pname) ?: "?";
    }
}
