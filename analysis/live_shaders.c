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

static void add_shaders(cJSON *shaders, const struct bytes *linked, const struct bytes *edited)
{
    struct link_input input;
    for (struct reader reader = link_record_reader(linked); link_record_next(&reader, &input);) {
        if (input.kind != LINK_STAGE)
            continue;
        const char *source = link_record_stage(edited, input.value) ?: input.text;
        cJSON *item = json_add_item(shaders);
        json_add_text(item, "stage", shader_stage_name(input.value));
        cJSON_AddBoolToObject(item, "edited", strcmp(source, input.text) != 0);
        json_add_count(item, "lines", count_lines(source));
        json_add_text(item, "source", source);
    }
}

static bool comes_before(const cJSON *a, const cJSON *b)
{
    double groups = json_number(a, "group") - json_number(b, "group");
    return groups ? groups < 0 : json_number(a, "program") < json_number(b, "program");
}

cJSON *live_shaders_list(struct control *control, struct error *error)
{
    if (!control_ask(control, (struct request){.type = REQUEST_PROGRAMS}, &(struct reply){0}, error))
        return NULL;
    cJSON *answer = cJSON_CreateObject(), *programs = cJSON_AddArrayToObject(answer, "programs");
    for (struct reader reader = {.data = control->payload.data, .size = control->payload.size};
         reader_has_more(&reader);) {
        cJSON *item = cJSON_CreateObject();
        json_add_count(item, "group", reader_varint(&reader));
        json_add_count(item, "program", reader_varint(&reader));
        json_add_text(item, "label", reader_string(&reader));
        struct bytes linked = take_record(&reader), edited = take_record(&reader);
        add_shaders(cJSON_AddArrayToObject(item, "shaders"), &linked, &edited);
        json_add_sorted(programs, item, comes_before);
    }
    return answer;
}

cJSON *live_shaders_edit(struct control *control, struct shader_choice choice, const char *source, struct error *error)
{
    struct reply reply = {0};
    struct bytes payload = {.data = (uint8_t *)source, .size = source ? strlen(source) : 0};
    if (source && !*source) {
        error_set(error, "the new shader is empty, so the old one stays in use");
        return NULL;
    }
    control_send(control, (struct request){.type = REQUEST_EDIT, .shader = choice}, source ? &payload : NULL);
    bool applied = control_await(control, &reply, error);
    if (!applied && (reply.type != REPLY_FAILED || control->payload.size == 0))
        return NULL;
    cJSON *answer = cJSON_CreateObject(), *warnings = cJSON_AddArrayToObject(answer, "warnings");
    char *text = bytes_text(&control->payload);
    cJSON_AddBoolToObject(answer, "applied", applied);
    json_add_count(answer, "frame", reply.frame);
    for (char *rest = NULL, *line = applied ? strtok_r(text, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest))
        cJSON_AddItemToArray(warnings, json_text(line));
    if (!applied) {
        json_add_text(answer, "error", error->text);
        cJSON_AddItemToObject(answer, "log", shader_log_lines(text, source ?: ""));
    }
    return answer;
}
