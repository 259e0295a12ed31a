/* shape.h with every EGL and GL function as a pointer, so that a shape linked with --as-needed needs neither library.
 */
#pragma once

#include "check.h"

#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#define GL_GLES_PROTOTYPES 0
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>

/* clang-format off */
#define EGL_FUNCTIONS(X) \
    X(PFNEGLBINDAPIPROC, eglBindAPI) X(PFNEGLCHOOSECONFIGPROC, eglChooseConfig) \
    X(PFNEGLCREATECONTEXTPROC, eglCreateContext) X(PFNEGLCREATEPBUFFERSURFACEPROC, eglCreatePbufferSurface) \
    X(PFNEGLGETCONFIGATTRIBPROC, eglGetConfigAttrib) X(PFNEGLGETDISPLAYPROC, eglGetDisplay) \
    X(PFNEGLGETERRORPROC, eglGetError) X(PFNEGLGETPROCADDRESSPROC, eglGetProcAddress) \
    X(PFNEGLINITIALIZEPROC, eglInitialize) X(PFNEGLMAKECURRENTPROC, eglMakeCurrent) \
    X(PFNEGLQUERYSTRINGPROC, eglQueryString) X(PFNEGLRELEASETHREADPROC, eglReleaseThread) \
    X(PFNEGLSWAPBUFFERSPROC, eglSwapBuffers) X(PFNEGLTERMINATEPROC, eglTerminate)

#define GL_FUNCTIONS(X) \
    X(PFNGLATTACHSHADERPROC, glAttachShader) X(PFNGLBINDATTRIBLOCATIONPROC, glBindAttribLocation) \
    X(PFNGLBINDBUFFERPROC, glBindBuffer) X(PFNGLBINDTEXTUREPROC, glBindTexture) X(PFNGLBUFFERDATAPROC, glBufferData) \
    X(PFNGLCOMPILESHADERPROC, glCompileShader) X(PFNGLCREATEPROGRAMPROC, glCreateProgram) \
    X(PFNGLCREATESHADERPROC, glCreateShader) X(PFNGLDRAWARRAYSPROC, glDrawArrays) X(PFNGLENABLEPROC, glEnable) \
    X(PFNGLENABLEVERTEXATTRIBARRAYPROC, glEnableVertexAttribArray) X(PFNGLGENBUFFERSPROC, glGenBuffers) \
    X(PFNGLGENTEXTURESPROC, glGenTextures) X(PFNGLGETERRORPROC, glGetError) X(PFNGLGETPROGRAMIVPROC, glGetProgramiv) \
    X(PFNGLGETSTRINGPROC, glGetString) X(PFNGLLINKPROGRAMPROC, glLinkProgram) X(PFNGLREADPIXELSPROC, glReadPixels) \
    X(PFNGLSHADERSOURCEPROC, glShaderSource) X(PFNGLTEXIMAGE2DPROC, glTexImage2D) \
    X(PFNGLTEXPARAMETERIPROC, glTexParameteri) X(PFNGLTEXSUBIMAGE2DPROC, glTexSubImage2D) \
    X(PFNGLUSEPROGRAMPROC, glUseProgram) X(PFNGLVERTEXATTRIBPOINTERPROC, glVertexAttribPointer) \
    X(PFNGLVIEWPORTPROC, glViewport)
/* clang-format on */

#define DECLARE_FUNCTION(type, name) static type name;
#define LOAD_FUNCTION(type, name)         \
    (name) = (type)lookup(source, #name); \
    CHECK(name, "the lookup of %s failed", #name);

EGL_FUNCTIONS(DECLARE_FUNCTION)
GL_FUNCTIONS(DECLARE_FUNCTION)

#include "shape.h"

typedef void *lookup_function(void *source, const char *name);

static inline void load_egl(lookup_function *lookup, void *source)
{
    EGL_FUNCTIONS(LOAD_FUNCTION)
}

static inline void load_gl(lookup_function *lookup, void *source)
{
    GL_FUNCTIONS(LOAD_FUNCTION)
}

static inline void *lookup_through_egl(void *unused, const char *name)
{
    (void)unused;
    return (void *)eglGetProcAddress(name);
}

static inline void *need_library(const char *name, int flags)
{
    void *library = dlopen(name, flags);
    NEED(library, name);
    return library;
}
