/* Vertex arrays and framebuffers. What they hold is saved first, since saving it needs the default bindings. */
#include "common/gl/state/attachments.h"
#include "common/gl/state/undo.h"
#include "common/gl/state/vertex_attributes.h"
#include "interposer/capture/save/saving.h"

static GLuint touch_slot(struct context *context, struct vertex_array *array, int slot, GLuint name)
{
    struct buffer *orphan = vertex_array_orphan(array, slot);
    return orphan ? touch_object(context, &orphan->object) : touch_bound(context, OBJECT_BUFFER, name, 0);
}

static void emit_pointer(struct emitter *out, GLuint index, const struct vertex_attribute *attribute,
                         const struct vertex_binding *source)
{
    const void *pointer = source->buffer ? (const void *)(uintptr_t)source->offset : NULL;
    bool is_initial = !source->buffer && attribute->components == 4 && attribute->type == GL_FLOAT &&
                      !attribute->normalized && !attribute->given_stride;
    if (!is_initial) {
        emit_glBindBuffer(out, GL_ARRAY_BUFFER, source->buffer);
        if (attribute->integer)
            emit_glVertexAttribIPointer(out, index, attribute->components, attribute->type, attribute->given_stride,
                                        pointer);
        else
            emit_glVertexAttribPointer(out, index, attribute->components, attribute->type, attribute->normalized,
                                       attribute->given_stride, pointer);
        emit_glBindBuffer(out, GL_ARRAY_BUFFER, 0);
    }
    if (source->divisor)
        emit_glVertexAttribDivisor(out, index, source->divisor);
}

static void emit_format_and_binding(struct emitter *out, GLuint index, const struct vertex_attribute *attribute,
                                    const struct vertex_binding *source)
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
    GLuint name = array->object.name;
    GLint count = MIN(gl_integer(gl, GL_MAX_VERTEX_ATTRIBS), VERTEX_BINDINGS);
    struct vertex_attribute attributes[VERTEX_BINDINGS];
    struct vertex_binding sources[VERTEX_BINDINGS];
    struct state_undo undo = {.gl = gl};
    if (gl->BindVertexArray)
        STATE_CHANGE(&undo, BindVertexArray, name);
    for (GLint i = 0; i < count; i++) {
        attributes[i] = vertex_attribute_get(gl, i);
        sources[i] = attributes[i].binding == (GLuint)i ? attributes[i].source : vertex_binding_get(gl, i);
    }
    GLuint indices = bound_buffer(gl, GL_ELEMENT_ARRAY_BUFFER);
    state_undo(&undo);

    for (GLint i = 0; i < count; i++)
        sources[i].buffer = touch_slot(context, array, i, sources[i].buffer);
    indices = touch_slot(context, array, ELEMENT_SLOT, indices);
    if (name) {
        emit_glGenVertexArrays(out, 1, &name);
        emit_glBindVertexArray(out, name);
    }
    for (GLint i = 0; i < count; i++) {
        const struct vertex_attribute *attribute = &attributes[i];
        if (attribute->binding == (GLuint)i && !attribute->relative_offset &&
            sources[i].stride == ((size_t)attribute->given_stride ?: attribute->size))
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
    int count = gl->DrawBuffers ? draw_buffers_get(gl, buffers) : 1;
    if (count > 1 || buffers[0] != initial)
        emit_glDrawBuffers(out, count, buffers);
    if (gl->ReadBuffer && read_buffer_get(gl) != initial)
        emit_glReadBuffer(out, read_buffer_get(gl));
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
