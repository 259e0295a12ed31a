#include "interposer/experiment/scratch_storage.h"

#include "interposer/track/objects.h"

enum { MAX_BYTES_PER_FRAME = 256 << 20, MAX_TEXEL_BYTES = 16 };

static uint64_t bytes_in_frame;

void scratch_storage_next_frame(void)
{
    __atomic_store_n(&bytes_in_frame, 0, __ATOMIC_RELAXED);
}

static bool may_copy(uint64_t bytes)
{
    return __atomic_add_fetch(&bytes_in_frame, bytes, __ATOMIC_RELAXED) <= MAX_BYTES_PER_FRAME;
}

static bool bind_buffer_copy(struct scratch_storage *scratch, struct state_undo *undo, GLenum target, GLuint index)
{
    const struct gl_dispatch *gl = undo->gl;
    struct indexed_buffer bound = indexed_buffer_get(gl, target, index);
    GLuint name = bound.name;
    GLint64 start = bound.offset, size = bound.size;
    if (!name)
        return true;
    if (!gl->IsBuffer(name))
        return false; /* another context has deleted it, so it could not be bound again */
    STATE_CHANGE(undo, BindBuffer, GL_COPY_READ_BUFFER, name);
    GLint64 rest = (GLint64)buffer_info_bound(gl, GL_COPY_READ_BUFFER).size - start;
    size = size && size < rest ? size : rest;
    if (size <= 0 || !may_copy(size))
        return false;
    GLuint *copy = array_add(&scratch->buffers);
    gl->GenBuffers(1, copy);
    STATE_CHANGE(undo, BindBuffer, target, *copy);
    STATE_CHANGE(undo, BindBufferBase, target, index, *copy);
    gl->BufferData(target, (GLsizeiptr)size, NULL, GL_DYNAMIC_COPY);
    gl->CopyBufferSubData(GL_COPY_READ_BUFFER, target, (GLintptr)start, 0, (GLsizeiptr)size);
    return true;
}

/* Returns the texture's target, or 0 if it has no such level, as a buffer texture has not. */
static GLenum find_level(struct context *context, GLuint name, GLint number, struct level *level)
{
    shim_lock();
    const struct texture *texture = (struct texture *)object_find(context, OBJECT_TEXTURE, name);
    const struct level *found = texture ? shape_level(&texture->shape, 0, number) : NULL;
    GLenum target = found ? texture->shape.target : 0;
    if (found)
        *level = *found;
    shim_unlock();
    return target;
}

static bool bind_image_copy(struct scratch_storage *scratch, struct context *context, struct state_undo *undo,
                            GLuint unit)
{
    const struct gl_dispatch *gl = undo->gl;
    GLuint name = gl_integer_at(gl, GL_IMAGE_BINDING_NAME, unit);
    GLenum access = gl_integer_at(gl, GL_IMAGE_BINDING_ACCESS, unit);
    if (!name || access == GL_READ_ONLY)
        return true;
    struct level level = {0};
    GLenum target = find_level(context, name, gl_integer_at(gl, GL_IMAGE_BINDING_LEVEL, unit), &level);
    int layers = target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : level.depth;
    if (!target || (access != GL_WRITE_ONLY && !gl->CopyImageSubData) ||
        !may_copy((uint64_t)level.width * level.height * layers *
                  (pixel_size(level.format.format, level.format.type) ?: MAX_TEXEL_BYTES)))
        return false;
    GLuint *copy = array_add(&scratch->textures);
    gl->GenTextures(1, copy);
    struct state_undo binding = {.gl = gl};
    STATE_CHANGE(&binding, BindTexture, target, *copy);
    if (texture_target_is_layered(target))
        gl->TexStorage3D(target, 1, level.format.internal, level.width, level.height, layers);
    else
        gl->TexStorage2D(target, 1, level.format.internal, level.width, level.height);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    state_undo(&binding);
    if (access != GL_WRITE_ONLY)
        gl->CopyImageSubData(name, target, level.level, 0, 0, 0, *copy, target, 0, 0, 0, 0, level.width, level.height,
                             layers);
    GLint layered = gl_integer_at(gl, GL_IMAGE_BINDING_LAYERED, unit),
          layer = gl_integer_at(gl, GL_IMAGE_BINDING_LAYER, unit);
    GLenum format = gl_integer_at(gl, GL_IMAGE_BINDING_FORMAT, unit);
    STATE_CHANGE(undo, BindImageTexture, unit, *copy, 0, layered, layer, access, format);
    return true;
}

bool scratch_storage_bind(struct scratch_storage *scratch, struct context *context, const struct program_set *set,
                          struct state_undo *undo)
{
    if (set->storage.count == 0)
        return true;
    context->gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    array_for_each(binding, &set->storage)
        if (!(binding->target == GL_IMAGE_BINDING_NAME
                  ? bind_image_copy(scratch, context, undo, binding->index)
                  : bind_buffer_copy(scratch, undo, binding->target, binding->index)))
            return false;
    return gl_succeeded(&context->gl);
}

void scratch_storage_finish(struct scratch_storage *scratch, const struct gl_dispatch *gl)
{
    if (scratch->buffers.count)
        gl->DeleteBuffers((GLsizei)scratch->buffers.count, scratch->buffers.items);
    if (scratch->textures.count)
        gl->DeleteTextures((GLsizei)scratch->textures.count, scratch->textures.items);
    array_finish(&scratch->buffers);
    array_finish(&scratch->textures);
}
