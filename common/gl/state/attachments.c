#include "common/gl/state/attachments.h"

GLenum attachment_point(GLenum aspect, int color)
{
    return aspect == GL_DEPTH     ? GL_DEPTH_ATTACHMENT
           : aspect == GL_STENCIL ? GL_STENCIL_ATTACHMENT
                                  : GL_COLOR_ATTACHMENT0 + color;
}

struct attachment_slot attachment_slot(int slot)
{
    GLenum aspect = slot == DEPTH_SLOT ? GL_DEPTH : slot == STENCIL_SLOT ? GL_STENCIL : GL_COLOR;
    return (struct attachment_slot){aspect, attachment_point(aspect, slot), aspect == GL_COLOR ? slot : 0};
}

static GLint query(const struct gl_dispatch *gl, GLenum target, GLenum point, GLenum pname)
{
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(target, point, pname, &value);
    return value;
}

struct gl_attachment attachment_get(const struct gl_dispatch *gl, GLenum target, GLenum point)
{
    struct gl_attachment found = {.type = query(gl, target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)};
    if (found.type == GL_TEXTURE || found.type == GL_RENDERBUFFER)
        found.name = query(gl, target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (found.type == GL_TEXTURE) {
        found.level = query(gl, target, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
        found.face = texture_target_face(query(gl, target, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE));
        found.layer = gl->TexImage3D ? query(gl, target, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER) : 0;
        found.is_layered = gl->FramebufferTexture && query(gl, target, point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED);
    }
    if (found.type != GL_NONE && gl->can.attachment_queries) {
        found.is_srgb = query(gl, target, point, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
        found.component_type = query(gl, target, point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    }
    return found;
}

/* Mesa calls a pbuffer's one buffer GL_FRONT, which ES cannot set. */
static GLenum chosen_buffer(const struct gl_dispatch *gl, GLenum pname)
{
    GLenum buffer = gl_integer(gl, pname);
    return buffer == GL_FRONT && gl->version.api == GL_API_ES ? GL_BACK : buffer;
}

int draw_buffers_get(const struct gl_dispatch *gl, GLenum buffers[MAX_COLOR_ATTACHMENTS])
{
    int count = 1;
    for (GLint i = 0, most = gl_integer(gl, GL_MAX_DRAW_BUFFERS); i < most && i < MAX_COLOR_ATTACHMENTS; i++)
        if ((buffers[i] = chosen_buffer(gl, GL_DRAW_BUFFER0 + i)) != GL_NONE)
            count = i + 1;
    return count;
}

GLenum read_buffer_get(const struct gl_dispatch *gl)
{
    return chosen_buffer(gl, GL_READ_BUFFER);
}
