/* Captures 10 frames, one at a time, and then 100 more. After each lot it prints what the process holds.
 * Its frames use what is hard to read back: a depth texture, samples, and a compressed texture. */
#define _GNU_SOURCE
#define SCENE_ES 31
#include "../scenes/scene.h"

#include <dirent.h>
#include <glspy.h>
#include <malloc.h>

static GLuint framebuffers[2], compressed;

static void setup(void)
{
    GLubyte blocks[4 * 8];
    setvbuf(stdout, NULL, _IONBF, 0); /* or its buffer would count */
    new_quad();
    new_program(QUAD_VS100, TEXTURE_FS100);
    for (int i = 0; i < 2; i++) {
        GLenum target = i ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
        GLuint texture;
        glGenTextures(1, &texture);
        glBindTexture(target, texture);
        if (i)
            glTexStorage2DMultisample(target, 4, GL_RGBA8, 8, 8, GL_TRUE);
        else
            glTexStorage2D(target, 1, GL_DEPTH24_STENCIL8, 8, 8);
        framebuffers[i] = new_framebuffer();
        glFramebufferTexture2D(GL_FRAMEBUFFER, i ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_STENCIL_ATTACHMENT, target, texture,
                               0);
    }
    noise(blocks, sizeof blocks, 1);
    compressed = new_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB8_ETC2, 8, 8, 0, sizeof blocks, blocks);
}

static int entries_in(const char *path)
{
    int count = 0;
    DIR *folder = opendir(path);
    EXPECT(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void capture_frames(int count)
{
    for (int n = 0; n < count; n++) {
        EXPECT(glspy_capture_start("again.glspy"));
        for (int i = 0; i < 3; i++) {
            glBindFramebuffer(GL_FRAMEBUFFER, i < 2 ? framebuffers[i] : 0);
            draw_tile(0, 1);
        }
        eglSwapBuffers(display, surface);
        EXPECT(glspy_capture_end());
    }
    const long *objects = dlsym(RTLD_DEFAULT, "counted_objects");
    EXPECT(objects);
    usleep(50000); /* a thread that was joined is still listed for a moment */
    printf("made %ld objects %ld descriptors %d threads %d heap %zu\n", objects[0], objects[0] - objects[1],
           entries_in("/proc/self/fd"), entries_in("/proc/self/task"), mallinfo2().uordblks + mallinfo2().hblkhd);
}

static void frame(int n)
{
    if (n == 3) {
        capture_frames(10);
        capture_frames(100);
    }
}
