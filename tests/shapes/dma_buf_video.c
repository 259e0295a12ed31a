/* Plays video from two dma-bufs: while one is shown, the next picture is written into the other, with no GL call. The
 * left half samples it as a 2D texture and the right half as an external one. Needs the board layer. */
#define _GNU_SOURCE
#include "egl_image.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    BUFFER_COUNT = 2,
    FOURCC_ABGR8888 = 0x34324241,
    OFFSET = 128,
    PITCH = 64,
    BYTES = OFFSET + PITCH * TEXTURE_SIDE
};

struct video_buffer {
    GLubyte *memory;
    GLuint texture, external_texture;
};

static void decode_into(const struct video_buffer *buffer, int frame)
{
    struct pattern picture = pattern_from_seed(10 + frame);
    for (int row = 0; row < TEXTURE_SIDE; row++)
        memcpy(buffer->memory + OFFSET + row * PITCH, picture.texels[row], sizeof picture.texels[row]);
}

static struct video_buffer create_video_buffer(const struct stage *stage, int first_frame)
{
    int fd = memfd_create("video", MFD_CLOEXEC);
    CHECK(fd >= 0 && ftruncate(fd, BYTES) == 0, "cannot make a memory file");
    struct video_buffer buffer = {.memory = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)};
    CHECK(buffer.memory != MAP_FAILED, "cannot map the memory file");
    decode_into(&buffer, first_frame);

    const EGLint attributes[] = {EGL_WIDTH,
                                 TEXTURE_SIDE,
                                 EGL_HEIGHT,
                                 TEXTURE_SIDE,
                                 EGL_LINUX_DRM_FOURCC_EXT,
                                 FOURCC_ABGR8888,
                                 EGL_DMA_BUF_PLANE0_FD_EXT,
                                 fd,
                                 EGL_DMA_BUF_PLANE0_OFFSET_EXT,
                                 OFFSET,
                                 EGL_DMA_BUF_PLANE0_PITCH_EXT,
                                 PITCH,
                                 EGL_NONE};
    PFNEGLCREATEIMAGEKHRPROC create_image = need_function("eglCreateImageKHR");
    EGLImageKHR image = create_image(stage->display, EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, NULL, attributes);
    NEED(image != EGL_NO_IMAGE_KHR, "a memory file as a dma-buf; preload the board layer");
    close(fd);
    buffer.texture = texture_of_image(GL_TEXTURE_2D, image);
    buffer.external_texture = texture_of_image(GL_TEXTURE_EXTERNAL_OES, image);
    return buffer;
}

int main(void)
{
    const struct rect left = {0, 0, WIDTH / 2, HEIGHT}, right = {WIDTH / 2, 0, WIDTH / 2, HEIGHT};
    struct stage stage = stage_default();
    need_egl_extension(stage.display, "EGL_EXT_image_dma_buf_import");
    struct painter painter = painter_create(1);
    GLuint external_program = create_external_program();
    struct video_buffer buffers[BUFFER_COUNT];

    for (int i = 0; i < BUFFER_COUNT; i++)
        buffers[i] = create_video_buffer(&stage, 0);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        struct pattern picture = pattern_from_seed(10 + frame);
        glUseProgram(painter.program);
        glBindTexture(GL_TEXTURE_2D, buffers[frame % BUFFER_COUNT].texture);
        draw_quad(left);
        glUseProgram(external_program);
        glBindTexture(GL_TEXTURE_EXTERNAL_OES, buffers[frame % BUFFER_COUNT].external_texture);
        draw_quad(right);
        pattern_check(&picture, left);
        pattern_check(&picture, right);
        decode_into(&buffers[(frame + 1) % BUFFER_COUNT], frame + 1);
        stage_end_frame(&stage, frame);
    }
    stage_terminate(&stage);
    return 0;
}
