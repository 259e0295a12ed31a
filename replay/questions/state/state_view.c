#include "replay/questions/state/state_view.h"

#include <inttypes.h>
#include <math.h>

#include "khronos/enums.h"
#include "replay/engine/program.h"
#include "replay/file/call_text.h"
#include "replay/questions/resources/table.h"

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
    bool runs_program = record_is_draw(record) || record_is_dispatch(record);
    if (runs_program ? !replay_seek_before_call(view->replay, call, error)
                     : !replay_seek_call(view->replay, call, error))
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
    AUTO(call_reader_finish) struct call_reader reader = {.outline = view->outline};
    bool read = call_reader_read(&reader, view->walk.call, error);
    if (read)
        call_describe(&reader, answer);
    /* In an answer, `error` would say that the question failed. */
    cJSON_AddItemToObject(answer, "gl_error", cJSON_DetachItemFromObject(answer, "error"));
    return read;
}

void state_view_enter(struct state_view *view, enum state_stage stage, const char *group)
{
    view->stage = stage;
    view->group.size = 0;
    bytes_printf(&view->group, "%s", group ?: "");
}

static void put_part(struct state_view *view, cJSON *part, const char *text)
{
    bytes_printf(&view->text, "%s%s", view->parts->child ? ", " : "", text);
    cJSON_AddItemToArray(view->parts, part);
}

void put_bool(struct state_view *view, bool value)
{
    put_part(view, cJSON_CreateBool(value), value ? "true" : "false");
}

void put_integer(struct state_view *view, int64_t value)
{
    put_part(view, cJSON_CreateNumber((double)value), SHORT_TEXT("%" PRId64, value));
}

void put_mask(struct state_view *view, uint32_t value)
{
    put_part(view, cJSON_CreateNumber(value), SHORT_TEXT("0x%02X", value));
}

void put_float(struct state_view *view, float value)
{
    char text[NUMBER_ROOM];
    float_text(text, value);
    put_part(view, isfinite(value) ? cJSON_CreateNumber(strtod(text, NULL)) : json_text(text), text);
}

void put_enum(struct state_view *view, enum gl_group group, GLenum value)
{
    put_text(view, "%s", value == GL_NONE && !gl_enum_name(group, value) ? "GL_NONE" : enum_text(group, value));
}

void put_and_free(struct state_view *view, char *text)
{
    put_part(view, json_text(text), text);
    free(text);
}

int64_t entry_set_by(const struct entity *owner, GLenum pname, uint32_t index)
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
    struct state_value *value = state_view_add(view, name, !object, entry_set_by(owner, pname, index));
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
        bytes_printf(out, "%s", entity_text(value->object, value->label));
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
