/* A draw whose group, labels and shader all hold markup, which no page may obey. */
#define SCENE_ES 32
#include "../scenes/scene.h"

#define MARKUP "<img id=planted src=x onerror=\"document.title='obeyed'\">"

static void setup(void)
{
    new_quad();
    GLuint program = new_program(QUAD_VS100, TEXTURE_FS100 "\n// </script>" MARKUP "\n");
    GLuint texture = new_texture(GL_TEXTURE_2D);
    noise_image(0);
    glObjectLabel(GL_PROGRAM, program, -1, MARKUP);
    glObjectLabel(GL_TEXTURE, texture, -1, MARKUP);
    glUseProgram(program);
}

static void frame(int n)
{
    (void)n;
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, MARKUP);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glPopDebugGroup();
}
