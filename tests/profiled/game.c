/* The `./game` of the manual's examples: it has whatever they name, such as draw 12, program 7, frame 600 and a
 * function `update` around line 40. GAME_FRAMES says how long it runs. */
#include "../workloads/workload.h"
#include "work.h"

enum { DRAWS = 48, PROGRAMS = 3, COLUMNS = 8, SIDE = 8 };

static GLuint programs[PROGRAMS];

static void load(void)
{
    open_pbuffer(COLUMNS * SIDE, COLUMNS * SIDE);
    for (int i = 0; i < PROGRAMS; i++)
        programs[i] = link_program(COVER_VS, GLSL(in vec2 uv; uniform sampler2D image; out vec4 color;
                                                  void main() { color = texture(image, uv); }));
    noise_texture(SIDE);
    glEnable(GL_DEPTH_TEST);
}

static SEPARATE void render(void)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (int i = 0; i < DRAWS; i++) {
        glUseProgram(programs[i * PROGRAMS / DRAWS]);
        glViewport(i % COLUMNS * SIDE, i / COLUMNS * SIDE, SIDE, SIDE);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glFinish();
    eglSwapBuffers(display, surface);
}

static volatile double places[256];

/* Steps a line of springs, for a fraction of a millisecond. */
static SEPARATE void update(void)
{
    enum { STEPS = 200 };
    const int count = sizeof places / sizeof *places;

    places[0] = 1;
    for (int step = 0; step < STEPS; step++)
        for (int i = 1; i < count - 1; i++)
            places[i] = (places[i - 1] + places[i + 1] + 1) / 3;
}

int main(void)
{
    long frames = strtol(getenv("GAME_FRAMES") ?: "620", NULL, 10);
    setenv("EGL_PLATFORM", "surfaceless", 0);
    load();
    for (long frame = 0; frame < frames; frame++) {
        update();
        render();
    }
    return 0;
}
