/* Before a replay on another driver: finds what the capture uses and this driver lacks. */
#include <inttypes.h>

#include "khronos/enums.h"
#include "replay/engine/session.h"
#include "replay/glsl/glsl.h"

struct survey {
    const struct gl_dispatch *gl;
    struct gl_dispatch captured; /* only its version and extensions */
    const char *captured_extensions;
    struct map named;
    struct bytes lacks;
};

static void lack(struct survey *survey, const char *what, const char *user)
{
    if (!map_put(&survey->named, hash_bytes(what, strlen(what)), survey))
        bytes_printf(&survey->lacks, "%s%s (for %s)", survey->lacks.size ? ", " : "", what, user);
}

static void lack_version(struct survey *survey, int version, const char *user)
{
    char *what = text_format("OpenGL ES %d.%d", version / 10, version % 10);
    lack(survey, what, user);
    free(what);
}

/* Names the provider that the program had. */
static void lack_provider(struct survey *survey, const struct gl_providers *providers, const char *user)
{
    if (gl_version_reaches(survey->captured.version, GL_API_ES, providers->version)) {
        lack_version(survey, providers->version, user);
        return;
    }
    for (const uint16_t *id = providers->extensions; *id != EXT_ID_COUNT; id++) {
        if (survey->captured.extensions[*id]) {
            lack(survey, gl_extension_names[*id], user);
            return;
        }
    }
}

/* A shader that only enables an extension may test for it, but then draws something else. */
static void check_shader(struct survey *survey, const char *source)
{
    struct glsl_shader *shader = glsl_parse(source, glsl_macros_of_extensions(survey->captured_extensions));
    int version = shader->version / 10;
    if (!gl_version_reaches(survey->gl->version, GL_API_ES, version) &&
        gl_version_reaches(survey->captured.version, GL_API_ES, version))
        lack_version(survey, version, "a shader");
    const char *own = (const char *)survey->gl->GetString(GL_EXTENSIONS);
    array_for_each(name, &shader->extensions)
        if (extension_listed(survey->captured_extensions, *name) && !extension_listed(own, *name))
            lack(survey, *name, "a shader");
    glsl_destroy(shader);
}

static void check_shader_strings(struct survey *survey, const struct record *record, int index)
{
    struct bytes source = {0};
    const char *data = record_string(record, index);
    for (size_t at = 0; record_has_data(record, index) && at < record->sizes[index]; at += strlen(data + at) + 1)
        bytes_printf(&source, "%s", data + at);
    check_shader(survey, bytes_text(&source));
    bytes_finish(&source);
}

static void check_limit(struct survey *survey, GLenum pname, int64_t needed, const char *user)
{
    const struct gl_providers *providers = gl_enum_providers(pname);
    if (!gl_provides(survey->gl, providers))
        return;
    GLint limit = gl_integer(survey->gl, pname);
    bool is_alignment = strstr(gl_enum_name(GROUP_NONE, pname), "ALIGNMENT");
    if (is_alignment ? limit <= 0 || needed % limit == 0 : needed <= limit)
        return;
    char *where = text_format("%s, which needs %" PRId64 " and gets %d", user, needed, limit);
    lack(survey, gl_enum_name(GROUP_NONE, pname), where);
    free(where);
}

static void check_image_limits(struct survey *survey, const struct gl_call *call)
{
    const char *name = gl_call_command(call)->name;
    GLenum target = gl_call_get(call, ROLE_TARGET, 0);
    int64_t width = gl_call_get(call, ROLE_WIDTH, 0), height = gl_call_get(call, ROLE_HEIGHT, 0);
    bool is_cube = target == GL_TEXTURE_CUBE_MAP_ARRAY ||
                   texture_target_index(target) == texture_target_index(GL_TEXTURE_CUBE_MAP);
    check_limit(survey,
                target == GL_RENDERBUFFER ? GL_MAX_RENDERBUFFER_SIZE
                : target == GL_TEXTURE_3D ? GL_MAX_3D_TEXTURE_SIZE
                : is_cube                 ? GL_MAX_CUBE_MAP_TEXTURE_SIZE
                                          : GL_MAX_TEXTURE_SIZE,
                width > height ? width : height, name);
    check_limit(survey, target == GL_TEXTURE_3D ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_ARRAY_TEXTURE_LAYERS,
                gl_call_get(call, ROLE_DEPTH, 0), name);
    check_limit(survey, GL_MAX_SAMPLES, gl_call_get(call, ROLE_SAMPLES, 0), name);
}

static void check_indexed_limits(struct survey *survey, const struct gl_call *call)
{
    static const GLenum limits[][3] = {
        {GL_UNIFORM_BUFFER, GL_MAX_UNIFORM_BUFFER_BINDINGS, GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT},
        {GL_SHADER_STORAGE_BUFFER, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT},
        {GL_ATOMIC_COUNTER_BUFFER, GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS},
        {GL_TRANSFORM_FEEDBACK_BUFFER, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS},
    };
    for (size_t i = 0; i < LENGTH(limits); i++) {
        if (limits[i][0] != call->args[0].u)
            continue;
        check_limit(survey, limits[i][1], call->args[1].i + 1, gl_call_command(call)->name);
        if (limits[i][2] && call->id == CMD_glBindBufferRange)
            check_limit(survey, limits[i][2], call->args[3].i, gl_call_command(call)->name);
    }
}

static void check_limits(struct survey *survey, const struct gl_call *call)
{
    const char *name = gl_call_command(call)->name;
    enum gl_command_id id = gl_call_canonical(call);
    GLenum point = call->args[1].u;
    if (shape_is_changed_by(id))
        check_image_limits(survey, call);
    else if (id == CMD_glBindBufferBase || id == CMD_glBindBufferRange)
        check_indexed_limits(survey, call);
    else if (id == CMD_glActiveTexture)
        check_limit(survey, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, call->args[0].i - GL_TEXTURE0 + 1, name);
    else if (id == CMD_glEnableVertexAttribArray)
        check_limit(survey, GL_MAX_VERTEX_ATTRIBS, call->args[0].i + 1, name);
    else if (id == CMD_glDrawBuffers)
        check_limit(survey, GL_MAX_DRAW_BUFFERS, call->args[0].i, name);
    else if (id == CMD_glBindImageTexture)
        check_limit(survey, GL_MAX_IMAGE_UNITS, call->args[0].i + 1, name);
    else if (id == CMD_glTexBufferRange)
        check_limit(survey, GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT, call->args[3].i, name);
    else if (command_attaches(id) && point >= GL_COLOR_ATTACHMENT0 && point <= GL_COLOR_ATTACHMENT31)
        check_limit(survey, GL_MAX_COLOR_ATTACHMENTS, point - GL_COLOR_ATTACHMENT0 + 1, name);
}

static void check_record(struct survey *survey, const struct record *record)
{
    const struct gl_call *call = &record->call;
    const struct gl_command *command = gl_call_command(call);
    if (record->error || (record->flags & RECORD_REPLACED) ||
        (command->flags & (COMMAND_QUERY | COMMAND_INERT | COMMAND_UNSUPPORTED | COMMAND_PSEUDO)))
        return;
    if (!survey->gl->functions[call->id]) {
        lack_provider(survey, &command->providers, command->name);
        return;
    }
    for (int i = 0; i < command->param_count; i++) {
        const struct gl_param *param = &command->params[i];
        bool is_enum = param->rule == DATA_VALUE && (param->type == TYPE_ENUM || param->role == ROLE_INTERNAL_FORMAT);
        const struct gl_providers *providers = is_enum ? gl_enum_providers(call->args[i].u) : NULL;
        if (providers && !gl_provides(survey->gl, providers))
            lack_provider(survey, providers, gl_enum_name(param->group, call->args[i].u) ?: command->name);
    }
    if (call->id == CMD_glShaderSource || command->canonical == CMD_glCreateShaderProgramv)
        check_shader_strings(survey, record, 2);
    check_limits(survey, call);
}

static bool is_same_driver(const struct replay *replay)
{
    array_for_each(context, &replay->capture->contexts)
        if (strcmp(context->renderer, replay->renderer) != 0 ||
            strcmp(context->driver, (const char *)replay->gl.GetString(GL_VERSION)) != 0 ||
            strcmp(context->extensions, (const char *)replay->gl.GetString(GL_EXTENSIONS)) != 0)
            return false;
    return true;
}

bool needs_check(struct replay *replay, struct error *error)
{
    if (is_same_driver(replay))
        return true;
    const struct context_facts *first = replay->capture->contexts.items;
    struct survey survey = {.gl = &replay->gl, .captured_extensions = first->extensions};
    gl_dispatch_describe(&survey.captured, first->version, first->extensions);
    bool whole = true;
    for (enum chunk_type stream = CHUNK_OBJECTS; whole && stream <= CHUNK_FRAMES; stream++) {
        struct record_cursor cursor;
        struct record record = {0};
        record_cursor_init(&cursor, &replay->capture->records, stream);
        cursor.skip_data = true;
        while (record_cursor_next(&cursor, &record, error))
            check_record(&survey, &record);
        record_cursor_finish(&cursor);
        whole = !cursor.failed;
    }
    bool met =
        whole && (survey.lacks.size == 0 ||
                  fail(error, "%s lacks what this capture needs: %.500s; replay on another driver, or try --force",
                       replay->renderer, bytes_text(&survey.lacks)));
    map_finish(&survey.named, NULL);
    bytes_finish(&survey.lacks);
    return met;
}

void hide_extra_macros(const struct replay *replay, char *source)
{
    const char *own = (const char *)replay->gl.GetString(GL_EXTENSIONS), *captured = replay->current->facts->extensions;
    if (strcmp(own, captured) != 0)
        glsl_hide_macros(source, own, captured);
}
