#include "common/gl/state/pixel_store.h"

#include <string.h>

#include "common/gl/image/formats.h"
#include "common/gl/state/targets.h"

GLenum pixel_store_pname(const struct gl_dispatch *gl, enum pixel_direction direction, int which)
{
    static const GLenum names[][STORE_COUNT] = {
        [PIXELS_UNPACK] = {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
                           GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES},
        [PIXELS_PACK] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                         GL_PACK_SKIP_PIXELS, [STORE_REVERSE_ROWS] = GL_PACK_REVERSE_ROW_ORDER_ANGLE},
    };
    bool offered = gl->can.pixel_subimages;
    if (which == STORE_ALIGNMENT)
        offered = true;
    else if (which == STORE_REVERSE_ROWS)
        offered = gl->has.ANGLE_pack_reverse_row_order;
    else if (which <= STORE_SKIP_PIXELS)
        offered |= direction == PIXELS_PACK ? gl->has.NV_pack_subimage : gl->has.EXT_unpack_subimage;
    return offered ? names[direction][which] : 0;
}

GLuint pixel_store_buffer(const struct gl_dispatch *gl, enum pixel_direction direction)
{
    return bound_buffer(gl, direction == PIXELS_PACK ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER);
}

struct pixel_store pixel_store_get(const struct gl_dispatch *gl, enum pixel_direction direction)
{
    struct pixel_store store = {.direction = direction, .buffer = pixel_store_buffer(gl, direction)};
    for (int which = 0; which < STORE_COUNT; which++) {
        GLenum pname = pixel_store_pname(gl, direction, which);
        if (pname)
            store.values[which] = gl_integer(gl, pname);
    }
    return store;
}

static void change(const struct gl_dispatch *gl, const struct pixel_store *from, const struct pixel_store *to)
{
    for (int which = 0; which < STORE_COUNT; which++)
        if (from->values[which] != to->values[which])
            gl->PixelStorei(pixel_store_pname(gl, to->direction, which), to->values[which]);
    if (from->buffer != to->buffer)
        gl->BindBuffer(to->direction == PIXELS_PACK ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER, to->buffer);
}

static struct pixel_store tight(enum pixel_direction direction)
{
    return (struct pixel_store){.direction = direction, .values[STORE_ALIGNMENT] = 1};
}

struct pixel_store pixel_store_tighten(const struct gl_dispatch *gl, enum pixel_direction direction)
{
    struct pixel_store saved = pixel_store_get(gl, direction), wanted = tight(direction);
    change(gl, &saved, &wanted);
    return saved;
}

void pixel_store_restore(const struct gl_dispatch *gl, const struct pixel_store *saved)
{
    struct pixel_store current = tight(saved->direction);
    change(gl, &current, saved);
}

static size_t call_pixel_size(const struct gl_call *call)
{
    return pixel_size(gl_call_get(call, ROLE_FORMAT, 0), gl_call_get(call, ROLE_TYPE, 0));
}

size_t pixel_call_size(const struct gl_call *call)
{
    static const enum gl_role sides[] = {ROLE_WIDTH, ROLE_HEIGHT, ROLE_DEPTH};
    size_t size = call_pixel_size(call);
    if (size == 0)
        return SIZE_MAX;
    for (int i = 0; i < 3; i++) {
        int64_t side = gl_call_get(call, sides[i], 1);
        if (side < 0 || __builtin_mul_overflow(size, side, &size))
            return SIZE_MAX;
    }
    return size;
}

struct pixel_layout pixel_layout_of(const struct pixel_store *store, const struct gl_call *call)
{
    const GLint *values = store->values;
    size_t pixel = call_pixel_size(call), alignment = values[STORE_ALIGNMENT] ? values[STORE_ALIGNMENT] : 1;
    size_t width = gl_call_get(call, ROLE_WIDTH, 0), height = gl_call_get(call, ROLE_HEIGHT, 0);
    size_t row_length = values[STORE_ROW_LENGTH] ? (size_t)values[STORE_ROW_LENGTH] : width;
    struct pixel_layout layout = {
        .row_size = width * pixel,
        .row_stride = (row_length * pixel + alignment - 1) / alignment * alignment,
        .rows = height,
        .images = gl_call_get(call, ROLE_DEPTH, 1),
        .reversed = values[STORE_REVERSE_ROWS],
    };
    layout.image_stride =
        layout.row_stride * (values[STORE_IMAGE_HEIGHT] ? (size_t)values[STORE_IMAGE_HEIGHT] : height);
    layout.start = values[STORE_SKIP_PIXELS] * pixel + values[STORE_SKIP_ROWS] * layout.row_stride;
    if (gl_call_find(call, ROLE_DEPTH) >= 0)
        layout.start += values[STORE_SKIP_IMAGES] * layout.image_stride;
    return layout;
}

bool pixel_layout_is_tight(const struct pixel_layout *layout)
{
    return layout->start == 0 && !layout->reversed && (layout->rows <= 1 || layout->row_stride == layout->row_size) &&
           (layout->images <= 1 || layout->image_stride == layout->row_size * layout->rows);
}

void pixel_layout_gather(const struct pixel_layout *layout, const void *pixels, void *out)
{
    uint8_t *to = out;
    for (size_t image = 0; image < layout->images; image++) {
        const uint8_t *first = (const uint8_t *)pixels + layout->start + image * layout->image_stride;
        for (size_t row = 0; row < layout->rows; row++, to += layout->row_size)
            memcpy(to, first + (layout->reversed ? layout->rows - 1 - row : row) * layout->row_stride,
                   layout->row_size);
    }
}
