/* The program's own timer query always running, even across the swap; an occlusion query; and a GL error left pending
 * over each swap. */
#define SCENE_ES 32
#define SCENE_OWN_ERRORS
#include "scene.h"

static PFNGLGETQUERYOBJECTUI64VEXTPROC get_result64;
static GLuint timers[2], occlusion;
static GLint paint_at;
static int errors_made, errors_heard;

static void GL_APIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                   const GLchar *text, const void *user)
{
    (void)source, (void)id, (void)severity, (void)length, (void)user;
    if (type == GL_DEBUG_TYPE_ERROR && ++errors_heard > errors_made)
        fprintf(stderr, "unexpected error message: %s\n", text);
}

static void setup(void)
{
    need_extension("GL_EXT_disjoint_timer_query");
    get_result64 = (PFNGLGETQUERYOBJECTUI64VEXTPROC)eglGetProcAddress("glGetQueryObjectui64vEXT");
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_message, NULL);
    paint_at = uniform(
        new_program(QUAD_VS100,
                    FS100 "uniform vec3 paint; void main() { gl_FragColor = vec4(paint * (0.5 + 0.5 * uv.x), 1.0); }"),
        "paint");
    new_quad();
    glGenQueries(2, timers);
    glGenQueries(1, &occlusion);
    glBeginQuery(GL_TIME_ELAPSED_EXT, timers[0]);
}

static void frame(int n)
{
    GLenum error = glGetError(), expected = n == 0 ? GL_NO_ERROR : GL_INVALID_VALUE;
    CHECK(error == expected, "frame %d: pending error is 0x%x, expected 0x%x", n, error, expected);
    GLint running = 0;
    glGetQueryiv(GL_TIME_ELAPSED_EXT, GL_CURRENT_QUERY, &running);
    CHECK((GLuint)running == timers[n % 2], "frame %d: the running timer is %d, not ours", n, running);
    GLuint seen = 0;
    if (n > 0) {
        glGetQueryObjectuiv(occlusion, GL_QUERY_RESULT, &seen);
        CHECK(!seen == (n % 2 == 0), "frame %d: occlusion result %u", n, seen);
    }

    clear();
    glUniform3f(paint_at, error != GL_NO_ERROR, 0.5f, seen != 0);
    draw_rect(4, 4, 10 + 9 * n, 24);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, occlusion);
    draw_rect(n % 2 ? -40 : 20, 44, 16, 16); /* off the surface in odd frames */
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glUniform3f(paint_at, 0.25f, 1.0f, 0.25f);
    draw_rect(8 * n, 32, 16, 8);

    glEndQuery(GL_TIME_ELAPSED_EXT);
    if (n + 1 < FRAMES)
        glBeginQuery(GL_TIME_ELAPSED_EXT, timers[(n + 1) % 2]);
    GLuint64 nanoseconds = UINT64_MAX;
    get_result64(timers[n % 2], GL_QUERY_RESULT, &nanoseconds);
    CHECK(nanoseconds != UINT64_MAX, "frame %d: the timer gave no result", n);
    no_error("before the deliberate one");
    CHECK(errors_heard <= errors_made, "frame %d: the debug callback got errors the program did not make", n);

    errors_made++;
    glLineWidth(-1.0f);
}
