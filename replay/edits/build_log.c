/* Why an edited shader does not build. */
#include "replay/edits/edit.h"

enum { LOG_SIZE = 16384 };

static bool compiles(const struct gl_dispatch *gl, const struct edit *edit, char *log)
{
    GLuint shader = gl->CreateShader(edit->stage);
    GLint status = 0;
    gl->ShaderSource(shader, 1, (const char *const[]){edit->source}, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &status);
    gl->GetShaderInfoLog(shader, LOG_SIZE, NULL, log);
    gl->DeleteShader(shader);
    return status;
}

bool shader_edits_blame(struct replay *replay, struct edit *const *edits, size_t count, GLuint program,
                        const struct replay_object *original, struct error *error)
{
    char *log = memory_zeroed(LOG_SIZE);
    const struct edit *edit = NULL;
    bool compiled = true;
    for (size_t i = 0; i < count && compiled; i++)
        if (edits[i])
            compiled = compiles(&replay->gl, edit = edits[i], log);
    if (compiled)
        replay->gl.GetProgramInfoLog(program, LOG_SIZE, NULL, log);
    free(replay->options.edits->build_log);
    replay->options.edits->build_log = log;
    const char *file = edit && edit->value ? edit->value : "the edited shader", *stage = edit ? edit->subject : "";
    const char *first = strstr(log, "error") ?: log;
    while (first > log && first[-1] != '\n')
        first--;
    int length = (int)strcspn(first, "\n");
    if (compiled)
        return fail(error, "program %u does not link with %s as its %s shader: %.*s", original->captured_name, file,
                    stage, length, first);
    return fail(error, "%s does not compile as a %s shader: %.*s", file, stage, length, first);
}
