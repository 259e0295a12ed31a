/* Draws that depend on queries from set-up and from the same frame, with one condition in force across each swap. */
#define SCENE_ES 30
#include "scene.h"

enum { PASSED, FAILED, FRESH, QUERIES };
static GLuint painter, queries[QUERIES];

static void run_query(int index, bool visible)
{
    glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[index]);
    draw_rect(visible ? 56 : -40, 56, 8, 8);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
}

static void paint_if(int index, int step)
{
    EXT(glBeginConditionalRenderNV)(queries[index], GL_QUERY_WAIT_NV);
    paint_step(painter, step);
    EXT(glEndConditionalRenderNV)();
}

static void setup(void)
{
    need_extension("GL_NV_conditional_render");
    painter = new_painter();
    new_quad();
    clear();
    glGenQueries(QUERIES, queries);
    run_query(PASSED, true);
    run_query(FAILED, false);
    EXT(glBeginConditionalRenderNV)(queries[FAILED], GL_QUERY_WAIT_NV);
}

static void frame(int n)
{
    use_painter(painter, 99, 0);
    draw_tile(0, 1);
    EXT(glEndConditionalRenderNV)();

    paint_if(PASSED, 3 * n);
    paint_if(FAILED, 3 * n + 1);
    run_query(FRESH, n % 2);
    paint_if(FRESH, 3 * n + 2);
    EXT(glBeginConditionalRenderNV)(queries[FAILED], GL_QUERY_WAIT_NV);
}
