#include "common/gl/state/targets.h"

#include "common/base/memory.h"
#include "gl_other_enums.h"

#define TEXTURE_BUFFERS PROVIDED_BY_ANY(32, 31, EXT_ID_EXT_texture_buffer, EXT_ID_OES_texture_buffer)

const struct binding_point texture_targets[] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, EVERY_API},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, PROVIDED_BY_ANY(20, 13, EXT_ID_OES_texture_cube_map)},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, PROVIDED_BY_ANY(30, 12, EXT_ID_OES_texture_3D)},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, PROVIDED_BY_ANY(30, 30, EXT_ID_EXT_texture_array)},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE,
     PROVIDED_BY_ANY(31, 32, EXT_ID_ARB_texture_multisample)},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
     PROVIDED_BY_ANY(32, 32, EXT_ID_ARB_texture_multisample, EXT_ID_OES_texture_storage_multisample_2d_array)},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY,
     PROVIDED_BY_ANY(32, 40, EXT_ID_ARB_texture_cube_map_array, EXT_ID_EXT_texture_cube_map_array,
                     EXT_ID_OES_texture_cube_map_array)},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, TEXTURE_BUFFERS},
    {GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES, PROVIDED_BY(0, EXT_ID_OES_EGL_image_external)},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, PROVIDED_BY_ANY(0, 11)},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY, PROVIDED_BY_ANY(0, 30, EXT_ID_EXT_texture_array)},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, PROVIDED_BY_ANY(0, 31, EXT_ID_ARB_texture_rectangle)},
};

#define VERTEX_BUFFERS                                    \
    {                                                     \
        20, 15, true, (const uint16_t[])                  \
        {                                                 \
            EXT_ID_ARB_vertex_buffer_object, EXT_ID_COUNT \
        }                                                 \
    }
#define PIXEL_BUFFERS PROVIDED_BY_ANY(30, 21, EXT_ID_NV_pixel_buffer_object, EXT_ID_ARB_pixel_buffer_object)
#define COPY_BUFFERS PROVIDED_BY_ANY(30, 31, EXT_ID_NV_copy_buffer, EXT_ID_ARB_copy_buffer)

const struct binding_point buffer_targets[] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, VERTEX_BUFFERS},
    {GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING, VERTEX_BUFFERS},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, PIXEL_BUFFERS},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, PIXEL_BUFFERS},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, COPY_BUFFERS},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, COPY_BUFFERS},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, PROVIDED_BY_ANY(30, 31, EXT_ID_ARB_uniform_buffer_object)},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, PROVIDED_BY_ANY(30, 30)},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING,
     PROVIDED_BY_ANY(31, 43, EXT_ID_ARB_shader_storage_buffer_object)},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING,
     PROVIDED_BY_ANY(31, 42, EXT_ID_ARB_shader_atomic_counters)},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING, PROVIDED_BY_ANY(31, 40, EXT_ID_ARB_draw_indirect)},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING,
     PROVIDED_BY_ANY(31, 43, EXT_ID_ARB_compute_shader)},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING, TEXTURE_BUFFERS},
};

static bool is_face(GLenum target)
{
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

int texture_target_index(GLenum target)
{
    for (int i = 0; i < TEXTURE_TARGET_COUNT; i++)
        if (texture_targets[i].target == (is_face(target) ? GL_TEXTURE_CUBE_MAP : target))
            return i;
    return -1;
}

int texture_target_face(GLenum target)
{
    return is_face(target) ? (int)(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
}

bool texture_target_is_layered(GLenum target)
{
    return target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_CUBE_MAP_ARRAY ||
           target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

bool texture_target_is_multisample(GLenum target)
{
    return target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

static GLuint bound_at(const struct gl_dispatch *gl, const struct binding_point *point)
{
    return gl_provides(gl, &point->providers) ? gl_integer(gl, point->binding) : 0;
}

GLuint bound_texture(const struct gl_dispatch *gl, GLenum target)
{
    int index = texture_target_index(target);
    return index < 0 ? 0 : bound_at(gl, &texture_targets[index]);
}

const struct binding_point *buffer_target_find(GLenum target)
{
    for (int i = 0; i < BUFFER_TARGET_COUNT; i++)
        if (buffer_targets[i].target == target)
            return &buffer_targets[i];
    return NULL;
}

GLuint bound_buffer(const struct gl_dispatch *gl, GLenum target)
{
    const struct binding_point *point = buffer_target_find(target);
    return point ? bound_at(gl, point) : 0;
}

struct indexed_target {
    GLenum target, start, size, limit;
};

static const struct indexed_target *indexed_target_find(GLenum target)
{
    static const struct indexed_target targets[] = {
        {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE, GL_MAX_UNIFORM_BUFFER_BINDINGS},
        {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE,
         GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS},
        {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_START, GL_ATOMIC_COUNTER_BUFFER_SIZE,
         GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS},
        {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_START, GL_TRANSFORM_FEEDBACK_BUFFER_SIZE,
         GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS},
    };
    for (size_t i = 0; i < LENGTH(targets); i++)
        if (targets[i].target == target)
            return &targets[i];
    return NULL;
}

GLuint indexed_buffer_count(const struct gl_dispatch *gl, GLenum target)
{
    const struct indexed_target *indexed = indexed_target_find(target);
    return indexed && gl_provides(gl, &buffer_target_find(target)->providers) ? gl_integer(gl, indexed->limit) : 0;
}

struct indexed_buffer indexed_buffer_get(const struct gl_dispatch *gl, GLenum target, GLuint index)
{
    const struct indexed_target *indexed = indexed_target_find(target);
    struct indexed_buffer buffer = {.index = index};
    if (indexed && (buffer.name = gl_integer_at(gl, buffer_target_find(target)->binding, index))) {
        gl->GetInteger64i_v(indexed->start, index, &buffer.offset);
        gl->GetInteger64i_v(indexed->size, index, &buffer.size);
    }
    return buffer;
}

GLenum indexed_buffer_pname(GLenum target)
{
    const struct indexed_target *indexed = indexed_target_find(target);
    return indexed ? indexed->start : 0;
}

struct gl_call indexed_buffer_call(GLenum target, struct indexed_buffer buffer)
{
    return (struct gl_call){buffer.size > 0 ? CMD_glBindBufferRange : CMD_glBindBufferBase,
                            .args = {{target}, {buffer.index}, {buffer.name}, {buffer.offset}, {buffer.size}}};
}

bool feedback_is_running(const struct gl_dispatch *gl)
{
    return gl->can.transform_feedback && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
           !gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED);
}

GLuint running_query(const struct gl_dispatch *gl, GLenum target)
{
    GLint name = 0;
    if (target && gl->GetQueryiv)
        gl->GetQueryiv(target, GL_CURRENT_QUERY, &name);
    return name;
}

GLenum running_occlusion_target(const struct gl_dispatch *gl)
{
    if (gl->can.sample_count_queries && running_query(gl, GL_SAMPLES_PASSED))
        return GL_SAMPLES_PASSED;
    return !gl->can.occlusion_queries                              ? 0
           : running_query(gl, GL_ANY_SAMPLES_PASSED)              ? GL_ANY_SAMPLES_PASSED
           : running_query(gl, GL_ANY_SAMPLES_PASSED_CONSERVATIVE) ? GL_ANY_SAMPLES_PASSED_CONSERVATIVE
                                                                   : 0;
}

GLenum read_framebuffer_target(const struct gl_dispatch *gl)
{
    return gl->BlitFramebuffer ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER;
}

struct framebuffer_bindings framebuffer_bindings_get(const struct gl_dispatch *gl)
{
    GLuint draw = gl_integer(gl, GL_FRAMEBUFFER_BINDING);
    return (struct framebuffer_bindings){draw, gl->BlitFramebuffer ? (GLuint)gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING)
                                                                   : draw};
}

void framebuffer_bindings_set(const struct gl_dispatch *gl, struct framebuffer_bindings bindings)
{
    gl->BindFramebuffer(gl->BlitFramebuffer ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER, bindings.draw);
    if (gl->BlitFramebuffer)
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, bindings.read);
}
