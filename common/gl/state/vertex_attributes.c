#include "common/gl/state/vertex_attributes.h"

#include "common/gl/draw.h"

static GLint query(const struct gl_dispatch *gl, GLuint index, GLenum pname)
{
    GLint value = 0;
    gl->GetVertexAttribiv(index, pname, &value);
    return value;
}

bool vertex_attribute_is_array(const struct gl_dispatch *gl, GLuint index, GLuint *buffer)
{
    bool enabled = query(gl, index, GL_VERTEX_ATTRIB_ARRAY_ENABLED);
    if (buffer)
        *buffer = enabled ? query(gl, index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING) : 0;
    return enabled;
}

struct vertex_binding vertex_binding_get(const struct gl_dispatch *gl, GLuint binding)
{
    GLint64 offset = 0;
    gl->GetInteger64i_v(GL_VERTEX_BINDING_OFFSET, binding, &offset);
    return (struct vertex_binding){gl_integer_at(gl, GL_VERTEX_BINDING_BUFFER, binding),
                                   gl_integer_at(gl, GL_VERTEX_BINDING_DIVISOR, binding), offset,
                                   gl_integer_at(gl, GL_VERTEX_BINDING_STRIDE, binding)};
}

struct vertex_attribute vertex_attribute_get(const struct gl_dispatch *gl, GLuint index)
{
    struct vertex_attribute attribute = {
        .enabled = query(gl, index, GL_VERTEX_ATTRIB_ARRAY_ENABLED),
        .normalized = query(gl, index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED),
        .integer = gl->can.integer_attributes && query(gl, index, GL_VERTEX_ATTRIB_ARRAY_INTEGER),
        .components = query(gl, index, GL_VERTEX_ATTRIB_ARRAY_SIZE),
        .given_stride = query(gl, index, GL_VERTEX_ATTRIB_ARRAY_STRIDE),
        .type = query(gl, index, GL_VERTEX_ATTRIB_ARRAY_TYPE),
        .binding = index,
    };
    attribute.size = attribute_size(attribute.components > 4 ? 4 : attribute.components, attribute.type);
    /* The default vertex array cannot part its bindings from its attributes. */
    if (gl->can.vertex_attrib_binding && gl_integer(gl, GL_VERTEX_ARRAY_BINDING)) {
        attribute.binding = query(gl, index, GL_VERTEX_ATTRIB_BINDING);
        attribute.relative_offset = query(gl, index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
        attribute.source = vertex_binding_get(gl, attribute.binding);
        return attribute;
    }
    void *pointer = NULL;
    gl->GetVertexAttribPointerv(index, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
    attribute.source =
        (struct vertex_binding){query(gl, index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
                                gl->VertexAttribDivisor ? query(gl, index, GL_VERTEX_ATTRIB_ARRAY_DIVISOR) : 0,
                                (uintptr_t)pointer, (size_t)attribute.given_stride ?: attribute.size};
    return attribute;
}

void vertex_attribute_constant(const struct gl_dispatch *gl, GLuint index, GLenum type, double values[4])
{
    GLfloat floats[4] = {0, 0, 0, 1};
    GLint integers[4] = {0};
    if (type == GL_FLOAT)
        gl->GetVertexAttribfv(index, GL_CURRENT_VERTEX_ATTRIB, floats);
    else if (type == GL_INT)
        gl->GetVertexAttribIiv(index, GL_CURRENT_VERTEX_ATTRIB, integers);
    else
        gl->GetVertexAttribIuiv(index, GL_CURRENT_VERTEX_ATTRIB, (GLuint *)integers);
    for (int i = 0; i < 4; i++)
        values[i] = type == GL_FLOAT ? (double)floats[i] : type == GL_INT ? (double)integers[i] : (GLuint)integers[i];
}
