/* Occlusion and timestamp queries through their EXT names, with a result from the frame before choosing a colour. */
#define SCENE_ES 20
#include "scene.h"

static GLuint painter, occlusion;

static void setup(void)
{
    need_extension("GL_EXT_occlusion_query_boolean");
    need_extension("GL_EXT_disjoint_timer_query");
    painter = new_painter();
    new_quad();
    EXT(glGenQueriesEXT)(1, &occlusion);
}

/* The times vary from run to run, so they stay out of the picture. */
static void take_timestamp(void)
{
    GLint bits = 0, available = 0;
    EXT(glGetQueryivEXT)(GL_TIMESTAMP_EXT, GL_QUERY_COUNTER_BITS_EXT, &bits);
    if (bits == 0)
        return;
    GLuint query;
    GLint64 now = 0, time = -1;
    GLuint64 unsigned_time = 0;
    EXT(glGenQueriesEXT)(1, &query);
    EXT(glQueryCounterEXT)(query, GL_TIMESTAMP_EXT);
    if (!strstr((const char *)glGetString(GL_VERSION), "ES 2.0")) /* Mesa refuses this query on 2.0 */
        EXT(glGetInteger64vEXT)(GL_TIMESTAMP_EXT, &now);
    EXT(glGetQueryObjecti64vEXT)(query, GL_QUERY_RESULT_EXT, &time);
    EXT(glGetQueryObjectui64vEXT)(query, GL_QUERY_RESULT_EXT, &unsigned_time);
    EXT(glGetQueryObjectivEXT)(query, GL_QUERY_RESULT_AVAILABLE_EXT, &available);
    EXPECT(available && now >= 0 && (GLuint64)time == unsigned_time && EXT(glIsQueryEXT)(query));
    EXT(glDeleteQueriesEXT)(1, &query);
}

static void frame(int n)
{
    GLuint seen = 0;
    if (n > 0)
        EXT(glGetQueryObjectuivEXT)(occlusion, GL_QUERY_RESULT_EXT, &seen);
    EXPECT(!seen == (n % 2 == 0));
    clear();
    paint_step(painter, 2 * n + !seen);
    EXT(glBeginQueryEXT)(GL_ANY_SAMPLES_PASSED_EXT, occlusion);
    draw_rect(n % 2 ? -40 : 40, 44, 16, 16); /* off the surface in odd frames */
    EXT(glEndQueryEXT)(GL_ANY_SAMPLES_PASSED_EXT);
    take_timestamp();
}
