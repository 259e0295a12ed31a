#include "replay/questions/state/sheet.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "khronos/enums.h"
#include "replay/engine/program.h"
#include "replay/file/call_text.h"

void sheet_find_programs(struct sheet *sheet)
{
    const struct record *record = &sheet->walk.record;
    sheet->program_count = 0;
    sheet->has_several_programs = false;
    for (size_t i = 0; i < LENGTH(pipeline_stages); i++) {
        GLenum stage = pipeline_stages[i].type;
        bool is_unused = stage == GL_COMPUTE_SHADER ? record_is_draw(record) : record_is_dispatch(record);
        struct stage_program program = {stage, replay_stage_program(sheet->replay, stage),
                                        history_program(sheet->history, stage), false};
        if (!program.object || !program.entity || (is_unused && !replay_program(sheet->replay)))
            continue;
        for (int earlier = 0; earlier < sheet->program_count; earlier++)
            program.is_repeat |= sheet->programs[earlier].object == program.object;
        sheet->has_several_programs |= sheet->program_count && !program.is_repeat;
        sheet->programs[sheet->program_count++] = program;
    }
}

bool sheet_open(struct sheet *sheet, struct inspector *inspector, struct error *error)
{
    *sheet = (struct sheet){.history = &sheet->walk.history, .parts = cJSON_CreateArray()};
    return walk_start(&sheet->walk, inspector->capture, error) && (sheet->outline = outline_get(inspector, error)) &&
           (sheet->replay = inspector_replay(inspector, error));
}

bool sheet_start(struct sheet *sheet, struct inspector *inspector, uint64_t call, struct error *error)
{
    return sheet_open(sheet, inspector, error) && sheet_move(sheet, call, error);
}

bool sheet_move(struct sheet *sheet, uint64_t call, struct error *error)
{
    if (!walk_to(&sheet->walk, call, error))
        return false;
    /* A draw is shown with the buffers that it reads, not with what it makes of them. */
    const struct record *record = &sheet->walk.record;
    if (!(record_is_draw(record) || record_is_dispatch(record)
              ? replay_seek_before_call(sheet->replay, call, &record, error)
              : replay_seek_call(sheet->replay, call, error)))
        return false;
    if (!replay_context(sheet->replay) || !sheet->history->current)
        return fail(error, "no context is current at call %" PRIu64 "; choose another call", call);
    sheet->gl = replay_gl(sheet->replay);
    sheet->context = &sheet->history->current->own;
    sheet_find_programs(sheet);
    return true;
}

void sheet_finish(struct sheet *sheet)
{
    if (sheet->gl)
        gl_succeeded(sheet->gl);
    walk_finish(&sheet->walk);
    cJSON_Delete(sheet->parts);
    bytes_finish(&sheet->group);
    bytes_finish(&sheet->text);
}

bool sheet_describe_call(const struct sheet *sheet, cJSON *answer, struct error *error)
{
    struct call_reader reader = {.outline = sheet->outline};
    bool read = call_reader_read(&reader, sheet->walk.call, error);
    if (read)
        call_describe(&reader, answer);
    call_reader_finish(&reader);
    /* In an answer, `error` would say that the question failed. */
    cJSON_AddItemToObject(answer, "gl_error", cJSON_DetachItemFromObject(answer, "error"));
    return read;
}

static void sheet_describe_object(const struct sheet *sheet, cJSON *item, const struct entity *object)
{
    object = outline_entity(sheet->outline, object);
    entity_describe(item, object, entity_label(object, sheet->walk.call));
    if (object->born >= 0)
        json_add_count(item, "made_by", object->born);
}

static void append_formatted(struct bytes *out, const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    bytes_printf(out, "%s", text);
    free(text);
}

void sheet_enter(struct sheet *sheet, enum stage stage, const char *group_format, ...)
{
    va_list arguments;
    va_start(arguments, group_format);
    sheet->stage = stage;
    sheet->group.size = 0;
    if (group_format)
        append_formatted(&sheet->group, group_format, arguments);
    va_end(arguments);
}

/* Returns where the part's text will start. */
static size_t separate(struct sheet *sheet)
{
    bytes_printf(&sheet->text, sheet->parts->child ? ", " : "");
    return sheet->text.size;
}

void put_bool(struct sheet *sheet, bool value)
{
    separate(sheet);
    bytes_printf(&sheet->text, value ? "true" : "false");
    cJSON_AddItemToArray(sheet->parts, cJSON_CreateBool(value));
}

void put_integer(struct sheet *sheet, int64_t value)
{
    separate(sheet);
    bytes_printf(&sheet->text, "%" PRId64, value);
    cJSON_AddItemToArray(sheet->parts, cJSON_CreateNumber((double)value));
}

void put_mask(struct sheet *sheet, uint32_t value)
{
    separate(sheet);
    bytes_printf(&sheet->text, "0x%02X", value);
    cJSON_AddItemToArray(sheet->parts, cJSON_CreateNumber(value));
}

/* With the fewest digits that give the same float back. JSON has no number for the others, so they are strings. */
void put_float(struct sheet *sheet, float value)
{
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, isnan(value) ? NAN : value);
        if (strtof(text, NULL) == value)
            break;
    }
    separate(sheet);
    bytes_printf(&sheet->text, "%s", text);
    cJSON_AddItemToArray(sheet->parts, isfinite(value) ? cJSON_CreateNumber(strtod(text, NULL)) : json_text(text));
}

void put_enum(struct sheet *sheet, enum gl_group group, GLenum value)
{
    size_t start = separate(sheet);
    if (value == GL_NONE && !gl_enum_name(group, value))
        bytes_printf(&sheet->text, "GL_NONE");
    else
        enum_text(&sheet->text, group, value);
    cJSON_AddItemToArray(sheet->parts, json_text(bytes_text(&sheet->text) + start));
}

void put_text(struct sheet *sheet, const char *format, ...)
{
    size_t start = separate(sheet);
    va_list arguments;
    va_start(arguments, format);
    append_formatted(&sheet->text, format, arguments);
    va_end(arguments);
    cJSON_AddItemToArray(sheet->parts, json_text(bytes_text(&sheet->text) + start));
}

int64_t origin_of(const struct entity *owner, GLenum pname, uint32_t index)
{
    const struct entry *entry = entity_entry(owner, pname, index);
    return entry ? entry->set_by : owner->born < 0 ? BEFORE_CAPTURE : NO_CALL;
}

cJSON *sheet_add_fact(struct sheet *sheet, const char *name, bool is_default)
{
    cJSON *item = json_add_item(sheet->stages[sheet->stage]), *parts = sheet->parts;
    if (sheet->group.size)
        json_add_text(item, "group", bytes_text(&sheet->group));
    json_add_text(item, "name", name);
    if (parts->child && parts->child->next)
        sheet->parts = cJSON_CreateArray();
    else
        parts = cJSON_DetachItemFromArray(parts, 0) ?: cJSON_CreateNull();
    cJSON_AddItemToObject(item, "value", parts);
    json_add_text(item, "text", bytes_text(&sheet->text));
    cJSON_AddBoolToObject(item, "default", is_default);
    sheet->text.size = 0;
    return item;
}

cJSON *sheet_add(struct sheet *sheet, const char *name, bool is_default, int64_t set_by)
{
    cJSON *item = sheet_add_fact(sheet, name, is_default);
    cJSON_AddStringToObject(item, "origin",
                            set_by >= 0         ? "call"
                            : set_by == NO_CALL ? "initial"
                                                : "before the capture");
    cJSON_AddItemToObject(item, "set_by", set_by >= 0 ? cJSON_CreateNumber((double)set_by) : cJSON_CreateNull());
    return item;
}

cJSON *sheet_add_binding(struct sheet *sheet, const char *name, const struct entity *owner, GLenum pname,
                         uint32_t index)
{
    const struct entity *object = entity_bound(owner, pname, index);
    char *details = text_copy(bytes_text(&sheet->text));
    cJSON *described = object ? cJSON_CreateObject() : NULL;
    if (object)
        sheet_describe_object(sheet, described, object);
    cJSON_Delete(sheet->parts);
    cJSON_AddItemToArray(sheet->parts = cJSON_CreateArray(), cJSON_CreateNumber(object ? object->name : 0));
    sheet->text.size = 0;
    bytes_printf(&sheet->text, "%s%s%s",
                 object     ? json_string(described, "text")
                 : *details ? ""
                            : "none",
                 object && *details ? ", " : "", details);
    free(details);
    cJSON *item = sheet_add(sheet, name, !object, origin_of(owner, pname, index));
    cJSON_AddItemToObject(item, "object", described);
    return item;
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
