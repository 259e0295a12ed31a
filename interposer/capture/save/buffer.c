#include "interposer/capture/save/saving.h"
#include "interposer/track/orphans.h"

static void save_mapping(struct context *context, struct emitter *out, const struct buffer *buffer,
                         const struct buffer_info *info)
{
    GLbitfield access = info->access & ~(GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
    if (!context->gl.can.buffer_map_queries && !buffer->map_length)
        emit_glMapBufferOES(out, GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES, info->mapping);
    else
        emit_glMapBufferRange(out, GL_ARRAY_BUFFER, info->map_offset, info->map_length, access, info->mapping);
}

void save_buffer(struct context *context, struct emitter *out, struct buffer *buffer)
{
    const struct object *object = &buffer->object;
    orphan_read(context, buffer);
    struct buffer_info info = object->deleted ? (struct buffer_info){.size = buffer->kept.size, .usage = GL_STATIC_DRAW}
                                              : buffer_describe(context, object->name);
    bool persistent = info.mapping && (info.access & GL_MAP_PERSISTENT_BIT_EXT);
    /* GL can neither use nor copy a buffer while it is mapped. */
    buffer->awaits_unmap = info.mapping && !persistent;
    uint8_t *data = buffer->awaits_unmap ? NULL : malloc(info.size + 1);
    bool lost = object->deleted && !buffer->kept.valid;
    if (!buffer->awaits_unmap && (lost || info.size) && (!data || !read_bytes(context, buffer, info.size, data))) {
        recording_mark_object(FIDELITY_MISSING, object, "its contents could not be read back");
        free(data);
        data = NULL;
    }

    emit_glGenBuffers(out, 1, (GLuint *)&object->capture_name);
    emit_glBindBuffer(out, GL_ARRAY_BUFFER, object->capture_name);
    if (info.immutable)
        emit_glBufferStorageEXT(out, GL_ARRAY_BUFFER, info.size, data,
                                info.storage_flags | (buffer->awaits_unmap ? GL_DYNAMIC_STORAGE_BIT_EXT : 0));
    else if (info.size)
        emit_glBufferData(out, GL_ARRAY_BUFFER, info.size, data, info.usage);
    if (info.mapping)
        save_mapping(context, out, buffer, &info);
    emit_glBindBuffer(out, GL_ARRAY_BUFFER, 0);
    if (persistent && data)
        mapping_watch(context, buffer, &info, data + info.map_offset);
    free(data);
}
