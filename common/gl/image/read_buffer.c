#include "common/gl/image/readback.h"
#include "common/gl/state/undo.h"

bool gl_succeeded(const struct gl_dispatch *gl)
{
    /* A lost context reports its loss for ever. */
    enum { MOST_FLAGS = 8 };
    int errors = 0;
    while (errors < MOST_FLAGS && gl->GetError() != GL_NO_ERROR)
        errors++;
    return errors == 0;
}

static size_t buffer_parameter(const struct gl_dispatch *gl, GLenum target, GLenum pname)
{
    GLint64 wide = 0;
    GLint narrow = 0;
    if (gl->GetBufferParameteri64v)
        gl->GetBufferParameteri64v(target, pname, &wide);
    else
        gl->GetBufferParameteriv(target, pname, &narrow);
    return wide + narrow;
}

struct buffer_info buffer_info_bound(const struct gl_dispatch *gl, GLenum target)
{
    struct buffer_info info = {.size = buffer_parameter(gl, target, GL_BUFFER_SIZE),
                               .usage = buffer_parameter(gl, target, GL_BUFFER_USAGE)};
    if (gl->has.EXT_buffer_storage && buffer_parameter(gl, target, GL_BUFFER_IMMUTABLE_STORAGE_EXT)) {
        info.immutable = true;
        info.storage_flags = buffer_parameter(gl, target, GL_BUFFER_STORAGE_FLAGS_EXT);
    }
    if (gl->GetBufferPointerv)
        gl->GetBufferPointerv(target, GL_BUFFER_MAP_POINTER, &info.mapping);
    if (info.mapping && gl->can.buffer_map_queries) {
        info.map_offset = buffer_parameter(gl, target, GL_BUFFER_MAP_OFFSET);
        info.map_length = buffer_parameter(gl, target, GL_BUFFER_MAP_LENGTH);
        info.access = buffer_parameter(gl, target, GL_BUFFER_ACCESS_FLAGS);
    } else if (info.mapping) {
        /* ES 2.0 does not say; this is right for glMapBufferOES. */
        info.map_length = info.size;
        info.access = GL_MAP_WRITE_BIT;
    }
    return info;
}

struct buffer_info buffer_info_named(const struct gl_dispatch *gl, GLuint buffer)
{
    GLuint previous = bound_buffer(gl, GL_ARRAY_BUFFER);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    struct buffer_info info = buffer_info_bound(gl, GL_ARRAY_BUFFER);
    gl->BindBuffer(GL_ARRAY_BUFFER, previous);
    return info;
}

bool buffers_are_readable(const struct gl_dispatch *gl)
{
    return gl->MapBufferRange && gl->UnmapBuffer;
}

static bool read_bound(const struct gl_dispatch *gl, GLenum target, size_t offset, size_t size, void *out)
{
    const void *mapping = gl->MapBufferRange(target, offset, size, GL_MAP_READ_BIT);
    if (!mapping)
        return false;
    memcpy(out, mapping, size);
    return gl->UnmapBuffer(target);
}

static bool read_through_copy(const struct gl_dispatch *gl, GLenum target, size_t offset, size_t size, void *out)
{
    AUTO(state_undo) struct state_undo undo = {.gl = gl};
    state_bind_new(&undo, OBJECT_BUFFER, GL_COPY_WRITE_BUFFER);
    gl->BufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_READ);
    gl->CopyBufferSubData(target, GL_COPY_WRITE_BUFFER, offset, 0, size);
    return read_bound(gl, GL_COPY_WRITE_BUFFER, 0, size, out);
}

bool buffer_read_bound(const struct gl_dispatch *gl, GLenum target, size_t offset, size_t size, void *out)
{
    if (size == 0 || !buffers_are_readable(gl))
        return size == 0;
    if (gl->MemoryBarrier)
        gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl_succeeded(gl);
    struct buffer_info info = buffer_info_bound(gl, target);
    bool mappable = !info.mapping && (!info.immutable || (info.storage_flags & GL_MAP_READ_BIT));
    bool done = mappable ? read_bound(gl, target, offset, size, out)
                         : gl->CopyBufferSubData && read_through_copy(gl, target, offset, size, out);
    return gl_succeeded(gl) && done;
}

bool buffer_read(const struct gl_dispatch *gl, GLuint buffer, size_t offset, size_t size, void *out)
{
    GLuint previous = bound_buffer(gl, GL_ARRAY_BUFFER);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    bool done = buffer_read_bound(gl, GL_ARRAY_BUFFER, offset, size, out);
    gl->BindBuffer(GL_ARRAY_BUFFER, previous);
    return done;
}
