/* The contents of single images. */
#include "interposer/capture/save/saving.h"

static enum read_quality worse(enum read_quality a, enum read_quality b)
{
    return a < b ? a : b;
}

enum read_quality read_for_upload(struct context *context, const struct gl_image *image, struct pixels *out)
{
    const struct gl_format *format = &image->format;
    GLenum aspect = format->depth_bits ? GL_DEPTH : format->stencil_bits ? GL_STENCIL : GL_COLOR;
    struct pixels read = {0}, stencil = {0};
    enum read_quality quality = format->format ? read_texels(context, image, aspect, 0, &read) : READ_FAILED;
    if (quality != READ_FAILED && read.format == format->format && read.type == format->type && aspect != GL_DEPTH) {
        *out = read;
        return quality;
    }
    if (quality == READ_FAILED || !pixels_init(out, image->width, image->height, format->format, format->type)) {
        pixels_finish(&read);
        return READ_FAILED;
    }
    if (aspect == GL_DEPTH && format->stencil_bits &&
        read_texels(context, image, GL_STENCIL, 0, &stencil) != READ_EXACT)
        quality = READ_APPROXIMATE;
    if (aspect == GL_DEPTH)
        pixels_convert_depth(&read, format->depth_bits, &stencil, format->type, out->data);
    else
        pixels_convert(&read, format->format, format->type, out->data);
    pixels_finish(&read);
    pixels_finish(&stencil);
    return quality;
}

static void emit_texels(struct emitter *out, GLenum target, GLuint name, int layer, int sample, GLenum aspect,
                        const struct pixels *pixels)
{
    emit_glspyTexels(out, target, name, layer, sample, aspect, pixels->width, pixels->height, pixels->type,
                     pixels_size(pixels), pixels->data);
}

enum read_quality save_texels(struct context *context, struct emitter *out, const struct gl_image *image, GLenum aspect,
                              GLenum target, GLuint name)
{
    /* The first sample is written to all, so that only those that differ from it need be kept. */
    struct pixels first, other;
    enum read_quality quality = read_texels(context, image, aspect, 0, &first);
    if (quality != READ_FAILED)
        emit_texels(out, target, name, image->layer, SAMPLE_RESOLVED, aspect, &first);
    for (int sample = 1; quality != READ_FAILED && sample < image->samples; sample++) {
        quality = worse(quality, read_texels(context, image, aspect, sample, &other));
        if (quality != READ_FAILED && memcmp(first.data, other.data, pixels_size(&first)) != 0)
            emit_texels(out, target, name, image->layer, sample, aspect, &other);
        pixels_finish(&other);
    }
    pixels_finish(&first);
    return quality;
}

void mark_read_quality(enum read_quality quality, const struct object *object, const struct gl_image *image)
{
    if (quality == READ_FAILED)
        recording_mark_object(FIDELITY_MISSING, object, "this driver has no way to read its contents back");
    else if (quality == READ_APPROXIMATE && image->samples)
        recording_mark_object(FIDELITY_APPROXIMATE, object, "its samples could be read only resolved, or rounded");
    else if (quality == READ_APPROXIMATE)
        recording_mark_object(FIDELITY_APPROXIMATE, object, "this driver could give back only part of its precision");
}

/* A driver may give more samples than it was asked for. */
static int actual_samples(const struct gl_dispatch *gl, const struct gl_image *image)
{
    GLint samples = image->samples;
    if (samples && image->target == GL_RENDERBUFFER) {
        GLuint previous = gl_integer(gl, GL_RENDERBUFFER_BINDING);
        gl->BindRenderbuffer(GL_RENDERBUFFER, image->name);
        gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &samples);
        gl->BindRenderbuffer(GL_RENDERBUFFER, previous);
    } else if (texture_target_is_multisample(image->target)) {
        GLuint previous = bound_texture(gl, image->target);
        gl->BindTexture(image->target, image->name);
        gl->GetTexLevelParameteriv(image->target, 0, GL_TEXTURE_SAMPLES, &samples);
        gl->BindTexture(image->target, previous);
    }
    return samples;
}

static enum read_quality save_by_upload(struct context *context, struct emitter *out, GLenum target,
                                        const struct gl_image *image)
{
    struct pixels pixels;
    enum read_quality quality =
        read_bits(context, image, &pixels) ? READ_EXACT : read_for_upload(context, image, &pixels);
    if (quality == READ_FAILED)
        return quality;
    if (texture_target_is_layered(target))
        emit_glTexSubImage3D(out, target, image->level, 0, 0, image->layer, pixels.width, pixels.height, 1,
                             pixels.format, pixels.type, pixels.data);
    else
        emit_glTexSubImage2D(
            out, target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)image->layer : target,
            image->level, 0, 0, pixels.width, pixels.height, pixels.format, pixels.type, pixels.data);
    pixels_finish(&pixels);
    return quality;
}

void save_image(struct context *context, struct emitter *out, const struct texture *texture,
                const struct gl_image *image)
{
    GLenum target = texture->shape.target;
    enum read_quality quality = READ_EXACT;
    if (image->width == 0 || image->height == 0)
        return;
    if (target == GL_RENDERBUFFER || texture_target_is_multisample(target)) {
        struct gl_image sampled = *image;
        sampled.samples = actual_samples(&context->gl, image);
        for (GLenum aspect = GL_COLOR; aspect <= GL_STENCIL; aspect++)
            if (gl_format_has_aspect(&image->format, aspect))
                quality =
                    worse(quality, save_texels(context, out, &sampled, aspect, target, texture->object.capture_name));
    } else {
        quality = save_by_upload(context, out, target, image);
    }
    mark_read_quality(quality, &texture->object, image);
}
