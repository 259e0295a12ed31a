/* Every EGL and GL function, core ones too, fetched by eglGetProcAddress before any context exists. */
#define SCENE_ES 30
#define SCENE_LOADER
#include "scene.h"

EGLAPI __eglMustCastToProperFunctionPointerType EGLAPIENTRY eglGetProcAddress(const char *name);

static void *lookup(const char *name)
{
    return (void *)eglGetProcAddress(name);
}

static void setup(void)
{
    Cell cells[16];
    for (int i = 0; i < 16; i++)
        cells[i] = cell(i, 7);
    new_program(TINT_VS100, TINT_FS100);
    new_buffer(GL_ARRAY_BUFFER, sizeof cells, cells);
    vertex_pointers(NULL);
}

static void frame(int n)
{
    Cell changed = cell(3 * n, 20 + n);
    glBufferSubData(GL_ARRAY_BUFFER, 3 * n * sizeof changed, sizeof changed, &changed);
    clear();
    glDrawArrays(GL_TRIANGLES, 0, 16 * 6);
}
