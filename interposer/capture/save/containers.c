/* Vertex arrays and framebuffers. What they hold is saved first, since that saving wants the default bindings. */
#include "common/gl/draw.h"
#include "interposer/capture/save/saving.h"

struct attribute {
    GLint enabled, components, type, normalized, integer, stride, binding, relative_offset;
};

struct vertex_source {
    GLint buffer, stride, divisor;
    GLint64 offset;
};

static struct attribute read_attribute(const struct gl_dispatch *gl, GLuint index)
{
    struct attribute attribute = {.binding = index};
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &attribute.enabled);
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_SIZE, &attribute.components);
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_TYPE, &attribute.type);
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, &attribute.normalized);
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &attribute.stride);
    if (gl->can.integer_attributes)
        gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_INTEGER, &attribute.integer);
    if (gl->can.vertex_attrib_binding) {
        gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_BINDING, &attribute.binding);
        gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET, &attribute.relative_offset);
    }
    return attribute;
}

static GLint effective_stride(const struct attribute *attribute)
{
    return attribute->stride ?: (GLint)attribute_size(attribute->components, attribute->type);
}

/* Only a vertex array of ES 3.1, and not the default one, can part its bindings from its attributes. */
static struct vertex_source read_source(const struct gl_dispatch *gl, GLuint index, const struct attribute *attribute,
                                        bool has_bindings)
{
    struct vertex_source source = {.stride = effective_stride(attribute)};
    void *pointer = NULL;
    if (has_bindings) {
        gl->GetIntegeri_v(GL_VERTEX_BINDING_BUFFER, index, &source.buffer);
        gl->GetIntegeri_v(GL_VERTEX_BINDING_STRIDE, index, &source.stride);
        gl->GetIntegeri_v(GL_VERTEX_BINDING_DIVISOR, index, &source.divisor);
        gl->GetInteger64i_v(GL_VERTEX_BINDING_OFFSET, index, &source.offset);
        return source;
    }
    gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &source.buffer);
    gl->GetVertexAttribPointerv(index, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
    source.offset = (intptr_t)pointer;
    if (gl->VertexAttribDivisor)
        gl->GetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, &source.divisor);
    return source;
}

static GLuint touch_slot(struct context *context, struct vertex_array *array, int slot, GLuint name)
{
    struct buffer *orphan = vertex_array_orphan(array, slot);
    return orphan ? touch_object(context, &orphan->object) : touch_bound(context, OBJECT_BUFFER, name, 0);
}

static void emit_pointer(struct emitter *out, GLuint index, const struct attribute *attribute,
                         const struct vertex_source *source)
{
    const void *pointer = source->buffer ? (const void *)(intptr_t)source->offset : NULL;
    bool is_initial = !source->buffer && attribute->components == 4 && attribute->type == GL_FLOAT &&
                      !attribute->normalized && !attribute->stride;
    if (!is_initial) {
        emit_glBindBuffer(out, GL_ARRAY_BUFFER, source->buffer);
        if (attribute->integer)
            emit_glVertexAttribIPointer(out, index, attribute->components, attribute->type, attribute->stride, pointer);
        else
            emit_glVertexAttribPointer(out, index, attribute->components, attribute->type, attribute->normalized,
                                       attribute->stride, pointer);
        emit_glBindBuffer(out, GL_ARRAY_BUFFER, 0);
    }
    if (source->divisor)
        emit_glVertexAttribDivisor(out, index, source->divisor);
}

static void emit_format_and_binding(struct emitter *out, GLuint index, const struct attribute *attribute,
                                    const struct vertex_source *source)
{
    if (attribute->integer)
        emit_glVertexAttribIFormat(out, index, attribute->components, attribute->type, attribute->relative_offset);
    else
        emit_glVertexAttribFormat(out, index, attribute->components, attribute->type, attribute->normalized,
                                  attribute->relative_offset);
    emit_glVertexAttribBinding(out, index, attribute->binding);
    emit_glBindVertexBuffer(out, index, source->buffer, source->offset, source->stride);
    emit_glVertexBindingDivisor(out, index, source->divisor);
}

void save_vertex_array(struct context *context, struct emitter *out, struct vertex_array *array)
{
    const struct gl_dispatch *gl = &context->gl;
    GLuint name = array->object.name, previous = gl->BindVertexArray ? gl_integer(gl, GL_VERTEX_ARRAY_BINDING) : 0;
    bool has_bindings = gl->can.vertex_attrib_binding && name;
    GLint count = gl_integer(gl, GL_MAX_VERTEX_ATTRIBS);
    count = count < VERTEX_BINDINGS ? count : VERTEX_BINDINGS;
    struct attribute attributes[VERTEX_BINDINGS];
    struct vertex_source sources[VERTEX_BINDINGS];
    bool rebinds = gl->BindVertexArray && name != previous;
    if (rebinds)
        gl->BindVertexArray(name);
    for (GLint i = 0; i < count; i++) {
        attributes[i] = read_attribute(gl, i);
        sources[i] = read_source(gl, i, &attributes[i], has_bindings);
    }
    GLuint indices = bound_buffer(gl, GL_ELEMENT_ARRAY_BUFFER);
    if (rebinds)
        gl->BindVertexArray(previous);

    for (GLint i = 0; i < count; i++)
        sources[i].buffer = touch_slot(context, array, i, sources[i].buffer);
    indices = touch_slot(context, array, ELEMENT_SLOT, indices);
    if (name) {
        emit_glGenVertexArrays(out, 1, &name);
        emit_glBindVertexArray(out, name);
    }
    for (GLint i = 0; i < count; i++) {
        const struct attribute *attribute = &attributes[i];
        if (attribute->binding == i && !attribute->relative_offset && sources[i].stride == effective_stride(attribute))
            emit_pointer(out, i, attribute, &sources[i]);
        else
            emit_format_and_binding(out, i, attribute, &sources[i]);
        if (attribute->enabled)
            emit_glEnableVertexAttribArray(out, i);
    }
    if (indices)
        emit_glBindBuffer(out, GL_ELEMENT_ARRAY_BUFFER, indices);
    if (name)
        emit_glBindVertexArray(out, 0);
}

void save_buffer_choice(const struct gl_dispatch *gl, struct emitter *out, GLenum initial)
{
    GLenum buffers[MAX_COLOR_ATTACHMENTS] = {initial};
    GLint most = gl->DrawBuffers ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 0, used = 1;
    for (GLint i = 0; i < most && i < MAX_COLOR_ATTACHMENTS; i++)
        if ((buffers[i] = gl_integer(gl, GL_DRAW_BUFFER0 + i)) != GL_NONE)
            used = i + 1;
    GLenum read = gl->ReadBuffer ? (GLenum)gl_integer(gl, GL_READ_BUFFER) : initial;
    /* Mesa calls a pbuffer's one buffer GL_FRONT, which ES cannot set. */
    if (initial == GL_BACK ? buffers[0] == GL_NONE : used > 1 || buffers[0] != initial)
        emit_glDrawBuffers(out, used, buffers);
    if (initial == GL_BACK ? read == GL_NONE : read != initial)
        emit_glReadBuffer(out, read);
}

static void save_framebuffer_parameters(const struct gl_dispatch *gl, struct emitter *out)
{
    const struct binding_point parameters[] = {
        {GL_FRAMEBUFFER_DEFAULT_WIDTH, 0, CORE(31)},
        {GL_FRAMEBUFFER_DEFAULT_HEIGHT, 0, CORE(31)},
        {GL_FRAMEBUFFER_DEFAULT_SAMPLES, 0, CORE(31)},
        {GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS, 0, CORE(31)},
        {GL_FRAMEBUFFER_DEFAULT_LAYERS, 0, PROVIDED_BY(32, EXT_ID_EXT_geometry_shader, EXT_ID_OES_geometry_shader)},
        {GL_FRAMEBUFFER_FLIP_Y_MESA, 0, PROVIDED_BY(0, EXT_ID_MESA_framebuffer_flip_y)},
    };
    for (size_t i = 0; i < LENGTH(parameters); i++) {
        GLint value = 0;
        if (gl_provides(gl, &parameters[i].providers))
            gl->GetFramebufferParameteriv(GL_FRAMEBUFFER, parameters[i].target, &value);
        if (value)
            emit_glFramebufferParameteri(out, GL_FRAMEBUFFER, parameters[i].target, value);
    }
}

/* A deleted texture can be read only through a framebuffer that holds it. */
static void save_orphan_contents(struct context *context, struct emitter *out, GLuint framebuffer,
                                 const struct attachment *attachment)
{
    const struct texture *texture = attachment->texture;
    GLenum target = texture->shape.target;
    struct gl_image image;
    if (!texture->saved_without_contents || !attachment_image(framebuffer, attachment, &image) ||
        !recording_first_sight((int[]){(int)texture->object.capture_name, image.level, image.layer}, 3 * sizeof(int)))
        return;
    if (gl_call_canonical(&attachment->call) == CMD_glFramebufferTexture && texture->shape.target != GL_TEXTURE_2D)
        recording_mark_object(FIDELITY_MISSING, &texture->object, "only its first layer can still be read");
    if (target != GL_RENDERBUFFER)
        emit_glBindTexture(out, target, texture->object.capture_name);
    save_image(context, out, texture, &image);
    if (target != GL_RENDERBUFFER)
        emit_glBindTexture(out, target, 0);
}

static void emit_attachment(struct emitter *out, const struct attachment *attachment)
{
    struct gl_call call = attachment->call;
    call.args[0].u = GL_FRAMEBUFFER;
    call.args[1].u = attachment->point;
    for (int i = 0; i < gl_call_command(&call)->param_count; i++)
        if (gl_call_object_kind(&call, i) != OBJECT_NONE)
            call.args[i].u = attachment->texture->object.capture_name;
    emitter_write(out, &call);
}

void save_framebuffer(struct context *context, struct emitter *out, const struct framebuffer *framebuffer)
{
    const struct gl_dispatch *gl = &context->gl;
    GLuint name = framebuffer->object.name;
    array_for_each(attachment, &framebuffer->attachments) {
        touch_object(context, &attachment->texture->object);
        save_orphan_contents(context, out, name, attachment);
    }
    emit_glGenFramebuffers(out, 1, &name);
    emit_glBindFramebuffer(out, GL_FRAMEBUFFER, name);
    array_for_each(attachment, &framebuffer->attachments)
        emit_attachment(out, attachment);

    struct framebuffer_bindings previous = framebuffer_bindings_get(gl);
    gl->BindFramebuffer(GL_FRAMEBUFFER, name);
    save_buffer_choice(gl, out, GL_COLOR_ATTACHMENT0);
    save_framebuffer_parameters(gl, out);
    framebuffer_bindings_set(gl, previous);
    emit_glBindFramebuffer(out, GL_FRAMEBUFFER, 0);
}
