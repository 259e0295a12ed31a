/* Why an edited shader does not build. */
#include "common/gl/program/shaders.h"
#include "common/json/json.h"
#include "replay/engine/edits/edit.h"
#include "replay/glsl/compile_log.h"

bool shader_edits_blame(struct replay *replay, struct edit *const *edits, size_t count, const struct bytes *record,
                        GLuint captured_name, struct error *error)
{
    struct edit_list *list = replay->options.edits;
    AUTO_FREE struct bytes log = {0};
    const struct edit *edit = &(struct edit){.subject = "", .source = ""};
    bool compiled = true;
    for (size_t i = 0; i < count && compiled; i++)
        if (edits[i]) {
            edit = edits[i];
            compiled = shader_compiles(&replay->gl, edit->stage, edit->source, &log);
        }
    if (compiled)
        replay->gl.DeleteProgram(program_build(&replay->gl, record, 0, &log));
    const char *file = edit->value ?: "the edited shader";
    cJSON *lines = shader_log_lines(bytes_text(&log), compiled ? "" : edit->source);
    cJSON_Delete(list->build_log);
    list->build_log = cJSON_CreateObject();
    json_add_text(list->build_log, "name", file);
    cJSON_AddItemToObject(list->build_log, "lines", lines);
    const cJSON *first = lines->child;
    if (compiled)
        return fail(error, "program %u does not link with %s as its %s shader: %s", captured_name, file, edit->subject,
                    json_string(first, "message"));
    if (json_at(first, "line"))
        return fail(error, "%s does not compile as a %s shader: line %.0f: %s", file, edit->subject,
                    json_number(first, "line"), json_string(first, "message"));
    return fail(error, "%s does not compile as a %s shader: %s", file, edit->subject, json_string(first, "message"));
}
