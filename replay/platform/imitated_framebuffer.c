/* The GL side of imitated pbuffers: the commands that treat framebuffer 0 differently from a framebuffer object. */
#include "common/gl/state/targets.h"
#include "replay/platform/imitated_pbuffers.h"

enum { SURFACE_BUFFERS = 3 };

static const struct gl_dispatch *const gl = &imitation.gl;

static bool is_imitation(GLuint framebuffer)
{
    return framebuffer && (framebuffer == imitation.draw || framebuffer == imitation.read);
}

static bool is_surface_bound(GLenum target)
{
    struct framebuffer_bindings bound = framebuffer_bindings_get(gl);
    return is_imitation(target == GL_READ_FRAMEBUFFER ? bound.read : bound.draw);
}

static GLenum attachment_for(GLenum buffer)
{
    return buffer == GL_BACK || buffer == GL_COLOR ? GL_COLOR_ATTACHMENT0
           : buffer == GL_DEPTH                    ? GL_DEPTH_ATTACHMENT
           : buffer == GL_STENCIL                  ? GL_STENCIL_ATTACHMENT
                                                   : buffer;
}

/* Returns the list to pass on, which may be `translated`. */
static const GLenum *attachments_for(GLenum target, GLsizei count, const GLenum *buffers,
                                     GLenum translated[SURFACE_BUFFERS])
{
    if (count > SURFACE_BUFFERS || !is_surface_bound(target))
        return buffers;
    for (GLsizei i = 0; i < count; i++)
        translated[i] = attachment_for(buffers[i]);
    return translated;
}

static void replace_zero_bindings(void)
{
    struct framebuffer_bindings bound = framebuffer_bindings_get(gl);
    if (!bound.draw || !bound.read)
        framebuffer_bindings_set(gl, (struct framebuffer_bindings){.draw = bound.draw ?: imitation.draw,
                                                                   .read = bound.read ?: imitation.read});
}

static void bind_framebuffer(GLenum target, GLuint framebuffer)
{
    gl->BindFramebuffer(target, framebuffer);
    if (!framebuffer)
        replace_zero_bindings();
}

static void delete_framebuffers(GLsizei count, const GLuint *framebuffers)
{
    gl->DeleteFramebuffers(count, framebuffers);
    replace_zero_bindings();
}

static void get_integers(GLenum name, GLint *values)
{
    gl->GetIntegerv(name, values);
    if ((name == GL_DRAW_FRAMEBUFFER_BINDING || name == GL_READ_FRAMEBUFFER_BINDING) && is_imitation(*values))
        *values = 0;
    if ((name == GL_DRAW_BUFFER0 || name == GL_READ_BUFFER) && *values == GL_COLOR_ATTACHMENT0 &&
        is_surface_bound(name == GL_READ_BUFFER ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER))
        *values = GL_BACK;
}

static void get_attachment_parameter(GLenum target, GLenum attachment, GLenum name, GLint *value)
{
    bool is_surface = is_surface_bound(target);
    gl->GetFramebufferAttachmentParameteriv(target, is_surface ? attachment_for(attachment) : attachment, name, value);
    if (is_surface && name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE && *value == GL_RENDERBUFFER)
        *value = GL_FRAMEBUFFER_DEFAULT;
}

static void read_buffer(GLenum buffer)
{
    gl->ReadBuffer(is_surface_bound(GL_READ_FRAMEBUFFER) ? attachment_for(buffer) : buffer);
}

static void draw_buffers(GLsizei count, const GLenum *buffers)
{
    gl->DrawBuffers(count, attachments_for(GL_DRAW_FRAMEBUFFER, count, buffers, (GLenum[SURFACE_BUFFERS]){0}));
}

static void invalidate(GLenum target, GLsizei count, const GLenum *buffers)
{
    (gl->InvalidateFramebuffer ?: gl->DiscardFramebufferEXT)(
        target, count, attachments_for(target, count, buffers, (GLenum[SURFACE_BUFFERS]){0}));
}

static void invalidate_part(GLenum target, GLsizei count, const GLenum *buffers, GLint x, GLint y, GLsizei width,
                            GLsizei height)
{
    gl->InvalidateSubFramebuffer(target, count, attachments_for(target, count, buffers, (GLenum[SURFACE_BUFFERS]){0}),
                                 x, y, width, height);
}

gl_function imitated_gl_function(enum gl_command_id id)
{
    static const gl_function replacements[CMD_GL_COUNT] = {
        [CMD_glBindFramebuffer] = (gl_function)bind_framebuffer,
        [CMD_glDeleteFramebuffers] = (gl_function)delete_framebuffers,
        [CMD_glGetIntegerv] = (gl_function)get_integers,
        [CMD_glGetFramebufferAttachmentParameteriv] = (gl_function)get_attachment_parameter,
        [CMD_glReadBuffer] = (gl_function)read_buffer,
        [CMD_glDrawBuffers] = (gl_function)draw_buffers,
        [CMD_glInvalidateFramebuffer] = (gl_function)invalidate,
        [CMD_glDiscardFramebufferEXT] = (gl_function)invalidate,
        [CMD_glInvalidateSubFramebuffer] = (gl_function)invalidate_part,
    };
    gl_function real = library_gl_function(id);
    return real ? replacements[gl_commands[id].canonical] ?: real : NULL;
}
