/* With SCENE_LOADER, the functions that scene.h calls are pointers, filled in from the scene's lookup(). */
#ifndef SCENE_LOADER_H
#define SCENE_LOADER_H

static void *lookup(const char *name);

#define SCENE_FUNCTIONS(X)                                  \
    X(EGLGETDISPLAY, eglGetDisplay)                         \
    X(EGLINITIALIZE, eglInitialize)                         \
    X(EGLCHOOSECONFIG, eglChooseConfig)                     \
    X(EGLGETCONFIGATTRIB, eglGetConfigAttrib)               \
    X(EGLCREATEPBUFFERSURFACE, eglCreatePbufferSurface)     \
    X(EGLCREATECONTEXT, eglCreateContext)                   \
    X(EGLMAKECURRENT, eglMakeCurrent)                       \
    X(EGLSWAPBUFFERS, eglSwapBuffers)                       \
    X(EGLTERMINATE, eglTerminate)                           \
    X(GLGETERROR, glGetError)                               \
    X(GLGETSTRING, glGetString)                             \
    X(GLGETINTEGERV, glGetIntegerv)                         \
    X(GLVIEWPORT, glViewport)                               \
    X(GLREADPIXELS, glReadPixels)                           \
    X(GLCLEAR, glClear)                                     \
    X(GLCLEARCOLOR, glClearColor)                           \
    X(GLDRAWARRAYS, glDrawArrays)                           \
    X(GLCREATESHADER, glCreateShader)                       \
    X(GLSHADERSOURCE, glShaderSource)                       \
    X(GLCOMPILESHADER, glCompileShader)                     \
    X(GLGETSHADERIV, glGetShaderiv)                         \
    X(GLGETSHADERINFOLOG, glGetShaderInfoLog)               \
    X(GLCREATEPROGRAM, glCreateProgram)                     \
    X(GLATTACHSHADER, glAttachShader)                       \
    X(GLBINDATTRIBLOCATION, glBindAttribLocation)           \
    X(GLLINKPROGRAM, glLinkProgram)                         \
    X(GLGETPROGRAMIV, glGetProgramiv)                       \
    X(GLGETPROGRAMINFOLOG, glGetProgramInfoLog)             \
    X(GLUSEPROGRAM, glUseProgram)                           \
    X(GLGETUNIFORMLOCATION, glGetUniformLocation)           \
    X(GLUNIFORM1F, glUniform1f)                             \
    X(GLGENBUFFERS, glGenBuffers)                           \
    X(GLBINDBUFFER, glBindBuffer)                           \
    X(GLBUFFERDATA, glBufferData)                           \
    X(GLBUFFERSUBDATA, glBufferSubData)                     \
    X(GLVERTEXATTRIBPOINTER, glVertexAttribPointer)         \
    X(GLENABLEVERTEXATTRIBARRAY, glEnableVertexAttribArray) \
    X(GLGENTEXTURES, glGenTextures)                         \
    X(GLBINDTEXTURE, glBindTexture)                         \
    X(GLTEXPARAMETERI, glTexParameteri)                     \
    X(GLTEXIMAGE2D, glTexImage2D)                           \
    X(GLTEXSUBIMAGE2D, glTexSubImage2D)                     \
    X(GLGENFRAMEBUFFERS, glGenFramebuffers)                 \
    X(GLBINDFRAMEBUFFER, glBindFramebuffer)                 \
    X(GLCHECKFRAMEBUFFERSTATUS, glCheckFramebufferStatus)   \
    X(GLPIXELSTOREI, glPixelStorei)

#define SCENE_DECLARE(type, name) static PFN##type##PROC name;
#define SCENE_LOAD(type, name)               \
    (name) = (PFN##type##PROC)lookup(#name); \
    CHECK(name, "no %s", #name);

SCENE_FUNCTIONS(SCENE_DECLARE)

static void load_functions(void)
{
    SCENE_FUNCTIONS(SCENE_LOAD)
}

#endif
