/* From the program's object names, uniform locations and block indices to this driver's. */
#include "replay/engine/session.h"

/* Locations are kept plus this, since a map cannot hold 0 and a location can be -1. */
enum { LOCATION_BIAS = 2 };

struct name_table *name_table_of(struct replay_context *context, enum gl_object_kind kind)
{
    return kind < OBJECT_FRAMEBUFFER ? &context->group->tables[kind] : &context->tables[kind];
}

struct replay_object *object_captured(struct replay_context *context, enum gl_object_kind kind, GLuint captured_name)
{
    return map_get(&name_table_of(context, kind)->by_captured_name, captured_name);
}

struct replay_object *object_named(struct replay_context *context, enum gl_object_kind kind, GLuint name)
{
    return map_get(&name_table_of(context, kind)->by_name, name);
}

/* Named textures are the group's, so the context's own table of them is free for these. */
struct replay_object *default_texture(struct replay_context *context, GLenum target)
{
    struct map *textures = &context->tables[OBJECT_TEXTURE].by_captured_name;
    int index = texture_target_index(target);
    if (index >= 0 && !map_get(textures, index))
        map_put(textures, index, memory_copy(&(struct replay_object){.references = 1}, sizeof(struct replay_object)));
    return index < 0 ? NULL : map_get(textures, index);
}

void object_unref(void *any)
{
    struct replay_object *object = any;
    if (!object || --object->references > 0)
        return;
    array_for_each(attachment, &object->attachments)
        object_unref(attachment->object);
    array_finish(&object->attachments);
    shape_finish(&object->shape);
    map_finish(&object->locations, NULL);
    map_finish(&object->blocks, NULL);
    bytes_finish(&object->linked);
    bytes_finish(&object->pending);
    free(object);
}

void object_forget(struct replay_context *context, enum gl_object_kind kind, GLuint captured_name)
{
    struct name_table *table = name_table_of(context, kind);
    struct replay_object *object = map_remove(&table->by_captured_name, captured_name);
    if (object && map_get(&table->by_name, object->name) == object)
        map_remove(&table->by_name, object->name);
    object_unref(object);
}

void object_add(struct replay_context *context, enum gl_object_kind kind, GLuint captured_name, GLuint name)
{
    struct name_table *table = name_table_of(context, kind);
    struct replay_object *object = NEW(struct replay_object);
    *object = (struct replay_object){.name = name, .captured_name = captured_name, .references = 1};
    object_forget(context, kind, captured_name);
    map_put(&table->by_captured_name, captured_name, object);
    map_put(&table->by_name, name, object);
}

void name_table_finish(struct name_table *table)
{
    map_finish(&table->by_captured_name, object_unref);
    map_finish(&table->by_name, NULL);
}

GLuint replay_translate_name(struct replay *replay, enum gl_object_kind kind, GLuint captured_name)
{
    const struct gl_dispatch *gl = &replay->gl;
    const struct replay_object *object = captured_name ? object_captured(replay->current, kind, captured_name) : NULL;
    if (object || !captured_name)
        return object ? object->name : 0;
    void (*const generators[OBJECT_KIND_COUNT])(GLsizei, GLuint *) = {
        [OBJECT_BUFFER] = gl->GenBuffers,
        [OBJECT_TEXTURE] = gl->GenTextures,
        [OBJECT_RENDERBUFFER] = gl->GenRenderbuffers,
        [OBJECT_SAMPLER] = gl->GenSamplers,
        [OBJECT_FRAMEBUFFER] = gl->GenFramebuffers,
        [OBJECT_VERTEX_ARRAY] = gl->GenVertexArrays,
        [OBJECT_TRANSFORM_FEEDBACK] = gl->GenTransformFeedbacks,
        [OBJECT_PROGRAM_PIPELINE] = gl->GenProgramPipelines,
        [OBJECT_QUERY] = gl->GenQueries,
    };
    GLuint name = 0;
    if (generators[kind]) {
        generators[kind](1, &name);
        object_add(replay->current, kind, captured_name, name);
    }
    return name;
}

/* The program whose uniform the call sets. */
static const struct replay_object *program_of(struct replay *replay, const struct gl_call *captured)
{
    const struct gl_dispatch *gl = &replay->gl;
    if (gl_call_command(captured)->params[0].role == ROLE_PROGRAM)
        return object_captured(replay->current, OBJECT_PROGRAM, captured->args[0].u);
    if (replay->current->program || !gl->BindProgramPipeline)
        return replay->current->program;
    GLint pipeline = gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING), name = 0;
    if (pipeline)
        gl->GetProgramPipelineiv(pipeline, GL_ACTIVE_PROGRAM, &name);
    return object_named(replay->current, OBJECT_PROGRAM, name);
}

int64_t location_translate(struct replay *replay, const struct gl_call *captured, int index)
{
    const struct replay_object *program = program_of(replay, captured);
    int64_t location = captured->args[index].i;
    if (!program || !program->locations_differ)
        return location;
    bool is_block = gl_call_command(captured)->params[index].object == OBJECT_UNIFORM_BLOCK;
    void *known = map_get(is_block ? &program->blocks : &program->locations, location);
    return known ? (intptr_t)known - LOCATION_BIAS : -1;
}

static void warn_of_failed_link(struct replay *replay, const struct replay_object *program)
{
    char log[256] = "";
    replay->gl.GetProgramInfoLog(program->name, sizeof log, NULL, log);
    log[strcspn(log, "\n")] = '\0';
    replay_warn(replay, "program %u does not link on this driver%s%s", program->captured_name, log[0] ? ": " : "", log);
}

void locations_learn(struct replay *replay, const struct record *record, const char *const *names)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct replay_object *program = object_captured(replay->current, OBJECT_PROGRAM, record->call.args[0].u);
    GLenum interface = record->call.args[1].u;
    const GLint *captured = gl_pointer(record->call.args[4]);
    if (!program)
        return;
    if (interface == GL_UNIFORM) {
        map_finish(&program->locations, NULL);
        map_finish(&program->blocks, NULL);
        program->locations_differ = false;
    }
    if (!gl_program_integer(gl, program->name, GL_LINK_STATUS)) {
        warn_of_failed_link(replay, program);
        return;
    }
    for (int64_t i = 0; i < record->call.args[2].i; i++) {
        if (interface == GL_PROGRAM_INPUT) {
            GLint own = gl->GetAttribLocation(program->name, names[i]);
            if (own >= 0 && own != captured[i])
                replay_warn(replay, "this driver puts attribute %.80s of program %u at %d, not %d", names[i],
                            program->captured_name, own, captured[i]);
            continue;
        }
        bool is_block = interface == GL_UNIFORM_BLOCK && gl->GetUniformBlockIndex;
        GLint own = is_block ? (GLint)gl->GetUniformBlockIndex(program->name, names[i])
                             : gl->GetUniformLocation(program->name, names[i]);
        map_put(is_block ? &program->blocks : &program->locations, captured[i],
                (void *)((intptr_t)own + LOCATION_BIAS));
        program->locations_differ |= own != captured[i];
    }
}
