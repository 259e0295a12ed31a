/* A screen, as a library below the shim: each swap leaves what it would show in screen.rgba, bottom row first. */
#define _GNU_SOURCE
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    EGLint width = 1, height = 1;
    NEXT(eglQuerySurface)(display, surface, EGL_WIDTH, &width);
    NEXT(eglQuerySurface)(display, surface, EGL_HEIGHT, &height);
    void *pixels = calloc((size_t)width * height, 4);
    NEXT(glReadPixels)(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    FILE *file = fopen("screen.rgba", "wb");
    if (!file || !fwrite(pixels, (size_t)width * height * 4, 1, file) || fclose(file) != 0)
        abort();
    free(pixels);
    return NEXT(eglSwapBuffers)(display, surface);
}
