/* What uploads, copies, maps and read-backs read and write. */
#include "common/gl/state/pixel_store.h"
#include "replay/questions/usage/builder.h"

enum { FILLS = USE_WRITES | USE_REPLACES };

static struct node *buffer_bound(struct builder *builder, GLenum target)
{
    return node_of(builder, OBJECT_BUFFER, bound_buffer(builder->gl, target));
}

/* Reaching the end is noted as such, so that it replaces what was written "to the end". */
static void note_bytes(struct builder *builder, GLenum target, enum use_role role, unsigned access, uint64_t offset,
                       uint64_t size)
{
    struct node *buffer = size ? buffer_bound(builder, target) : NULL;
    if (buffer)
        use_add(builder, buffer,
                use_of_bytes(role, access, 0, offset,
                             offset + size < buffer_info_bound(builder->gl, target).size ? size : 0));
}

static void note_map(struct builder *builder, const union gl_value *args)
{
    GLbitfield bits = args[3].u;
    unsigned access = (bits & GL_MAP_READ_BIT ? USE_READS : 0) | (bits & GL_MAP_WRITE_BIT ? USE_WRITES : 0);
    if (bits & GL_MAP_INVALIDATE_BUFFER_BIT)
        use_add(builder, buffer_bound(builder, args[0].u), use_of_all(USE_MAP, FILLS, 0));
    else if (bits & GL_MAP_PERSISTENT_BIT_EXT) /* its writes come as records of their own */
        note_bytes(builder, args[0].u, USE_MAP, access & USE_READS, args[1].u, args[2].u);
    else
        note_bytes(builder, args[0].u, USE_MAP, bits & GL_MAP_INVALIDATE_RANGE_BIT ? FILLS : access, args[1].u,
                   args[2].u);
}

static void note_mapped_write(struct builder *builder, const union gl_value *args)
{
    struct node *buffer = node_captured(builder, OBJECT_BUFFER, args[0].u);
    if (buffer && (buffer->object->access & GL_MAP_PERSISTENT_BIT_EXT))
        use_add(builder, buffer,
                use_of_bytes(USE_MAP, USE_WRITES, 0,
                             buffer_info_named(builder->gl, buffer->object->name).map_offset + args[1].u, args[2].u));
}

struct box {
    int level, x, y, z, width, height, depth;
};

static void note_box(struct builder *builder, struct node *texture, enum use_role role, unsigned access, struct box box)
{
    const struct shape *shape = node_shape(texture);
    const struct level *level = shape_level(shape, shape->target == GL_TEXTURE_CUBE_MAP ? box.z : 0, box.level);
    if ((access & USE_WRITES) && level && !box.x && !box.y && box.width >= level->width && box.height >= level->height)
        access |= USE_REPLACES;
    if (box.width > 0 && box.height > 0 && box.depth > 0)
        use_add(builder, texture, use_of_image(role, access, box.level, box.z, box.depth));
}

static struct box box_of(const struct gl_call *call)
{
    return (struct box){gl_call_get(call, ROLE_LEVEL, 0),
                        gl_call_get(call, ROLE_X, 0),
                        gl_call_get(call, ROLE_Y, 0),
                        gl_call_get(call, ROLE_Z, texture_target_face(gl_call_get(call, ROLE_TARGET, 0))),
                        gl_call_get(call, ROLE_WIDTH, 1),
                        gl_call_get(call, ROLE_HEIGHT, 1),
                        gl_call_get(call, ROLE_DEPTH, 1)};
}

/* Notes the pixel buffer that the call's last argument points into, and returns whether it has one. */
static bool note_pixel_buffer(struct builder *builder, const struct gl_call *call, enum pixel_direction direction)
{
    struct pixel_store store = pixel_store_get(builder->gl, direction);
    uint64_t offset = call->args[gl_call_command(call)->param_count - 1].u,
             size = gl_call_get(call, ROLE_IMAGE_SIZE, 0);
    if (store.buffer && !size && pixel_call_size(call) != SIZE_MAX && pixel_call_size(call)) {
        struct pixel_layout layout = pixel_layout_of(&store, call);
        offset += layout.start;
        size = (layout.images - 1) * layout.image_stride + (layout.rows - 1) * layout.row_stride + layout.row_size;
    }
    use_add(builder, node_of(builder, OBJECT_BUFFER, store.buffer),
            direction == PIXELS_PACK ? use_of_bytes(USE_READ_BACK, USE_WRITES, 0, offset, size)
                                     : use_of_bytes(USE_UPLOAD, USE_READS, 0, offset, size));
    return store.buffer;
}

static void note_texture_write(struct builder *builder, const struct record *record, bool copies)
{
    const struct gl_call *call = &record->call;
    int last = gl_call_command(call)->param_count - 1;
    struct node *texture = node_bound(builder, call->args[0].u);
    struct box box = box_of(call);
    enum use_role role = copies ? USE_COPY : USE_UPLOAD;
    if (copies)
        note_framebuffer_read(builder, USE_COPY, GL_RGBA);
    else if (!record_has_data(record, last) &&
             !(record_is_call(record) && note_pixel_buffer(builder, call, PIXELS_UNPACK)))
        role = USE_ALLOCATE;
    if (!shape_is_changed_by(gl_call_canonical(call))) {
        note_box(builder, texture, role, USE_WRITES, box);
        return;
    }
    node_orphan(builder, texture);
    use_add(builder, texture, use_of_image(role, FILLS, box.level, box.z, box.depth ?: 1));
}

static void note_mipmaps(struct builder *builder, GLenum target)
{
    struct node *texture = node_bound(builder, target);
    struct use smaller = use_of_all(USE_MIPMAP, FILLS, 0);
    struct level_range levels = texture_level_range(builder->gl, target);
    use_add(builder, texture, use_of_image(USE_MIPMAP, USE_READS, levels.base, 0, USAGE_ALL));
    smaller.first_level = levels.base + 1;
    smaller.last_level = levels.last;
    if (levels.last > levels.base)
        use_add(builder, texture, smaller);
}

static void note_image_copy(struct builder *builder, const struct gl_call *call)
{
    for (int at = 0; at <= 6; at += 6) {
        const union gl_value *side = call->args + at, *size = call->args + 12;
        note_box(builder, node_captured(builder, gl_call_object_kind(call, at), side[0].u), USE_COPY,
                 at ? USE_WRITES : USE_READS,
                 (struct box){side[2].i, side[3].i, side[4].i, side[5].i, size[0].i, size[1].i, size[2].i});
    }
}

static void note_image_data(struct builder *builder, uint64_t image)
{
    const struct alias *alias = map_get(&builder->images, image);
    array_for_each(node, &builder->nodes)
        if (alias && (*node)->alias.memory == alias->memory) {
            use_add(builder, *node, use_of_all(USE_UPLOAD, FILLS, 0));
            break;
        }
}

static void note_storage(struct builder *builder, GLenum target)
{
    struct node *node = node_bound(builder, target);
    node_orphan(builder, node);
    use_add(builder, node, use_of_all(USE_ALLOCATE, FILLS, 0));
}

void note_transfer(struct builder *builder, const struct record *record)
{
    const struct gl_call *call = &record->call;
    const union gl_value *args = call->args;
    switch (gl_call_canonical(call)) {
    case CMD_glBufferData:
    case CMD_glBufferStorageEXT:
        use_add(builder, buffer_bound(builder, args[0].u),
                use_of_all(record_has_data(record, 2) ? USE_UPLOAD : USE_ALLOCATE, FILLS, 0));
        break;
    case CMD_glBufferSubData:
        note_bytes(builder, args[0].u, USE_UPLOAD, FILLS, args[1].u, args[2].u);
        break;
    case CMD_glCopyBufferSubData:
        note_bytes(builder, args[0].u, USE_COPY, USE_READS, args[2].u, args[4].u);
        note_bytes(builder, args[1].u, USE_COPY, FILLS, args[3].u, args[4].u);
        break;
    case CMD_glMapBufferRange:
        note_map(builder, args);
        break;
    case CMD_glMapBufferOES:
        use_add(builder, buffer_bound(builder, args[0].u), use_of_all(USE_MAP, USE_WRITES, 0));
        break;
    case CMD_glspyMappedWrite:
        note_mapped_write(builder, args);
        break;
    case CMD_glTexImage2D:
    case CMD_glTexImage3D:
    case CMD_glTexSubImage2D:
    case CMD_glTexSubImage3D:
    case CMD_glCompressedTexImage2D:
    case CMD_glCompressedTexImage3D:
    case CMD_glCompressedTexSubImage2D:
    case CMD_glCompressedTexSubImage3D:
        note_texture_write(builder, record, false);
        break;
    case CMD_glCopyTexImage2D:
    case CMD_glCopyTexSubImage2D:
    case CMD_glCopyTexSubImage3D:
        note_texture_write(builder, record, true);
        break;
    case CMD_glCopyImageSubData:
        note_image_copy(builder, call);
        break;
    case CMD_glGenerateMipmap:
        note_mipmaps(builder, args[0].u);
        break;
    case CMD_glClearTexImageEXT:
        use_add(builder, node_captured(builder, OBJECT_TEXTURE, args[0].u),
                use_of_image(USE_CLEAR, FILLS, args[1].i, 0, USAGE_ALL));
        break;
    case CMD_glClearTexSubImageEXT:
        note_box(builder, node_captured(builder, OBJECT_TEXTURE, args[0].u), USE_CLEAR, USE_WRITES, box_of(call));
        break;
    case CMD_glReadPixels:
    case CMD_glReadnPixels:
        note_framebuffer_read(builder, USE_READ_BACK, args[4].u);
        note_pixel_buffer(builder, call, PIXELS_PACK);
        break;
    case CMD_glspyImageData:
        note_image_data(builder, args[0].u);
        break;
    case CMD_glGetQueryObjectuiv:
        if (args[1].u == GL_QUERY_RESULT)
            use_add(builder, node_captured(builder, OBJECT_QUERY, args[0].u), use_of_all(USE_READ_BACK, USE_READS, 0));
        break;
    case CMD_glBeginQuery:
        if (args[0].u == GL_ANY_SAMPLES_PASSED || args[0].u == GL_ANY_SAMPLES_PASSED_CONSERVATIVE)
            use_add(builder, node_captured(builder, OBJECT_QUERY, args[1].u), use_of_all(USE_CLEAR, FILLS, 0));
        break;
    default:
        if (shape_is_changed_by(gl_call_canonical(call)))
            note_storage(builder, args[0].u);
    }
}
