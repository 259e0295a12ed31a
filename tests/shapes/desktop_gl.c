/* A desktop OpenGL program on EGL, in immediate mode. Between glBegin and glEnd any query raises an error, also around
 * glVertexAttrib2f, which OpenGL ES has too. Needs no display. */
#include "fixed_function.h"

static void draw_immediately(void)
{
    void (*begin)(GLenum) = need_function("glBegin");
    void (*end)(void) = need_function("glEnd");
    void (*texture_coordinate)(GLfloat, GLfloat) = need_function("glTexCoord2f");
    PFNGLVERTEXATTRIB2FPROC vertex_attribute = need_function("glVertexAttrib2f");

    begin(GL_TRIANGLE_STRIP);
    for (int y = 0; y < 2; y++) {
        for (int x = 0; x < 2; x++) {
            texture_coordinate(x, y);
            vertex_attribute(0, 2 * x - 1, 2 * y - 1); /* attribute 0 emits the vertex */
        }
    }
    end();
}

int main(void)
{
    struct stage stage = fixed_function_stage(EGL_OPENGL_API, "desktop OpenGL");
    CHECK(!strstr((const char *)glGetString(GL_VERSION), "OpenGL ES"), "the context is OpenGL ES");
    fixed_function_draw_frames(&stage, draw_immediately);
    stage_terminate(&stage);
    return 0;
}
