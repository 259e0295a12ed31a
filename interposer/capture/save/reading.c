/* Reads objects back without ending the program's pass.
 *
 * With EXT_multisampled_render_to_texture, a flush, a read or a change of framebuffer may discard the samples and the
 * depth, and making another context current flushes. So while such a framebuffer is bound, objects are read by another
 * thread in the side context, while the program's thread waits. */
#include "common/base/thread.h"
#include "interposer/capture/save/saving.h"
#include "interposer/egl/egl_hooks.h"

struct reading {
    struct context *context;
    enum read_quality (*read)(const struct reading *reading);
    const struct gl_image *image;
    GLenum aspect;
    int sample;
    const struct buffer *buffer;
    size_t size;
    void *out;

    bool is_done;
    enum read_quality quality;
};

void reading_prepare(const struct context *context)
{
    if (context->gl.has.EXT_multisampled_render_to_texture)
        context->gl.Finish();
}

static void *read_in_side_context(void *argument)
{
    struct reading *reading = argument;
    const struct side_context *side = &reading->context->group->side;
    egl_work_begin();
    if (side->egl->MakeCurrent(side->display, side->surface, side->surface, side->context)) {
        reading->quality = reading->read(reading);
        reading->is_done = true;
        reading->context->gl.Finish();
        side->egl->MakeCurrent(side->display, NULL, NULL, NULL);
    }
    egl_work_end();
    return NULL;
}

static enum read_quality perform(struct reading reading)
{
    struct context *context = reading.context;
    /* What a framebuffer holds, and a default texture, belong to one context. They are saved between passes. */
    bool is_shared = !reading.image || (reading.image->name && reading.image->target != GL_FRAMEBUFFER);
    if (!is_shared || !draws_with_implicit_samples(context))
        return reading.read(&reading);
    pthread_t thread;
    if (side_context_prepare(&context->group->side, &context->gl) &&
        thread_start(&thread, "glspy-reader", read_in_side_context, &reading))
        pthread_join(thread, NULL);
    if (reading.is_done)
        return reading.quality;
    recording_mark(FIDELITY_APPROXIMATE, "a pass with implicit multisampling",
                   "was interrupted to read an object back, which may have changed its picture");
    return reading.read(&reading);
}

static enum read_quality texels(const struct reading *reading)
{
    return image_read(&reading->context->gl, &reading->context->group->side, reading->image, reading->aspect,
                      reading->sample, reading->out);
}

enum read_quality read_texels(struct context *context, const struct gl_image *image, GLenum aspect, int sample,
                              struct pixels *out)
{
    enum read_quality quality =
        perform((struct reading){context, texels, image, .aspect = aspect, .sample = sample, .out = out});
    if (quality == READ_FAILED)
        *out = (struct pixels){0};
    return quality;
}

static enum read_quality bits(const struct reading *reading)
{
    return image_read_bits(&reading->context->gl, reading->image, reading->out) ? READ_EXACT : READ_FAILED;
}

bool read_bits(struct context *context, const struct gl_image *image, struct pixels *out)
{
    return perform((struct reading){context, bits, image, .out = out}) == READ_EXACT;
}

static enum read_quality blocks(const struct reading *reading)
{
    return image_read_blocks(&reading->context->gl, reading->image, reading->out) ? READ_EXACT : READ_FAILED;
}

bool read_blocks(struct context *context, const struct gl_image *image, void *out)
{
    return perform((struct reading){context, blocks, image, .out = out}) == READ_EXACT;
}

static enum read_quality bytes(const struct reading *reading)
{
    return buffer_contents(reading->context, reading->buffer, 0, reading->size, reading->out) ? READ_EXACT
                                                                                              : READ_FAILED;
}

bool read_bytes(struct context *context, const struct buffer *buffer, size_t size, void *out)
{
    return perform((struct reading){context, bytes, .buffer = buffer, .size = size, .out = out}) == READ_EXACT;
}
