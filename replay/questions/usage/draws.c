/* What the shaders of a draw or dispatch read and write. */
#include "common/gl/draw.h"
#include "common/gl/state/texture_parameters.h"
#include "common/gl/state/vertex_attributes.h"
#include "replay/engine/program.h"
#include "replay/questions/usage/builder.h"

static void note_range(struct builder *builder, enum use_role role, unsigned access, GLint binding)
{
    static const GLenum targets[USE_ROLE_COUNT] = {[USE_UNIFORMS] = GL_UNIFORM_BUFFER,
                                                   [USE_STORAGE] = GL_SHADER_STORAGE_BUFFER,
                                                   [USE_ATOMIC] = GL_ATOMIC_COUNTER_BUFFER,
                                                   [USE_FEEDBACK] = GL_TRANSFORM_FEEDBACK_BUFFER};
    struct indexed_buffer range = indexed_buffer_get(builder->gl, targets[role], binding);
    use_add(builder, node_of(builder, OBJECT_BUFFER, range.name),
            use_of_bytes(role, access, binding, range.offset, range.size));
}

static void narrow_to_sampled(const struct gl_dispatch *gl, GLenum target, const struct shape *shape, struct use *use)
{
    use->aspect = shape_sampled_aspect(shape, gl, &shape->levels.items->format);
    if (shape->levels.count == 1)
        return;
    struct level_range levels = shape_sampled_levels(shape, gl);
    /* texelFetch reaches the other levels of an immutable texture whatever the filter. */
    bool reaches_others =
        shape->immutable_levels || filter_uses_mipmaps(sampling_integer(gl, target, GL_TEXTURE_MIN_FILTER));
    use->first_level = levels.base;
    use->last_level = reaches_others ? MAX(levels.base, levels.last) : levels.base;
}

static void note_sampler(struct builder *builder, GLint unit, GLenum target)
{
    const struct gl_dispatch *gl = builder->gl;
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    struct node *texture = node_bound(builder, target);
    struct use use = use_of_all(USE_SAMPLED, USE_READS, unit);
    if (node_shape(texture)->levels.count)
        narrow_to_sampled(gl, target, node_shape(texture), &use);
    use_add(builder, texture, use);
    gl->ActiveTexture(active);
}

static void note_image(struct builder *builder, GLint unit, unsigned access)
{
    const struct gl_dispatch *gl = builder->gl;
    struct node *texture = node_of(builder, OBJECT_TEXTURE, gl_integer_at(gl, GL_IMAGE_BINDING_NAME, unit));
    GLenum allowed = gl_integer_at(gl, GL_IMAGE_BINDING_ACCESS, unit), target = node_shape(texture)->target;
    bool is_one_layer = (texture_target_is_layered(target) || target == GL_TEXTURE_CUBE_MAP) &&
                        !gl_integer_at(gl, GL_IMAGE_BINDING_LAYERED, unit);
    access &= allowed == GL_READ_ONLY ? USE_READS : allowed == GL_WRITE_ONLY ? USE_WRITES : access;
    struct use use =
        use_of_image(USE_IMAGE, access, gl_integer_at(gl, GL_IMAGE_BINDING_LEVEL, unit),
                     is_one_layer ? gl_integer_at(gl, GL_IMAGE_BINDING_LAYER, unit) : 0, is_one_layer ? 1 : USAGE_ALL);
    use.slot = unit;
    use.aspect = GL_COLOR;
    use_add(builder, texture, use);
}

static void note_attribute(struct builder *builder, GLint location)
{
    GLuint buffer;
    if (vertex_attribute_is_array(builder->gl, location, &buffer))
        use_add(builder, node_of(builder, OBJECT_BUFFER, buffer), use_of_all(USE_VERTICES, USE_READS, location));
}

static void note_resources(struct builder *builder, const struct replay_object *program)
{
    static const enum use_role roles[] = {
        [RESOURCE_UNIFORM_BLOCK] = USE_UNIFORMS, [RESOURCE_STORAGE] = USE_STORAGE, [RESOURCE_COUNTERS] = USE_ATOMIC};
    array_for_each(resource, &program_describe(builder->replay, program)->resources) {
        GLint binding = program_resource_binding(builder->replay, program, resource);
        unsigned access = (resource->reads ? USE_READS : 0) | (resource->writes ? USE_WRITES : 0);
        if (resource->kind == RESOURCE_SAMPLER)
            note_sampler(builder, binding, resource->target);
        else if (resource->kind == RESOURCE_IMAGE)
            note_image(builder, binding, access);
        else
            note_range(builder, roles[resource->kind], access, binding);
    }
}

static void note_queries(struct builder *builder)
{
    GLuint query = running_query(builder->gl, running_occlusion_target(builder->gl));
    use_add(builder, map_get(&builder->conditions, builder->event.context), use_of_all(USE_QUERY, USE_READS, 0));
    use_add(builder, node_of(builder, OBJECT_QUERY, query), use_of_all(USE_QUERY, USE_WRITES, 0));
}

static void note_commands(struct builder *builder, const struct gl_call *call)
{
    size_t size = index_size(gl_call_get(call, ROLE_TYPE, 0));
    bool is_indirect = gl_call_find(call, ROLE_INDIRECT) >= 0, is_multi = gl_call_find(call, ROLE_DRAW_COUNT) >= 0;
    if (is_indirect)
        use_add(builder, node_bound(builder, GL_DRAW_INDIRECT_BUFFER),
                use_of_bytes(USE_INDIRECT, USE_READS, 0, gl_call_get(call, ROLE_INDIRECT, 0),
                             is_multi ? 0 : (size ? 5 : 4) * sizeof(GLuint)));
    if (size)
        use_add(builder, node_bound(builder, GL_ELEMENT_ARRAY_BUFFER),
                is_indirect || is_multi ? use_of_all(USE_INDICES, USE_READS, 0)
                                        : use_of_bytes(USE_INDICES, USE_READS, 0, gl_call_get(call, ROLE_INDICES, 0),
                                                       size * gl_call_get(call, ROLE_COUNT, 0)));
}

void note_draw(struct builder *builder, const struct record *record)
{
    const struct gl_dispatch *gl = builder->gl;
    struct replay *replay = builder->replay;
    struct record_programs programs = record_programs(replay, record);
    int feedback_buffers = 0;
    note_commands(builder, &record->call);
    for (uint32_t left = program_describe(replay, programs.objects[0])->variables.attribute_locations; left;
         left &= left - 1)
        note_attribute(builder, __builtin_ctz(left));
    for (int i = 0; i < programs.count; i++) {
        note_resources(builder, programs.objects[i]);
        feedback_buffers = program_describe(replay, programs.objects[i])->feedback_buffers ?: feedback_buffers;
    }
    if (feedback_buffers && feedback_is_running(gl))
        for (int i = 0; i < feedback_buffers; i++)
            note_range(builder, USE_FEEDBACK, USE_WRITES, i);
    note_queries(builder);
    const struct stage_description *fragment = replay_describe_stage(replay, GL_FRAGMENT_SHADER);
    note_draw_targets(builder, fragment && fragment->shader->fetches_color,
                      fragment && fragment->shader->fetches_depth);
}

void note_dispatch(struct builder *builder, const struct record *record)
{
    const struct gl_call *call = &record->call;
    if (!builder->gl->can.compute_shaders)
        return;
    if (gl_call_canonical(call) == CMD_glDispatchComputeIndirect)
        use_add(builder, node_bound(builder, GL_DISPATCH_INDIRECT_BUFFER),
                use_of_bytes(USE_INDIRECT, USE_READS, 0, call->args[0].u, 3 * sizeof(GLuint)));
    note_resources(builder, record_programs(builder->replay, record).objects[0]);
}
