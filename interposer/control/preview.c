/* A small copy of the program's picture, for a client that asked. */
#include "common/gl/image/sampling.h"
#include "interposer/control/client.h"
#include "interposer/egl/surfaces.h"
#include "interposer/errors.h"
#include "interposer/track/objects.h"

static struct bytes picture;

static uint32_t wanted_size(void)
{
    uint32_t size = 0;
    for (const struct client *client = clients.items; client < clients.items + clients.count; client++) {
        bool is_due = client->awaits == AWAITS_PREVIEW || (client->awaits == AWAITS_PAUSE && steering.steps_left <= 1);
        size = is_due && client->picture_size > size ? client->picture_size : size;
    }
    return size;
}

static bool find_image(struct context *context, GLuint framebuffer, struct gl_image *image)
{
    struct surface *surface = context->draw;
    if (framebuffer) {
        const struct attachment *attachment = framebuffer_attachment(
            (struct framebuffer *)object_find(context, OBJECT_FRAMEBUFFER, framebuffer), GL_COLOR_ATTACHMENT0);
        return attachment && attachment_image(framebuffer, attachment, image);
    }
    if (!surface || surface != context->read)
        return false;
    surface_refresh_size(surface);
    return surface_image(&surface->format, surface->width, surface->height, GL_COLOR, image);
}

/* Takes every so many pixels: averaging would cost the program more than a preview is worth. */
static void shrink(const struct pixels *pixels, uint32_t size)
{
    uint32_t longest = pixels->width > pixels->height ? pixels->width : pixels->height;
    uint32_t step = (longest + size - 1) / size;
    struct preview preview = {(pixels->width + step - 1) / step, (pixels->height + step - 1) / step};
    bytes_append(&picture, &preview, sizeof preview);
    for (uint32_t y = 0; y < preview.height; y++) {
        for (uint32_t x = 0; x < preview.width; x++) {
            double value[4];
            uint8_t rgba[4] = {0, 0, 0, UINT8_MAX};
            pixels_get(pixels, (size_t)(pixels->height - 1 - y * step) * pixels->width + x * step, value);
            for (int i = 0; i < 3; i++)
                rgba[i] = value[i] >= 1 ? UINT8_MAX : value[i] > 0 ? (uint8_t)(value[i] * 255.999) : 0;
            bytes_append(&picture, rgba, sizeof rgba);
        }
    }
}

static bool read_image(struct context *context, struct gl_image *image, struct pixels *pixels)
{
    const struct gl_dispatch *gl = &context->gl;
    if (!gl->BindFramebuffer)
        return pixels_read(gl, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    if (image_read(gl, &context->group->side, image, GL_COLOR, SAMPLE_RESOLVED, pixels) != READ_FAILED)
        return true;
    image->attachment = GL_FRONT; /* desktop OpenGL's name for a single buffer */
    return gl->DrawBuffer && !image->name &&
           image_read(gl, &context->group->side, image, GL_COLOR, SAMPLE_RESOLVED, pixels) != READ_FAILED;
}

void preview_take(struct context *context, GLuint framebuffer)
{
    uint32_t size = wanted_size();
    struct gl_image image;
    struct pixels pixels;
    if (!size)
        return;
    int64_t start = wait_begin(), start_cpu = clock_thread_cpu_ns();
    picture.size = 0;
    mute_debug_output(context);
    if (find_image(context, framebuffer, &image) && image.width > 0 && image.height > 0 &&
        read_image(context, &image, &pixels)) {
        shrink(&pixels, size);
        pixels_finish(&pixels);
    }
    unmute_debug_output(context);
    frames_leave_out(clock_thread_cpu_ns() - start_cpu);
    possible_wait_end(start);
}

const struct bytes *preview_payload(void)
{
    return &picture;
}

void preview_discard(void)
{
    bytes_finish(&picture);
}
