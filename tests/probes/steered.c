/* A scene in which each override has a mark to leave, drawn once for each line of standard input. Before each swap it
 * writes the frame to steered.rgba, bottom row first; after it, it prints the frame's number. It checks that no
 * query shows an override. */
#define SCENE_ES 30
#include "../scenes/scene.h"

static GLuint textured, flat, smooth, streamed;

static void setup(void)
{
    new_quad();
    flat = new_program(QUAD_VS100, "uniform highp vec4 paint; void main() { gl_FragColor = paint; }");
    textured = new_program(QUAD_VS100, TEXTURE_FS100);
    streamed = new_texture(GL_TEXTURE_2D);
    noise_image(0);
    smooth = new_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 2, 1, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, (const GLubyte[]){0, 255});
    glBlendFunc(GL_ONE, GL_ONE);
    printf("%u\n", flat);
}

/* Four tiles: added blue, a smooth ramp, a texture that is uploaded again, and nothing. */
static void draw(int n)
{
    GLubyte texels[8 * 8][4];
    GLint viewport[4], filter = 0;
    glClearColor((float)(n % 200) / 255, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(flat);
    glUniform4f(uniform(flat, "paint"), 0, 0, 1, 0);
    glEnable(GL_BLEND);
    draw_tile(0, 2);
    CHECK(glIsEnabled(GL_BLEND) && !glIsEnabled(GL_SCISSOR_TEST), "an enable has changed");
    glDisable(GL_BLEND);

    glUseProgram(textured);
    glBindTexture(GL_TEXTURE_2D, smooth);
    draw_tile(1, 2);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, &filter);
    glGetIntegerv(GL_VIEWPORT, viewport);
    CHECK(filter == GL_LINEAR && viewport[0] == SIZE / 2 && viewport[2] == SIZE / 2,
          "a filter or the viewport has changed");

    memset(texels, n % 200, sizeof texels);
    glBindTexture(GL_TEXTURE_2D, streamed);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 4, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    draw_tile(2, 2);
    no_error("in a frame");
}

static void frame(int unused)
{
    static GLubyte pixels[SIZE * SIZE * 4];
    char line[16];
    (void)unused;
    for (int n = 0; fflush(stdout) == 0 && fgets(line, sizeof line, stdin); n++) {
        draw(n);
        glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        FILE *file = fopen("steered.rgba", "wb");
        CHECK(file && fwrite(pixels, sizeof pixels, 1, file) && fclose(file) == 0, "cannot write steered.rgba");
        eglSwapBuffers(display, eglGetCurrentSurface(EGL_DRAW));
        printf("%d\n", n);
    }
    exit(0);
}
