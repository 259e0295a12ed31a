/* Occlusion and primitive queries that begin in one frame and end in the next, and must count only the program's own
 * draws. */
#define SCENE_ES 32
#include "scene.h"

static GLuint painter, occlusion, generated, early;

static void begin_queries(void)
{
    glBeginQuery(GL_ANY_SAMPLES_PASSED_CONSERVATIVE, occlusion);
    glBeginQuery(GL_PRIMITIVES_GENERATED, generated);
}

static void setup(void)
{
    painter = new_painter();
    new_quad();
    glGenQueries(1, &occlusion);
    glGenQueries(1, &generated);
    glGenQueries(1, &early);

    /* Luminance cannot be read back without a draw, which the open queries must not count. */
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 8, 8, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, exact_noise(64, 1));
    glBeginQuery(GL_PRIMITIVES_GENERATED, early);
    draw_tile(0, 1);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    begin_queries();
    draw_rect(-40, 0, 16, 16);
}

static void frame(int n)
{
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, n, 4, 1, GL_LUMINANCE, GL_UNSIGNED_BYTE, exact_noise(4, n));
    draw_rect(-40, 0, 16, 16);
    glEndQuery(GL_ANY_SAMPLES_PASSED_CONSERVATIVE);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    GLuint seen = query_result(occlusion), triangles = query_result(generated);
    CHECK(!seen == (n % 2 == 0) && triangles == 4, "frame %d: seen %u, %u triangles", n, seen, triangles);
    EXPECT(query_result(early) == 2);

    clear();
    paint_step(painter, n + 7 * triangles);
    if (n + 1 < FRAMES) /* llvmpipe corrupts its heap if a query is open at the end */
        begin_queries();
    draw_rect(n % 2 ? -40 : 40, 44, 16, 16); /* off the surface in odd frames */
}
