#include "analysis/live_shaders.h"

#include "common/gl/program/link_record.h"
#include "common/json/json.h"
#include "replay/glsl/compile_log.h"
#include "replay/glsl/shader_text.h"

static struct bytes take_record(struct reader *reader)
{
    uint64_t size = reader_varint(reader);
    const void *data = reader_take(reader, size);
    return (struct bytes){.data = (uint8_t *)data, .size = data ? size : 0};
}

static uint64_t count_lines(const char *text)
{
    uint64_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n' || !text[1];
    return lines;
}

const char *live_program_source(const struct live_program *program, GLenum stage)
{
    return link_record_stage(&program->edited, stage) ?: link_record_stage(&program->linked, stage);
}

static int by_group_and_name(const void *a, const void *b)
{
    const struct live_program *x = a, *y = b;
    return ORDER(x->group, y->group) ?: ORDER(x->name, y->name);
}

bool live_programs_read(struct live_programs *list, struct control *control, struct error *error)
{
    *list = (struct live_programs){0};
    if (!control_ask(control, (struct request){.type = REQUEST_PROGRAMS}, &(struct reply){0}, error))
        return false;
    bytes_append(&list->payload, control->payload.data, control->payload.size);
    for (struct reader reader = {.data = list->payload.data, .size = list->payload.size}; reader_has_more(&reader);) {
        struct live_program *program = array_add(&list->programs);
        program->group = (uint32_t)reader_varint(&reader);
        program->name = (uint32_t)reader_varint(&reader);
        program->label = reader_string(&reader);
        program->linked = take_record(&reader);
        program->edited = take_record(&reader);
    }
    array_sort(&list->programs, by_group_and_name);
    return true;
}

void live_programs_finish(struct live_programs *list)
{
    array_finish(&list->programs);
    bytes_finish(&list->payload);
}

static void add_shaders(cJSON *shaders, const struct live_program *program)
{
    struct link_input input;
    for (struct reader reader = link_record_reader(&program->linked); link_record_next(&reader, &input);) {
        if (input.kind != LINK_STAGE)
            continue;
        const char *source = link_record_stage(&program->edited, input.value) ?: input.text;
        cJSON *item = json_add_item(shaders);
        json_add_text(item, "stage", shader_stage_name(input.value));
        cJSON_AddBoolToObject(item, "edited", strcmp(source, input.text) != 0);
        json_add_count(item, "lines", count_lines(source));
        json_add_text(item, "source", source);
    }
}

cJSON *live_shaders_list(struct control *control, struct error *error)
{
    AUTO(live_programs_finish) struct live_programs list = {0};
    if (!live_programs_read(&list, control, error))
        return NULL;
    cJSON *answer = cJSON_CreateObject(), *items = cJSON_AddArrayToObject(answer, "programs");
    array_for_each(program, &list.programs) {
        cJSON *item = json_add_item(items);
        json_add_count(item, "group", program->group);
        json_add_count(item, "program", program->name);
        json_add_text(item, "label", program->label);
        add_shaders(cJSON_AddArrayToObject(item, "shaders"), program);
    }
    return answer;
}

cJSON *live_shaders_edit(struct control *control, struct shader_choice choice, const char *source, struct reply *reply,
                         struct error *error)
{
    *reply = (struct reply){0};
    struct bytes payload = {.data = (uint8_t *)source, .size = source ? strlen(source) : 0};
    if (source && !*source) {
        error_set(error, "the new shader is empty, so the old one stays in use");
        return NULL;
    }
    control_send(control, (struct request){.type = REQUEST_EDIT, .shader = choice}, source ? &payload : NULL);
    bool applied = control_await(control, reply, error);
    if (!applied && (reply->type != REPLY_FAILED || control->payload.size == 0))
        return NULL;
    cJSON *answer = cJSON_CreateObject(), *warnings = cJSON_AddArrayToObject(answer, "warnings");
    char *text = bytes_text(&control->payload);
    cJSON_AddBoolToObject(answer, "applied", applied);
    json_add_count(answer, "frame", reply->frame);
    for (char *rest = NULL, *line = applied ? strtok_r(text, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest))
        cJSON_AddItemToArray(warnings, json_text(line));
    if (!applied) {
        json_add_text(answer, "error", error->text);
        cJSON_AddItemToObject(answer, "log", shader_log_lines(text, source ?: ""));
    }
    return answer;
}
