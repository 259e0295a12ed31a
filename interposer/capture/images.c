/* EGLImages. In a replay, one is made from its source where the capture has that, and else from a hidden texture. */
#include "interposer/capture/save/saving.h"
#include "interposer/egl/images.h"

/* Reads the image through one of its targets, and records it if it has changed. */
static void record_contents(struct context *context, struct emitter *out, struct texture *target, bool is_first)
{
    struct egl_image *image = target->image;
    struct gl_image source = gl_image_of(&target->shape, target->object.name, target->shape.levels.items, 0);
    struct pixels pixels = {.width = image->width ?: 1, .height = image->height ?: 1};
    bool reachable = image->width > 0 && !target->object.deleted;
    enum read_quality quality = reachable ? read_for_upload(context, &source, &pixels) : READ_FAILED;
    target->saved_without_contents = target->object.deleted;
    if (!target->object.deleted)
        mark_read_quality(quality, &target->object, &source);
    if (quality == READ_EXACT && image->is_foreign && source.target == GL_TEXTURE_EXTERNAL_OES)
        recording_mark_object(FIDELITY_APPROXIMATE, &target->object,
                              "comes from outside GL and is kept as 8-bit RGBA, which is exact only if it was that");

    uint64_t hash = pixels.data ? hash_bytes(pixels.data, pixels_size(&pixels)) : 0;
    if (is_first || hash != image->captured_hash)
        emit_glspyImageData(out, image->capture_id, image->format.internal, pixels.width, pixels.height,
                            image->format.format, image->format.type, pixels.data);
    image->captured_hash = hash;
    pixels_finish(&pixels);
}

static void follow_foreign(struct context *context, struct texture *target)
{
    array_for_each(foreign, &recording.foreign_textures)
        if (foreign->texture == target)
            return;
    *array_add(&recording.foreign_textures) = (struct foreign_texture){object_hold(target), context->group, false};
}

void image_save(struct context *context, struct emitter *out, struct texture *target)
{
    struct egl_image *image = target->image;
    struct texture *source = image->source && !image->source->object.deleted ? image->source : NULL;
    if (image->is_foreign)
        follow_foreign(context, target);
    if (image->capture_serial == running_capture) {
        if (image->is_foreign && out->stream == CHUNK_FRAMES)
            record_contents(context, out, target, false);
        return;
    }
    if (source && image->source_group == context->group->id)
        touch_object(context, &source->object);
    image->capture_serial = running_capture;
    image->capture_id = ++recording.images;
    if (source && is_saved(&source->object))
        emit_glspyImageFrom(out, image->capture_id, source->object.capture_context, image->source_target,
                            source->object.capture_name, image->level, image->layer);
    else
        record_contents(context, out, target, true);
}

void foreign_textures_refresh(struct context *context)
{
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    for (size_t i = recording.foreign_textures.count; i-- > 0;) {
        struct foreign_texture *foreign = &recording.foreign_textures.items[i];
        struct texture *texture = foreign->texture;
        if (texture->object.deleted || !texture->image || !texture->image->is_foreign) {
            object_release(texture);
            array_remove(&recording.foreign_textures, foreign);
        } else if (foreign->stale && foreign->group == context->group) {
            foreign->stale = false;
            own_work_begin(context);
            record_contents(context, &out, texture, false);
            own_work_end(context);
        }
    }
}

void foreign_textures_finish(void)
{
    array_for_each(foreign, &recording.foreign_textures)
        object_release(foreign->texture);
    array_finish(&recording.foreign_textures);
}

void capture_forget_image(struct egl_image *image)
{
    /* A foreign image's targets go on changing, through it. */
    if (running_capture && image->capture_serial == running_capture && (!image->is_foreign || image->references == 1))
        emit_glspyImageEnd(&(struct emitter){.stream = CHUNK_FRAMES}, image->capture_id);
}
