/* Records what the program writes to mapped buffers, and checks what it reads from them. */
#include "interposer/capture/save/saving.h"

/* A persistent mapping is written without any call, so it is compared with a copy, in blocks of this size. */
enum { BLOCK = 256 };

void mapping_watch(struct context *context, struct buffer *buffer, const struct buffer_info *info, const void *saved)
{
    if (!(info->access & GL_MAP_WRITE_BIT))
        return;
    uint8_t *copy = malloc(info->map_length + 1);
    if (!copy) {
        recording_mark_object(FIDELITY_MISSING, &buffer->object, "there was no memory to follow its mapping");
        return;
    }
    memcpy(copy, saved, info->map_length);
    *array_add(&recording.mappings) =
        (struct watched_mapping){object_hold(buffer), context->group, info->mapping, copy, info->map_length};
}

static void unwatch(struct watched_mapping *mapping)
{
    object_release(mapping->buffer);
    free(mapping->recorded);
    array_remove(&recording.mappings, mapping);
}

static size_t block_size(const struct watched_mapping *mapping, size_t at)
{
    return mapping->size - at < BLOCK ? mapping->size - at : BLOCK;
}

static bool block_changed(const struct watched_mapping *mapping, size_t at)
{
    return memcmp(mapping->memory + at, mapping->recorded + at, block_size(mapping, at)) != 0;
}

static void record_changes(struct emitter *out, struct watched_mapping *mapping)
{
    for (size_t at = 0; at < mapping->size; at += BLOCK) {
        size_t end = at;
        while (end < mapping->size && block_changed(mapping, end))
            end += block_size(mapping, end);
        if (end == at)
            continue;
        memcpy(mapping->recorded + at, mapping->memory + at, end - at);
        emit_glspyMappedWrite(out, mapping->buffer->object.name, at, end - at, mapping->recorded + at);
        at = end;
    }
}

void mappings_sync(struct context *context)
{
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    for (size_t i = recording.mappings.count; i-- > 0;) {
        struct watched_mapping *mapping = &recording.mappings.items[i];
        if (mapping->buffer->object.deleted)
            unwatch(mapping);
        else if (mapping->group == context->group)
            record_changes(&out, mapping);
    }
}

void mappings_finish(void)
{
    while (recording.mappings.count)
        unwatch(recording.mappings.items);
    array_finish(&recording.mappings);
}

static struct buffer *buffer_of(struct context *context, const struct gl_call *call)
{
    GLuint name = bound_buffer(&context->gl, call->args[0].u);
    return name ? (struct buffer *)object_obtain(context, OBJECT_BUFFER, name) : NULL;
}

static void record_written(struct context *context, const struct gl_call *call, struct buffer *buffer)
{
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    struct buffer_info info = buffer_describe(context, buffer->object.name);
    bool unmaps = gl_call_canonical(call) == CMD_glUnmapBuffer;
    size_t offset = unmaps ? 0 : call->args[1].u, size = unmaps ? info.map_length : call->args[2].u;
    if (!info.mapping || !(info.access & GL_MAP_WRITE_BIT) || buffer->awaits_unmap)
        return;
    if (info.access & GL_MAP_PERSISTENT_BIT_EXT) {
        mappings_sync(context);
        array_for_each(mapping, &recording.mappings)
            if (unmaps && mapping->buffer == buffer)
                unwatch(mapping);
    } else if (unmaps != !!(info.access & GL_MAP_FLUSH_EXPLICIT_BIT) && offset <= info.map_length &&
               size <= info.map_length - offset) {
        emit_glspyMappedWrite(&out, buffer->object.name, offset, size, (char *)info.mapping + offset);
    }
}

void mapping_before_call(struct context *context, const struct gl_call *call)
{
    enum gl_command_id id = gl_call_canonical(call);
    if (id != CMD_glUnmapBuffer && id != CMD_glFlushMappedBufferRange)
        return;
    own_work_begin(context);
    struct buffer *buffer = buffer_of(context, call);
    if (buffer)
        record_written(context, call, buffer);
    own_work_end(context);
}

static void after_map(struct context *context, struct buffer *buffer)
{
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    struct buffer_info info = buffer_describe(context, buffer->object.name);
    if (info.access & GL_MAP_PERSISTENT_BIT_EXT) {
        mapping_watch(context, buffer, &info, info.mapping);
        if (info.access & (GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_INVALIDATE_RANGE_BIT))
            emit_glspyMappedWrite(&out, buffer->object.name, 0, info.map_length, info.mapping);
    } else if (info.access & GL_MAP_READ_BIT) {
        uint64_t hash = hash_bytes(info.mapping, info.map_length);
        emit_glspyReadBack(&out, hash);
        if (recording_wants_read_back(info.map_length))
            recording_expect(hash, info.mapping, info.map_length);
    }
}

static void save_late_contents(struct context *context, GLenum target, struct buffer *buffer)
{
    struct emitter out = emitter_for(context, CHUNK_FRAMES);
    size_t size = buffer_info_bound(&context->gl, target).size;
    void *data = malloc(size + 1);
    if (data && buffer_contents(context, buffer, 0, size, data))
        emit_glBufferSubData(&out, target, 0, size, data);
    else
        recording_mark_object(FIDELITY_MISSING, &buffer->object, "its contents could not be read back");
    free(data);
}

void mapping_after_call(struct context *context, const struct gl_call *call)
{
    enum gl_command_id id = gl_call_canonical(call);
    if (id != CMD_glUnmapBuffer && id != CMD_glBufferData && (id != CMD_glMapBufferRange || !call->result.u))
        return;
    struct buffer *buffer = buffer_of(context, call);
    if (buffer && id != CMD_glBufferData && (id == CMD_glMapBufferRange || buffer->awaits_unmap)) {
        own_work_begin(context);
        if (id == CMD_glMapBufferRange)
            after_map(context, buffer);
        else
            save_late_contents(context, call->args[0].u, buffer);
        own_work_end(context);
    }
    if (buffer)
        buffer->awaits_unmap = false;
}
