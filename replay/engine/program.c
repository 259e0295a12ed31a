#include "replay/engine/program.h"

#include "common/gl/program/glsl_tokens.h"
#include "common/gl/program/link_record.h"
#include "common/gl/program/shaders.h"
#include "replay/engine/session.h"

struct described_program {
    bool is_described;
    struct program_description description;
    struct stage_description stages[LENGTH(pipeline_stages)];
};

void program_forget_description(struct replay_object *program)
{
    struct described_program *cache = program->described;
    if (!cache)
        return;
    program_variables_finish(&cache->description.variables);
    map_finish(&cache->description.uniforms_by_location, NULL);
    array_finish(&cache->description.resources);
    for (size_t i = 0; i < LENGTH(cache->stages); i++)
        glsl_destroy(cache->stages[i].shader);
    free(cache);
    program->described = NULL;
}

static struct described_program *cache_of(const struct replay_object *program)
{
    return ((struct replay_object *)program)->described = program->described ?: NEW(struct described_program);
}

struct macro_question {
    const struct gl_dispatch *gl;
    GLenum stage;
    int version;
};

/* The list of extensions does not tell: only some have a macro, and only in some versions of the language. */
static bool driver_defines(void *user, const char *name)
{
    const struct macro_question *question = user;
    AUTO_FREE struct bytes source = {0};
    glsl_write_version(&source, question->version);
    /* The comment keeps Mesa's shader cache from answering for a run with other extensions. */
    bytes_printf(&source, "#ifndef %s\n#error\n#endif\nvoid main() {} // %s\n", name,
                 question->gl->GetString(GL_EXTENSIONS));
    GLenum stage = question->stage == GL_FRAGMENT_SHADER ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER;
    return shader_compiles(question->gl, stage, bytes_text(&source), NULL);
}

static const struct stage_description *describe_stage(const struct gl_dispatch *gl, const struct replay_object *program,
                                                      GLenum type)
{
    struct stage_description *stage = &cache_of(program)->stages[pipeline_stage_index(type)];
    if (stage->shader || !(stage->source = link_record_stage(&program->linked, type)))
        return stage->shader ? stage : NULL;
    struct macro_question question = {gl, type, glsl_version(stage->source)};
    stage->shader = glsl_parse(stage->source, (struct glsl_macros){driver_defines, &question});
    stage->program = program;
    return stage;
}

/* GL does not tell `readonly` and `writeonly`. Without the source, a resource may be both read and written. */
static struct program_resource declared_resource(const struct gl_dispatch *gl, const struct replay_object *program,
                                                 enum resource_kind kind, const char *name)
{
    struct program_resource resource = {.kind = kind};
    for (size_t i = 0; i < LENGTH(pipeline_stages); i++) {
        const struct stage_description *stage = describe_stage(gl, program, pipeline_stages[i].type);
        struct glsl_access access =
            stage ? glsl_access_of(stage->shader, name, kind == RESOURCE_STORAGE) : (struct glsl_access){0};
        resource.reads |= access.reads;
        resource.writes |= access.writes;
    }
    return resource.reads || resource.writes ? resource
                                             : (struct program_resource){kind, .reads = true, .writes = true};
}

static void list_buffers(struct program_description *description, const struct gl_dispatch *gl,
                         const struct replay_object *program, GLenum interface)
{
    GLint count = 0;
    gl->GetProgramInterfaceiv(program->name, interface, GL_ACTIVE_RESOURCES, &count);
    for (GLint i = 0; i < count; i++) {
        struct program_resource resource = {RESOURCE_COUNTERS, .reads = true, .writes = true};
        if (interface == GL_SHADER_STORAGE_BLOCK) {
            char name[LONGEST_GLSL_NAME] = "";
            gl->GetProgramResourceName(program->name, interface, i, sizeof name, NULL, name);
            resource = declared_resource(gl, program, RESOURCE_STORAGE, name);
        }
        gl->GetProgramResourceiv(program->name, interface, i, 1, &(GLenum){GL_BUFFER_BINDING}, 1, NULL,
                                 &resource.fixed_binding);
        *array_add(&description->resources) = resource;
    }
}

static void describe(struct program_description *description, const struct gl_dispatch *gl,
                     const struct replay_object *program)
{
    GLuint name = program->name;
    description->variables = program_variables_read(gl, name);
    array_for_each(uniform, &description->variables.uniforms) {
        const struct variable_type *type = variable_type_find(uniform->type);
        map_put_index(&description->uniforms_by_location, uniform->location,
                      uniform - description->variables.uniforms.items);
        if (type && !type->sampler_target)
            continue;
        struct program_resource *resource = array_add(&description->resources);
        *resource = type ? (struct program_resource){RESOURCE_SAMPLER, .target = type->sampler_target, .reads = true}
                         : declared_resource(gl, program, RESOURCE_IMAGE, uniform->name);
        resource->variable = uniform;
    }
    array_for_each(block, &description->variables.blocks)
        *array_add(&description->resources) = (struct program_resource){RESOURCE_UNIFORM_BLOCK, block, .reads = true};
    if (gl->can.storage_buffers) {
        list_buffers(description, gl, program, GL_SHADER_STORAGE_BLOCK);
        list_buffers(description, gl, program, GL_ATOMIC_COUNTER_BUFFER);
    }
    array_for_each(resource, &description->resources)
        description->writes_memory |= resource->writes;
    int varyings = gl->can.transform_feedback ? gl_program_integer(gl, name, GL_TRANSFORM_FEEDBACK_VARYINGS) : 0;
    if (varyings)
        description->feedback_buffers =
            gl_program_integer(gl, name, GL_TRANSFORM_FEEDBACK_BUFFER_MODE) == GL_SEPARATE_ATTRIBS ? varyings : 1;
}

const struct program_description *program_describe(const struct replay *replay, const struct replay_object *program)
{
    static const struct program_description nothing;
    if (!program)
        return &nothing;
    struct described_program *cache = cache_of(program);
    if (!cache->is_described &&
        (cache->description.is_linked = gl_program_integer(&replay->gl, program->name, GL_LINK_STATUS)))
        describe(&cache->description, &replay->gl, program);
    cache->is_described = true;
    return &cache->description;
}

GLint program_resource_binding(const struct replay *replay, const struct replay_object *program,
                               const struct program_resource *resource)
{
    GLint binding = resource->fixed_binding;
    if (resource->kind == RESOURCE_UNIFORM_BLOCK)
        replay->gl.GetActiveUniformBlockiv(program->name, resource->variable->location, GL_UNIFORM_BLOCK_BINDING,
                                           &binding);
    else if (resource->variable)
        replay->gl.GetUniformiv(program->name, resource->variable->location, &binding);
    return binding;
}

const struct replay_object *replay_stage_program(const struct replay *replay, GLenum stage)
{
    const struct replay_object *in_use = replay->current->program;
    if (!in_use)
        return object_named(replay, OBJECT_PROGRAM, pipeline_program(&replay->gl, stage));
    return (in_use->linked.size ? link_record_stage(&in_use->linked, stage) != NULL : stage == GL_VERTEX_SHADER)
               ? in_use
               : NULL;
}

const struct stage_description *replay_describe_stage(const struct replay *replay, GLenum stage)
{
    const struct replay_object *program = replay->current->program ?: replay_stage_program(replay, stage);
    return program ? describe_stage(&replay->gl, program, stage) : NULL;
}

GLenum replay_last_vertex_stage(const struct replay *replay)
{
    return replay_stage_program(replay, GL_GEOMETRY_SHADER)          ? GL_GEOMETRY_SHADER
           : replay_stage_program(replay, GL_TESS_EVALUATION_SHADER) ? GL_TESS_EVALUATION_SHADER
                                                                     : GL_VERTEX_SHADER;
}

struct record_programs record_programs(struct replay *replay, const struct record *record)
{
    struct record_programs programs = {0};
    if (!record_is_draw(record) && !record_is_dispatch(record))
        return programs;
    if (replay->current->program)
        return (struct record_programs){1, {replay->current->program}};
    struct draw_programs names = (record_is_draw(record) ? draw_programs_get : dispatch_programs_get)(&replay->gl);
    for (int i = 0; i < names.count; i++)
        if ((programs.objects[programs.count] = object_named(replay, OBJECT_PROGRAM, names.names[i])))
            programs.count++;
    return programs;
}
