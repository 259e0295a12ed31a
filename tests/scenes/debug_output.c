/* Debug groups, one of them open across each swap, labels, filters, the message log and a callback, through core, KHR
 * and EXT calls. */
#define SCENE_ES 32
#include "scene.h"

static GLuint painter, quad;
static GLsync fence;

static void GL_APIENTRY count_marker(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                     const GLchar *text, const void *count)
{
    (void)source, (void)id, (void)severity, (void)length, (void)text;
    *(int *)count += type == GL_DEBUG_TYPE_MARKER;
}

static void setup(void)
{
    need_extension("GL_KHR_debug");
    need_extension("GL_EXT_debug_label");
    painter = new_painter();
    quad = new_quad();
    clear();
    fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glObjectLabel(GL_PROGRAM, painter, -1, "painter");
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "between frames");
}

static void check_messages(const char *suffix)
{
    static const GLuint ids[] = {7, 8};
    const GLenum source = GL_DEBUG_SOURCE_APPLICATION, marker = GL_DEBUG_TYPE_MARKER, low = GL_DEBUG_SEVERITY_LOW;
    char text[32];
    GLenum sources[2], types[2], severities[2];
    GLuint got_ids[2];
    GLsizei lengths[2];
    AS(suffix, glDebugMessageControl)(source, marker, GL_DONT_CARE, 2, ids, GL_TRUE);
    AS(suffix, glDebugMessageInsert)(source, marker, 6, low, -1, "filtered out");
    AS(suffix, glDebugMessageInsert)(source, marker, 7, low, 6, memcpy(exact_memory(6), "logged", 6));
    EXPECT(AS(suffix, glGetDebugMessageLog)(2, sizeof text, sources, types, got_ids, severities, lengths, text) == 1);
    EXPECT(got_ids[0] == 7 && strcmp(text, "logged") == 0);

    int heard = 0;
    void *callback = NULL, *user = NULL;
    AS(suffix, glDebugMessageCallback)(count_marker, &heard);
    AS(suffix, glDebugMessageInsert)(source, marker, 8, low, -1, "heard");
    AS(suffix, glGetPointerv)(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    AS(suffix, glGetPointerv)(GL_DEBUG_CALLBACK_USER_PARAM, &user);
    AS(suffix, glDebugMessageCallback)(NULL, NULL);
    EXPECT(heard == 1 && callback == (void *)count_marker && user == &heard);
}

static void check_labels(const char *suffix)
{
    char label[16];
    AS(suffix, glObjectLabel)(GL_BUFFER, quad, 4, "quadrilateral");
    AS(suffix, glGetObjectLabel)(GL_PROGRAM, painter, sizeof label, NULL, label);
    EXPECT(strcmp(label, "painter") == 0);
    AS(suffix, glObjectPtrLabel)(fence, -1, "fence");
    AS(suffix, glGetObjectPtrLabel)(fence, sizeof label, NULL, label);
    EXPECT(strcmp(label, "fence") == 0);
    EXT(glLabelObjectEXT)(GL_BUFFER_OBJECT_EXT, quad, 7, "corners");
    EXT(glGetObjectLabelEXT)(GL_BUFFER_OBJECT_EXT, quad, sizeof label, NULL, label);
    EXPECT(strcmp(label, "corners") == 0);
}

static void frame(int n)
{
    EXPECT(integer(GL_DEBUG_GROUP_STACK_DEPTH) == 2);
    glPopDebugGroup();
    for (int i = 0; i < 2; i++) {
        const char *suffix = i ? "KHR" : "";
        AS(suffix, glPushDebugGroup)(GL_DEBUG_SOURCE_APPLICATION, i, 5, "paint and more");
        paint_step(painter, 2 * n + i);
        check_messages(suffix);
        check_labels(suffix);
        AS(suffix, glPopDebugGroup)();
    }
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "between frames");
}
