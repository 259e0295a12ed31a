/* Quick frames that each depend on all before them, and a slow one. HITCH says what makes frame 20 slow: sleep,
 * compile, upload or read-back. HITCH_FILLER is the MiB that each frame uploads. Frame 20 is left in hitch.rgba. */
#define SCENE_ES 30
#include "../scenes/scene.h"

#include <time.h>
#include <unistd.h>

enum { SLOW_FRAME = 20, FRAME_COUNT = 40, SLOW_MS = 1200, BIG_SIDE = 1024 };

static GLuint textured, history, big, filler;
static GLubyte texels[BIG_SIDE * BIG_SIDE * 4];

static void setup(void)
{
    new_quad();
    textured = new_program(QUAD_VS100, TEXTURE_FS100);
    big = new_texture(GL_TEXTURE_2D);
    filler = new_texture(GL_TEXTURE_2D);
    history = new_texture(GL_TEXTURE_2D);
    noise_image(0);
}

static long now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void upload(GLuint texture, int rows)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB565, BIG_SIDE, rows, 0, GL_RGB, GL_UNSIGNED_BYTE, texels);
}

static void be_slow(const char *kind, int turn)
{
    char source[128];
    snprintf(source, sizeof source, "void main() { gl_FragColor = vec4(%d.0); }", turn);
    if (!strcmp(kind, "compile"))
        glDeleteProgram(new_program(QUAD_VS100, source));
    else if (!strcmp(kind, "upload"))
        upload(big, BIG_SIDE);
    else if (!strcmp(kind, "read-back"))
        glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    else
        usleep(10000);
}

static void frame(int unused)
{
    const char *kind = getenv("HITCH") ?: "sleep";
    long filler_mib = strtol(getenv("HITCH_FILLER") ?: "0", NULL, 10);
    (void)unused;
    for (int n = 0; n < FRAME_COUNT; n++) {
        for (long i = 0; i < filler_mib; i++) {
            memcpy(texels, (const long[]){n, i}, 2 * sizeof i);
            upload(filler, BIG_SIDE / 3);
        }
        glBindTexture(GL_TEXTURE_2D, history);
        glTexSubImage2D(GL_TEXTURE_2D, 0, n % 8, n / 8, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        (const GLubyte[]){n * 6, 255, 0, 255});
        glUseProgram(textured);
        draw_tile(n % 9, 3);
        if (n == SLOW_FRAME) {
            for (long start = now_ms(), turn = 0; now_ms() - start < SLOW_MS; turn++)
                be_slow(kind, (int)turn);
            glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, texels);
            FILE *file = fopen("hitch.rgba", "wb");
            CHECK(file && fwrite(texels, SIZE * SIZE * 4, 1, file) && fclose(file) == 0, "cannot write hitch.rgba");
        }
        eglSwapBuffers(display, eglGetCurrentSurface(EGL_DRAW));
    }
    exit(0);
}
