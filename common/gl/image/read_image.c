/* Tries glReadPixels first. What that cannot reach is sampled in the side context, from a copy if need be. */
#include "common/gl/image/readback.h"

#include "common/gl/image/sampling.h"
#include "common/gl/state/pixel_store.h"

struct region {
    int x, y, width, height;
};

static bool read_region(const struct gl_dispatch *gl, struct region region, GLenum format, GLenum type,
                        struct pixels *out)
{
    if (!pixels_init(out, region.width, region.height, format, type))
        return false;
    struct pixel_store store = pixel_store_tighten(gl, PIXELS_PACK);
    gl->ReadPixels(region.x, region.y, region.width, region.height, format, type, out->data);
    pixel_store_restore(gl, &store);
    if (gl_succeeded(gl))
        return true;
    pixels_finish(out);
    return false;
}

bool pixels_read(const struct gl_dispatch *gl, int width, int height, GLenum format, GLenum type, struct pixels *out)
{
    return read_region(gl, (struct region){0, 0, width, height}, format, type, out);
}

/* The type that glReadPixels must offer for a colour buffer of this format. */
static GLenum color_read_type(const struct gl_format *format)
{
    GLenum type = format->type;
    if (gl_format_is_integer(format->format))
        return type == GL_BYTE || type == GL_SHORT || type == GL_INT ? GL_INT : GL_UNSIGNED_INT;
    if (gl_format_fits_bytes(format) || type == 0)
        return GL_UNSIGNED_BYTE;
    return type == GL_HALF_FLOAT || type == GL_HALF_FLOAT_OES ? GL_FLOAT : type;
}

static bool read_stencil(const struct gl_dispatch *gl, struct region region, struct pixels *out)
{
    if (gl->has.NV_read_stencil && read_region(gl, region, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, out))
        return true;
    if (!gl->has.NV_read_depth_stencil || !read_region(gl, region, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, out))
        return false;
    pixels_reinterpret(out, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE);
    return true;
}

static bool read_bound(const struct gl_dispatch *gl, const struct gl_format *format, GLenum aspect,
                       struct region region, struct pixels *out)
{
    if (aspect == GL_STENCIL)
        return read_stencil(gl, region, out);
    if (aspect == GL_DEPTH) {
        bool is_float = gl_format_is_float_depth(format);
        return gl->has.NV_read_depth &&
               read_region(gl, region, GL_DEPTH_COMPONENT, is_float ? GL_FLOAT : GL_UNSIGNED_INT, out);
    }
    /* Mesa clamps what it reads of a signed normalised format to 0. */
    if (gl_format_is_signed_normalized(format))
        return false;
    return read_region(gl, region, gl_format_is_integer(format->format) ? GL_RGBA_INTEGER : GL_RGBA,
                       color_read_type(format), out);
}

/* Makes the image what glReadPixels reads. Returns whether its framebuffer is complete. */
static bool bind_for_reading(struct state_undo *undo, const struct gl_image *image, GLenum aspect)
{
    const struct gl_dispatch *gl = undo->gl;
    GLenum target = read_framebuffer_target(gl);
    bool complete;
    if (image->target != GL_FRAMEBUFFER) {
        state_bind_new(undo, OBJECT_FRAMEBUFFER, target);
        complete = gl_image_attach(gl, target, image);
    } else {
        STATE_CHANGE(undo, BindFramebuffer, target, image->name);
        complete = gl->CheckFramebufferStatus(target) == GL_FRAMEBUFFER_COMPLETE;
        if (aspect == GL_COLOR && gl->ReadBuffer)
            STATE_CHANGE(undo, ReadBuffer, image->attachment);
    }
    return gl_succeeded(gl) && complete;
}

static bool read_part(const struct gl_dispatch *gl, const struct gl_image *image, GLenum aspect, struct region region,
                      struct pixels *out)
{
    AUTO(state_undo) struct state_undo undo = {.gl = gl};
    return bind_for_reading(&undo, image, aspect) && read_bound(gl, &image->format, aspect, region, out);
}

static bool read_directly(const struct gl_dispatch *gl, const struct gl_image *image, GLenum aspect, struct pixels *out)
{
    return read_part(gl, image, aspect, (struct region){0, 0, image->width, image->height}, out);
}

bool image_read_pixel(const struct gl_dispatch *gl, const struct gl_image *image, GLenum aspect, int x, int y,
                      double rgba[4])
{
    AUTO(pixels_finish) struct pixels pixel = {0};
    if (image->samples || !read_part(gl, image, aspect, (struct region){x, y, 1, 1}, &pixel))
        return false;
    pixels_get(&pixel, 0, rgba);
    return true;
}

/* A new texture of this size and format. */
static struct gl_image new_texture(const struct gl_dispatch *gl, int width, int height, int samples, GLenum internal)
{
    struct gl_image image = {.target = samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D,
                             .width = width,
                             .height = height,
                             .samples = samples,
                             .format = gl_format_describe(internal, 0, 0)};
    GLuint previous = bound_texture(gl, image.target);
    gl->GenTextures(1, &image.name);
    gl->BindTexture(image.target, image.name);
    if (samples) {
        gl->TexStorage2DMultisample(image.target, samples, internal, width, height, GL_TRUE);
    } else {
        gl->TexStorage2D(image.target, 1, internal, width, height);
        gl->TexParameteri(image.target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl->TexParameteri(image.target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    gl->BindTexture(image.target, previous);
    return image;
}

static bool copy_image(const struct gl_dispatch *gl, const struct gl_image *from, const struct gl_image *to)
{
    gl->CopyImageSubData(from->name, from->target, from->level, 0, 0, from->layer, to->name, to->target, 0, 0, 0, 0,
                         from->width, from->height, 1);
    return gl_succeeded(gl);
}

static bool blit_image(const struct gl_dispatch *gl, const struct gl_image *from, const struct gl_image *to,
                       GLenum aspect)
{
    struct state_undo undo = {.gl = gl};
    bool complete = bind_for_reading(&undo, from, aspect);
    state_bind_new(&undo, OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
    complete = complete && gl_image_attach(gl, GL_DRAW_FRAMEBUFFER, to);
    state_change_at(&undo, GL_SCISSOR_TEST, 0, (const double[]){false});
    if (complete)
        gl->BlitFramebuffer(0, 0, to->width, to->height, 0, 0, to->width, to->height, aspect_bit(aspect), GL_NEAREST);
    state_undo(&undo);
    return gl_succeeded(gl) && complete;
}

static enum read_quality read_texture(const struct gl_dispatch *gl, struct side_context *side,
                                      const struct gl_image *image, GLenum aspect, int sample, struct pixels *out)
{
    if (image->samples == 0 && read_directly(gl, image, aspect, out))
        return READ_EXACT;
    return image_sample(gl, side, image, aspect, sample, out);
}

/* With `samples` of 0, the copy is a resolve. */
static enum read_quality read_copy(const struct gl_dispatch *gl, struct side_context *side,
                                   const struct gl_image *image, GLenum aspect, int samples, int sample,
                                   struct pixels *out)
{
    GLenum internal = image->format.internal;
    if (pixel_channels(internal) && image->format.depth_bits)
        internal = gl_format_for_depth_stencil(image->format.depth_bits, image->format.stencil_bits, false).internal;
    struct gl_image copy = new_texture(gl, image->width, image->height, samples, internal);
    bool copied = gl_succeeded(gl) && (samples ? copy_image(gl, image, &copy) : blit_image(gl, image, &copy, aspect));
    enum read_quality quality = copied ? read_texture(gl, side, &copy, aspect, sample, out) : READ_FAILED;
    gl->DeleteTextures(1, &copy.name);
    return quality;
}

static enum read_quality read_resolved(const struct gl_dispatch *gl, struct side_context *side,
                                       const struct gl_image *image, GLenum aspect, struct pixels *out)
{
    if (read_directly(gl, image, aspect, out))
        return READ_EXACT;
    if (image->target == GL_RENDERBUFFER && aspect == GL_STENCIL && image->samples == 0)
        return image_sample(gl, side, image, aspect, 0, out);
    return gl->BlitFramebuffer && gl->TexStorage2D ? read_copy(gl, side, image, aspect, 0, 0, out) : READ_FAILED;
}

enum read_quality image_read(const struct gl_dispatch *gl, struct side_context *side, const struct gl_image *image,
                             GLenum aspect, int sample, struct pixels *out)
{
    bool is_texture = image->target != GL_RENDERBUFFER && image->target != GL_FRAMEBUFFER;
    bool wants_sample = image->samples > 0 && sample != SAMPLE_RESOLVED;
    if (gl->MemoryBarrier)
        gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    gl_succeeded(gl);
    if (is_texture && (image->samples == 0 || wants_sample))
        return read_texture(gl, side, image, aspect, sample, out);

    if (wants_sample && image->target == GL_RENDERBUFFER && gl->CopyImageSubData && gl->TexStorage2DMultisample) {
        enum read_quality quality = read_copy(gl, side, image, aspect, image->samples, sample, out);
        if (quality != READ_FAILED)
            return quality;
    }
    enum read_quality quality = read_resolved(gl, side, image, aspect, out);
    return wants_sample && quality == READ_EXACT ? READ_APPROXIMATE : quality;
}

/* Mesa 25's drivers for Mali and VideoCore crash in the read-back of some compressed textures. A crash cannot be
 * tested for, so they are known by name. */
static bool crashes_copying_blocks(const struct gl_dispatch *gl)
{
    const char *renderer = (const char *)gl->GetString(GL_RENDERER) ?: "";
    return strstr(renderer, "Panfrost") || strstr(renderer, "V3D");
}

bool blocks_are_readable(const struct gl_dispatch *gl, const struct gl_format *format)
{
    return gl->CopyImageSubData && format->block_bytes && format->internal != GL_ETC1_RGB8_OES &&
           !crashes_copying_blocks(gl);
}

/* Copies the image into unsigned integers, one for each `size` bytes of it, and reads those. */
static bool read_as_integers(const struct gl_dispatch *gl, const struct gl_image *image, int across, int down,
                             size_t size, void *out)
{
    GLenum internal = size == 1   ? GL_R8UI
                      : size == 2 ? GL_R16UI
                      : size == 4 ? GL_R32UI
                      : size == 8 ? GL_RGBA16UI
                                  : GL_RGBA32UI;
    gl_succeeded(gl);
    struct gl_image copy = new_texture(gl, across, down, 0, internal);

    /* A copy needs a complete texture, which the level is on its own. */
    struct state_undo undo = {.gl = gl};
    level_isolate(&undo, image, GL_COLOR);
    bool done = gl_succeeded(gl) && copy_image(gl, image, &copy);
    state_undo(&undo);

    struct pixels integers;
    done = done && read_directly(gl, &copy, GL_COLOR, &integers);
    if (done) {
        pixels_convert(&integers, copy.format.format, copy.format.type, out);
        pixels_finish(&integers);
    }
    gl->DeleteTextures(1, &copy.name);
    return done;
}

bool image_read_blocks(const struct gl_dispatch *gl, const struct gl_image *image, void *out)
{
    const struct gl_format *format = &image->format;
    return blocks_are_readable(gl, format) &&
           read_as_integers(gl, image, (image->width + format->block_width - 1) / format->block_width,
                            (image->height + format->block_height - 1) / format->block_height, format->block_bytes,
                            out);
}

bool image_read_bits(const struct gl_dispatch *gl, const struct gl_image *image, struct pixels *out)
{
    const struct gl_format *format = &image->format;
    GLenum type = format->internal == GL_RGB9_E5          ? GL_UNSIGNED_INT_5_9_9_9_REV
                  : format->internal == GL_R11F_G11F_B10F ? GL_UNSIGNED_INT_10F_11F_11F_REV
                                                          : format->type;
    bool values_lose_bits = type != format->type || type == GL_HALF_FLOAT || gl_format_is_signed_normalized(format);
    size_t size = pixel_size(format->format, type);
    bool is_plain_texture = texture_target_index(image->target) >= 0 && image->target != GL_TEXTURE_EXTERNAL_OES;
    if (!gl->CopyImageSubData || !values_lose_bits || size % 3 == 0 || !is_plain_texture || image->samples ||
        !pixels_init(out, image->width, image->height, format->format, type))
        return false;
    if (read_as_integers(gl, image, image->width, image->height, size, out->data))
        return true;
    pixels_finish(out);
    return false;
}
