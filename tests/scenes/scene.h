/* The frame loop and the checks that all scenes share.
 *
 * A scene defines setup() and frame(n). main() makes a 64x64 RGBA8 pbuffer with depth and stencil and runs frames 0
 * to 5, each ended by eglSwapBuffers. SCENE_DUMP=N writes frame N to the file SCENE_OUT as raw RGBA, top row first.
 * Exit status: 0 fine, 1 a self-check failed, 77 the driver lacks a feature.
 *
 * A scene is deterministic and relies on nothing undefined. Its picture is not flat and changes with every frame.
 *
 * Define before including:
 *   SCENE_ES               context version: 20, 30, 31 or 32. Required; the tests read it from the source
 *   SCENE_LOADER           call EGL and GL through pointers got from the scene's lookup()
 *   SCENE_OWN_ERRORS       the frame loop does not call glGetError
 *   SCENE_SURFACE_ATTRIBS  further pbuffer attributes, ended by EGL_NONE
 */
#ifndef SCENE_H
#define SCENE_H

#ifndef SCENE_ES
#error "define SCENE_ES as 20, 30, 31 or 32"
#endif
#ifndef SCENE_SURFACE_ATTRIBS
#define SCENE_SURFACE_ATTRIBS EGL_NONE
#endif
#ifdef SCENE_LOADER
#define EGL_EGL_PROTOTYPES 0
#define GL_GLES_PROTOTYPES 0
#else
#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#endif
#define EGL_NO_X11

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SIZE = 64, FRAMES = 6 };

static void setup(void);
static void frame(int n);

#define QUIT(code, ...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(code))
#define CHECK(ok, ...) ((ok) ? (void)0 : QUIT(1, __VA_ARGS__))
#define EXPECT(ok) CHECK(ok, "%s:%d: expected %s", __FILE__, __LINE__, #ok)
#define NEED(ok, what) ((ok) ? (void)0 : QUIT(77, "not supported: %s", what))
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define OFFSET(bytes) ((void *)(uintptr_t)(bytes))

#ifdef SCENE_LOADER
#include "scene_loader.h"
#endif

static EGLDisplay display;
static EGLConfig config;
static EGLSurface surface;
static EGLContext context;
static const EGLint context_attribs[] = {EGL_CONTEXT_MAJOR_VERSION, SCENE_ES / 10, EGL_CONTEXT_MINOR_VERSION,
                                         SCENE_ES % 10, EGL_NONE};

static inline void no_error(const char *when)
{
    GLenum error = glGetError();
    CHECK(error == GL_NO_ERROR, "GL error 0x%x %s", error, when);
}

static inline GLint integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static inline bool has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    while (list && (list = strstr(list, word)) && list[length] > ' ')
        list += length;
    return list != NULL;
}

static inline bool has_extension(const char *name)
{
    return has_word((const char *)glGetString(GL_EXTENSIONS), name);
}

static inline void need_extension(const char *name)
{
    NEED(has_extension(name), name);
}

#include "scene_basics.h"
#ifndef SCENE_LOADER
#include "scene_objects.h"
#endif

/* Reads the surface, whatever framebuffer and pack state the scene has left, and puts those back. */
static void read_surface(void *pixels)
{
#if SCENE_ES >= 30
    static const GLenum pack[] = {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS};
    GLint saved[COUNT(pack)], buffer = integer(GL_PIXEL_PACK_BUFFER_BINDING);
    GLint framebuffer = integer(GL_READ_FRAMEBUFFER_BINDING);
    for (int i = 0; i < COUNT(pack); i++) {
        saved[i] = integer(pack[i]);
        glPixelStorei(pack[i], 0);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    for (int i = 0; i < COUNT(pack); i++)
        glPixelStorei(pack[i], saved[i]);
#else
    GLint framebuffer = integer(GL_FRAMEBUFFER_BINDING);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
#endif
}

static void dump(const char *path)
{
    static GLubyte pixels[SIZE][SIZE * 4];
    read_surface(pixels);
    FILE *file = fopen(path, "wb");
    CHECK(file, "cannot open %s", path);
    for (int y = SIZE - 1; y >= 0; y--)
        CHECK(fwrite(pixels[y], sizeof pixels[y], 1, file) == 1, "cannot write %s", path);
    CHECK(fclose(file) == 0, "cannot write %s", path);
}

static EGLConfig choose_config(void)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE,
                                    EGL_PBUFFER_BIT,
                                    EGL_RENDERABLE_TYPE,
                                    SCENE_ES >= 30 ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_ES2_BIT,
                                    EGL_RED_SIZE,
                                    8,
                                    EGL_GREEN_SIZE,
                                    8,
                                    EGL_BLUE_SIZE,
                                    8,
                                    EGL_ALPHA_SIZE,
                                    8,
                                    EGL_DEPTH_SIZE,
                                    24,
                                    EGL_STENCIL_SIZE,
                                    8,
                                    EGL_NONE};
    EGLConfig found[64];
    EGLint count = 0, bits = 0;
    CHECK(eglChooseConfig(display, wanted, found, 64, &count), "eglChooseConfig failed");
    for (int i = 0; i < count; i++)
        if (eglGetConfigAttrib(display, found[i], EGL_RED_SIZE, &bits) && bits == 8)
            return found[i];
    QUIT(77, "not supported: an RGBA8 pbuffer with depth and stencil");
}

int main(void)
{
    static const EGLint size[] = {EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, SCENE_SURFACE_ATTRIBS};
    const char *dump_frame = getenv("SCENE_DUMP"), *dump_path = getenv("SCENE_OUT");
    CHECK(!dump_frame || dump_path, "SCENE_DUMP needs SCENE_OUT");
    setenv("EGL_PLATFORM", "surfaceless", 0);
#ifdef SCENE_LOADER
    load_functions();
#endif
    display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    CHECK(eglInitialize(display, NULL, NULL), "eglInitialize failed");
    config = choose_config();
    surface = eglCreatePbufferSurface(display, config, size);
    NEED(surface != EGL_NO_SURFACE, "this kind of pbuffer");
    context = eglCreateContext(display, config, EGL_NO_CONTEXT, context_attribs);
    NEED(context != EGL_NO_CONTEXT, "this OpenGL ES version");
    CHECK(eglMakeCurrent(display, surface, surface, context), "eglMakeCurrent failed");
    glViewport(0, 0, SIZE, SIZE);

    setup();
#ifndef SCENE_OWN_ERRORS
    no_error("in set-up");
#endif
    for (int n = 0; n < FRAMES; n++) {
        frame(n);
#ifndef SCENE_OWN_ERRORS
        no_error("in a frame");
#endif
        if (dump_frame && strtol(dump_frame, NULL, 10) == n)
            dump(dump_path);
        CHECK(eglSwapBuffers(display, surface), "eglSwapBuffers failed");
    }
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    return 0;
}

#endif
