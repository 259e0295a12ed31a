/* An OpenGL ES 1.x program with client-side arrays. Needs no display. */
#include "fixed_function.h"

enum { VERTEX_ARRAY = 0x8074, TEXTURE_COORD_ARRAY = 0x8078 };

typedef void pointer_function(GLint size, GLenum type, GLsizei stride, const void *pointer);

static void draw_from_arrays(void)
{
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

int main(void)
{
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1}, coordinates[] = {0, 0, 1, 0, 0, 1, 1, 1};
    struct stage stage = fixed_function_stage(EGL_OPENGL_ES_API, "OpenGL ES 1.x");
    void (*enable_client_state)(GLenum) = need_function("glEnableClientState");
    pointer_function *vertex_pointer = need_function("glVertexPointer");
    pointer_function *coordinate_pointer = need_function("glTexCoordPointer");

    CHECK(strstr((const char *)glGetString(GL_VERSION), "OpenGL ES-CM 1."), "the context is not OpenGL ES 1.x");
    enable_client_state(VERTEX_ARRAY);
    enable_client_state(TEXTURE_COORD_ARRAY);
    vertex_pointer(2, GL_FLOAT, 0, corners);
    coordinate_pointer(2, GL_FLOAT, 0, coordinates);
    fixed_function_draw_frames(&stage, draw_from_arrays);
    stage_terminate(&stage);
    return 0;
}
