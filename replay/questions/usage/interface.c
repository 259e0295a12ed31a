/* What a linked program takes from its context. */
#include "common/gl/program/glsl_tokens.h"
#include "common/gl/program/link_record.h"
#include "common/gl/program/variables.h"
#include "replay/questions/usage/builder.h"

/* By the `readonly` and `writeonly` in the declarations of an image or storage block, which GL does not give back. */
static unsigned declared_access(const struct bytes *record, const char *name)
{
    size_t length = strcspn(name, "[");
    unsigned access = 0;
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);) {
        unsigned allowed = USE_READS | USE_WRITES;
        bool declares = false;
        for (struct glsl_token token = {input.text, 0}; input.kind == LINK_STAGE && glsl_next(&token);) {
            if (declares && token.length == length && strncmp(token.text, name, length) == 0)
                access |= allowed;
            declares |= glsl_is(token, "uniform") || glsl_is(token, "buffer");
            allowed &= glsl_is(token, "readonly") ? USE_READS : glsl_is(token, "writeonly") ? USE_WRITES : allowed;
            if (strchr(";{}", token.text[0])) {
                allowed = USE_READS | USE_WRITES;
                declares = false;
            }
        }
    }
    return access ?: USE_READS | USE_WRITES;
}

static void find_fetches(struct program_interface *interface, const char *source)
{
    bool can_fetch = source && strstr(source, "_shader_framebuffer_fetch");
    int depth = 0;
    for (struct glsl_token token = {source, 0}; can_fetch && glsl_next(&token);) {
        depth += (token.text[0] == '(') - (token.text[0] == ')');
        interface->fetches_color |= glsl_is(token, "gl_LastFragData") || glsl_is(token, "gl_LastFragColorARM") ||
                                    (depth == 0 && glsl_is(token, "inout"));
        interface->fetches_depth |= glsl_is(token, "gl_LastFragDepthARM") || glsl_is(token, "gl_LastFragStencilARM");
    }
}

static void add_variables(struct program_interface *interface, const struct gl_dispatch *gl, GLuint program,
                          const struct bytes *record)
{
    variable_list variables = {0};
    variables_list(gl, program, GL_PROGRAM_INPUT, &variables);
    array_for_each(input, &variables) {
        const struct variable_type *type = variable_type_find(input->type);
        for (int i = 0; i < input->size * (type ? type->columns : 1); i++)
            *array_add(&interface->slots) = (struct program_slot){USE_VERTICES, USE_READS, input->location + i, 0};
    }
    variables_finish(&variables);
    variables_list(gl, program, GL_UNIFORM, &variables);
    variables_list(gl, program, GL_UNIFORM_BLOCK, &variables);
    array_for_each(uniform, &variables) {
        const struct variable_type *type = variable_type_find(uniform->type);
        struct program_slot slot = {USE_UNIFORMS, USE_READS, uniform->location, type ? type->sampler_target : 0};
        if (slot.target)
            slot.role = USE_SAMPLED;
        else if (uniform->type >= GL_IMAGE_2D && uniform->type <= GL_UNSIGNED_INT_IMAGE_CUBE_MAP_ARRAY)
            slot = (struct program_slot){USE_IMAGE, declared_access(record, uniform->name), uniform->location, 0};
        else if (uniform->type != GL_UNIFORM_BLOCK)
            continue;
        *array_add(&interface->slots) = slot;
    }
    variables_finish(&variables);
}

static void add_buffers(struct program_interface *interface, const struct gl_dispatch *gl, GLuint program,
                        const struct bytes *record, GLenum kind)
{
    GLint count = 0;
    gl->GetProgramInterfaceiv(program, kind, GL_ACTIVE_RESOURCES, &count);
    for (GLint i = 0; i < count; i++) {
        struct program_slot slot = {USE_ATOMIC, USE_READS | USE_WRITES, 0, 0};
        gl->GetProgramResourceiv(program, kind, i, 1, &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &slot.id);
        if (kind == GL_SHADER_STORAGE_BLOCK) {
            char name[256] = "";
            gl->GetProgramResourceName(program, kind, i, sizeof name, NULL, name);
            slot.role = USE_STORAGE;
            slot.access = declared_access(record, name);
        }
        *array_add(&interface->slots) = slot;
    }
}

const struct program_interface *interface_of(struct builder *builder, GLuint program)
{
    static const struct bytes no_record;
    const struct gl_dispatch *gl = builder->gl;
    const struct replay_object *in_use = replay_program(builder->replay);
    const struct replay_object *object =
        in_use && in_use->name == program ? in_use : replay_object(builder->replay, OBJECT_PROGRAM, program);
    /* One that was deleted while a pipeline holds it cannot be linked again, so its name will do. */
    uint64_t key = object ? object->link_serial
                          : 1ull << 63 | (uint64_t)replay_context_facts(builder->replay)->group << 32 | program;
    struct program_interface *interface = map_get(&builder->interfaces, key);
    if (interface)
        return interface;
    interface = NEW(struct program_interface);
    map_put(&builder->interfaces, key, interface);
    const struct bytes *record = object ? &object->linked : &no_record;
    add_variables(interface, gl, program, record);
    find_fetches(interface, link_record_stage(record, GL_FRAGMENT_SHADER));
    if (gl->can.storage_buffers) {
        add_buffers(interface, gl, program, record, GL_SHADER_STORAGE_BLOCK);
        add_buffers(interface, gl, program, record, GL_ATOMIC_COUNTER_BUFFER);
    }
    int varyings = gl->can.transform_feedback ? gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_VARYINGS) : 0;
    if (varyings)
        interface->feedback_buffers =
            gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_BUFFER_MODE) == GL_SEPARATE_ATTRIBS ? varyings : 1;
    return interface;
}

void interface_destroy(void *any)
{
    struct program_interface *interface = any;
    array_finish(&interface->slots);
    free(interface);
}
