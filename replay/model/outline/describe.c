/* Calls and objects as JSON. */
#include "common/json/json.h"
#include "replay/file/call_text.h"
#include "replay/model/outline/parts.h"

void record_describe(const struct record *record, const char *text, cJSON *item)
{
    json_add_count(item, "context", record->context);
    json_add_count(item, "thread", record->thread);
    cJSON_AddStringToObject(item, "name", gl_call_command(&record->call)->name);
    json_add_text(item, "text", text);
    if (record->error)
        json_add_enum(item, "error", GROUP_ErrorCode, record->error);
}

void call_describe(const struct call_reader *reader, cJSON *item)
{
    const struct outline *outline = reader->outline;
    uint64_t call = reader->next - 1;
    bool is_draw = record_is_draw(&reader->record);
    GLuint first_names[OBJECT_KIND_COUNT] = {0};
    json_add_call(item, outline->capture, call);
    json_add_count(item, "frame", outline_frame_of(outline, call)->number);
    record_describe(&reader->record, (const char *)reader->text.data, item);
    if (outline->calls.items[call].uniform)
        json_add_text(item, "uniform", outline->calls.items[call].uniform);
    cJSON *objects = cJSON_AddArrayToObject(item, "objects");
    for (size_t i = outline->calls.items[call].first_object; i < outline_objects_end(outline, call); i++) {
        const struct entity *object = outline->objects.items[i];
        entity_describe(json_add_item(objects), object, entity_label(object, call));
        first_names[object->kind] = first_names[object->kind] ?: object->name;
    }
    const struct outline_pass *pass = is_draw ? outline_pass_of(outline, call) : NULL;
    if (pass)
        json_add_count(item, "pass", pass->number);
    if (is_draw) {
        json_add_count(item, "program", first_names[OBJECT_PROGRAM]);
        json_add_count(item, "framebuffer", first_names[OBJECT_FRAMEBUFFER]);
    }
}
