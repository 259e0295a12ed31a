#include "common/gl/image/image.h"

#include "common/gl/state/attachments.h"

static bool has_gap(const struct shape *shape, const struct level *first, int last)
{
    struct level wanted = first ? *first : (struct level){0};
    return !first || shape_find_gap(shape, &wanted, last);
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
        .lacks_faces = has_gap(shape, level, level->level),
        .lacks_levels = level->level > 0 && has_gap(shape, shape_level(shape, 0, 0), INT32_MAX),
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
    if (image->name == 0 || image->target == GL_TEXTURE_EXTERNAL_OES)
        return false;
    for (int i = 0; i < ASPECT_COUNT; i++)
        if (gl_format_has_aspect(&image->format, GL_COLOR + i))
            attach_at(gl, target, attachment_point(GL_COLOR + i, 0), image);
    return gl->CheckFramebufferStatus(target) == GL_FRAMEBUFFER_COMPLETE;
}
