#include "common/gl/image/image.h"

static bool lacks_faces(const struct shape *shape, const struct level *level)
{
    for (int face = 0; shape->target == GL_TEXTURE_CUBE_MAP && face < CUBE_FACES; face++) {
        const struct level *other = shape_level(shape, face, level->level);
        if (!other || other->width != level->width || other->format.internal != level->format.internal)
            return true;
    }
    return false;
}

static bool lacks_levels(const struct shape *shape)
{
    const struct level *base = shape_level(shape, 0, 0);
    for (int i = 1; base && (base->width | base->height) >> i; i++) {
        const struct level *level = shape_level(shape, 0, i);
        if (!level || level->width != (base->width >> i ?: 1) || level->height != (base->height >> i ?: 1) ||
            level->format.internal != base->format.internal || lacks_faces(shape, level))
            return true;
    }
    return !base;
}

struct gl_image gl_image_of(const struct shape *shape, GLuint name, const struct level *level, int layer)
{
    return (struct gl_image){
        .target = shape->target,
        .name = name,
        .level = level->level,
        .layer = level->face + layer,
        .width = level->width,
        .height = level->height,
        .depth = level->depth,
        .samples = shape->samples,
        .format = level->format,
        .lacks_faces = lacks_faces(shape, level),
        .lacks_levels = level->level > 0 && lacks_levels(shape),
    };
}

bool command_attaches(enum gl_command_id canonical)
{
    return canonical == CMD_glFramebufferRenderbuffer || canonical == CMD_glFramebufferTexture ||
           canonical == CMD_glFramebufferTexture2D || canonical == CMD_glFramebufferTexture2DMultisampleEXT ||
           canonical == CMD_glFramebufferTexture3DOES || canonical == CMD_glFramebufferTextureLayer;
}

bool gl_image_attached(const struct shape *shape, const struct gl_call *call, GLuint framebuffer, GLenum point,
                       struct gl_image *image)
{
    bool names_face = gl_call_command(call)->params[2].type == TYPE_ENUM;
    const struct level *level =
        shape_level(shape, names_face ? texture_target_face(call->args[2].u) : 0, gl_call_get(call, ROLE_LEVEL, 0));
    if (!level)
        return false;
    *image = gl_image_of(shape, framebuffer, level, gl_call_get(call, ROLE_LAYER, gl_call_get(call, ROLE_Z, 0)));
    image->target = GL_FRAMEBUFFER;
    image->attachment = point;
    return true;
}

static void attach_at(const struct gl_dispatch *gl, GLenum target, GLenum attachment, const struct gl_image *image)
{
    if (image->target == GL_RENDERBUFFER)
        gl->FramebufferRenderbuffer(target, attachment, GL_RENDERBUFFER, image->name);
    else if (image->target == GL_TEXTURE_CUBE_MAP)
        gl->FramebufferTexture2D(target, attachment, GL_TEXTURE_CUBE_MAP_POSITIVE_X + image->layer, image->name,
                                 image->level);
    else if (!texture_target_is_layered(image->target))
        gl->FramebufferTexture2D(target, attachment, image->target, image->name, image->level);
    else if (gl->FramebufferTextureLayer)
        gl->FramebufferTextureLayer(target, attachment, image->name, image->level, image->layer);
    else if (gl->FramebufferTexture3DOES)
        gl->FramebufferTexture3DOES(target, attachment, image->target, image->name, image->level, image->layer);
}

bool gl_image_attach(const struct gl_dispatch *gl, GLenum target, const struct gl_image *image)
{
    static const GLenum points[ASPECT_COUNT] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
    if (image->name == 0 || image->target == GL_TEXTURE_EXTERNAL_OES)
        return false;
    for (int i = 0; i < ASPECT_COUNT; i++)
        if (gl_format_has_aspect(&image->format, GL_COLOR + i))
            attach_at(gl, target, points[i], image);
    return gl->CheckFramebufferStatus(target) == GL_FRAMEBUFFER_COMPLETE;
}
