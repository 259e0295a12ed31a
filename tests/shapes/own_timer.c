/* Times its frames with GL_EXT_disjoint_timer_query. One elapsed-time query is open at every swap, and such queries
 * cannot nest. The times stay out of the picture. Needs no display. */
#include "shape.h"

int main(void)
{
    struct stage stage = stage_default();
    struct painter painter = painter_create(1);

    need_gl_extension("GL_EXT_disjoint_timer_query");
    PFNGLGENQUERIESEXTPROC generate_queries = need_function("glGenQueriesEXT");
    PFNGLBEGINQUERYEXTPROC begin_query = need_function("glBeginQueryEXT");
    PFNGLENDQUERYEXTPROC end_query = need_function("glEndQueryEXT");
    PFNGLGETQUERYIVEXTPROC get_query = need_function("glGetQueryivEXT");
    PFNGLGETQUERYOBJECTUI64VEXTPROC get_result = need_function("glGetQueryObjectui64vEXT");
    GLuint query;
    generate_queries(1, &query);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        GLint open = -1;
        GLuint64 nanoseconds = UINT64_MAX;

        get_query(GL_TIME_ELAPSED_EXT, GL_CURRENT_QUERY_EXT, &open);
        CHECK(open == 0, "query %d is open, and it is not ours", open);
        begin_query(GL_TIME_ELAPSED_EXT, query);
        draw_frames(&stage, &painter, frame, frame + 1);
        get_query(GL_TIME_ELAPSED_EXT, GL_CURRENT_QUERY_EXT, &open);
        CHECK((GLuint)open == query, "the swap closed our query");
        end_query(GL_TIME_ELAPSED_EXT);
        get_result(query, GL_QUERY_RESULT_EXT, &nanoseconds);
        check_no_gl_error();
        CHECK(nanoseconds != UINT64_MAX, "the query gave no result");
    }
    stage_terminate(&stage);
    return 0;
}
