/* Watches for traces of anyone else in its context. Across each swap it leaves a GL error pending, and checks errno,
 * its bindings and its debug messages. The names of new objects go to standard output, to be compared with a run under
 * no shim. Needs no display. */
#include "shape.h"

#include <errno.h>

enum { UNUSED_ERRNO = 12345, NO_SUCH_CAPABILITY = 0x7777 };

static int message_count;

static void GL_APIENTRY count_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                      const GLchar *text, const void *data)
{
    (void)source, (void)id, (void)severity, (void)length, (void)text, (void)data;
    if (type != GL_DEBUG_TYPE_PERFORMANCE_KHR && type != GL_DEBUG_TYPE_OTHER_KHR) /* those are up to the driver */
        message_count++;
}

static void check_state(GLenum name, GLuint expected)
{
    GLint value = -1;
    glGetIntegerv(name, &value);
    CHECK((GLuint)value == expected, "state 0x%x is %d, not %u", name, value, expected);
}

static void print_new_names(int frame)
{
    GLuint texture, buffer, framebuffer, renderbuffer;
    glGenTextures(1, &texture);
    glGenBuffers(1, &buffer);
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &renderbuffer);
    printf("frame %d: texture %u, buffer %u, framebuffer %u, renderbuffer %u, program %u\n", frame, texture, buffer,
           framebuffer, renderbuffer, glCreateProgram());
}

/* The driver itself leaves errno alone in a pbuffer's swap and in a plain change of state. */
static void swap_with_errors_pending(const struct stage *stage)
{
    glEnable(NO_SUCH_CAPABILITY);
    errno = UNUSED_ERRNO;
    CHECK_EGL(eglSwapBuffers(stage->display, stage->surface));
    CHECK(errno == UNUSED_ERRNO, "the swap set errno to %d", errno);

    EGLint unused;
    CHECK(!eglQuerySurface(stage->display, stage->surface, EGL_NONE, &unused), "a bad query succeeded");
    errno = UNUSED_ERRNO;
    glLineWidth(1);
    CHECK(errno == UNUSED_ERRNO, "a frame's first GL call set errno to %d", errno);
    CHECK(eglGetError() == EGL_BAD_ATTRIBUTE, "a pending EGL error was lost");
    CHECK(glGetError() == GL_INVALID_ENUM, "a pending GL error was lost");
    check_no_gl_error();
}

int main(void)
{
    struct stage stage = stage_default();
    struct painter painter = painter_create(1);

    need_gl_extension("GL_KHR_debug");
    PFNGLDEBUGMESSAGECALLBACKKHRPROC set_callback = need_function("glDebugMessageCallbackKHR");
    set_callback(count_message, NULL);
    glEnable(GL_DEBUG_OUTPUT_KHR);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS_KHR);
    glPixelStorei(GL_PACK_ALIGNMENT, 2);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        painter_paint(&painter, stage.area, frame);
        print_new_names(frame);
        stage_dump_if_wanted(&stage, frame);
        swap_with_errors_pending(&stage);

        CHECK(message_count == frame + 1, "%d debug messages came for %d errors", message_count, frame + 1);
        CHECK(eglGetCurrentContext() == stage.context, "another context is current");
        check_state(GL_CURRENT_PROGRAM, painter.program);
        check_state(GL_TEXTURE_BINDING_2D, painter.texture);
        check_state(GL_ARRAY_BUFFER_BINDING, painter.quad);
        check_state(GL_ACTIVE_TEXTURE, GL_TEXTURE0);
        check_state(GL_FRAMEBUFFER_BINDING, 0);
        check_state(GL_PACK_ALIGNMENT, 2);
    }
    stage_terminate(&stage);
    return 0;
}
