/* Runs many scenes in one process, since under qemu starting a driver takes far longer than a scene. Each argument is a
 * scene that was built as a library, with scene_as_library.h. With CAPTURE_TO=FOLDER, frame 3 of each is captured.
 *
 * Standard error gets "== NAME" before each scene, and "-- ran" or "-- not supported" after it. */
#define _GNU_SOURCE
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "glspy.h"

enum { UNSUPPORTED = 77, CAPTURED_FRAME = 3, MOST_HANDLES = 32 };

static EGLDisplay display;
static jmp_buf unsupported;
static char capture_path[512];
static int swaps, handle_count;
static void *handles[MOST_HANDLES]; /* the scene's contexts and surfaces */

/* These drivers draw nothing, so a scene's checks of its pixels fail. It goes on, to make the rest of its calls. */
void runner_exit(int status)
{
    if (status == UNSUPPORTED)
        longjmp(unsupported, 1);
}

static void *remember(void *handle)
{
    if (handle && handle_count < MOST_HANDLES)
        handles[handle_count++] = handle;
    return handle;
}

EGLContext runner_create_context(EGLDisplay on, EGLConfig config, EGLContext share, const EGLint *attributes)
{
    return remember(eglCreateContext(on, config, share, attributes));
}

EGLSurface runner_create_pbuffer(EGLDisplay on, EGLConfig config, const EGLint *attributes)
{
    return remember(eglCreatePbufferSurface(on, config, attributes));
}

/* Leaves the driver loaded. */
EGLBoolean runner_terminate(EGLDisplay on)
{
    eglMakeCurrent(on, NULL, NULL, NULL);
    while (handle_count > 0)
        if (!eglDestroyContext(on, handles[--handle_count]))
            eglDestroySurface(on, handles[handle_count]);
    return EGL_TRUE;
}

EGLBoolean runner_swap(EGLDisplay on, EGLSurface surface)
{
    glFlush(); /* as a window's swap does, and a pbuffer's does not */
    EGLBoolean done = eglSwapBuffers(on, surface);
    if (capture_path[0] && ++swaps == CAPTURED_FRAME)
        glspy_capture_start(capture_path);
    else if (capture_path[0] && swaps == CAPTURED_FRAME + 1)
        glspy_capture_end();
    return done;
}

static void run_scene(const char *path)
{
    const char *name = basename(path), *folder = getenv("CAPTURE_TO");
    int length = (int)strcspn(name, ".");
    fprintf(stderr, "== %.*s\n", length, name);
    if (folder)
        snprintf(capture_path, sizeof capture_path, "%s/%.*s.glspy", folder, length, name);
    swaps = 0;
    void *scene = dlopen(path, RTLD_LAZY);
    int (*scene_main)(void) = scene ? dlsym(scene, "main") : NULL;
    if (!scene_main) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    if (setjmp(unsupported) == 0) {
        scene_main();
        fprintf(stderr, "-- ran\n");
    } else {
        runner_terminate(display);
        fprintf(stderr, "-- not supported\n");
    }
}

int main(int count, char **paths)
{
    /* Mesa keeps its compiler's built-in functions for as long as any context has compiled a shader. */
    display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    if (!eglInitialize(display, NULL, NULL) ||
        !eglMakeCurrent(display, NULL, NULL,
                        eglCreateContext(display, NULL, NULL, (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE})))
        return 1;
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, (const char *[]){"void main() { gl_Position = abs(vec4(0)); }"}, NULL);
    glCompileShader(shader);
    fprintf(stderr, "renderer: %s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    for (int i = 1; i < count; i++)
        run_scene(paths[i]);
    return 0;
}
