/* Counts the GL objects and EGL contexts that those above it make and delete. */
#define _GNU_SOURCE
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <dlfcn.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum { MADE, DELETED };
long counted_objects[2];

#define COUNT_LISTS(kind)                               \
    void glGen##kind(GLsizei n, GLuint *names)          \
    {                                                   \
        counted_objects[MADE] += n;                     \
        NEXT(glGen##kind)(n, names);                    \
    }                                                   \
    void glDelete##kind(GLsizei n, const GLuint *names) \
    {                                                   \
        for (GLsizei i = 0; i < n; i++)                 \
            counted_objects[DELETED] += names[i] != 0;  \
        NEXT(glDelete##kind)(n, names);                 \
    }

COUNT_LISTS(Buffers)
COUNT_LISTS(Textures)
COUNT_LISTS(Renderbuffers)
COUNT_LISTS(Samplers)
COUNT_LISTS(Framebuffers)
COUNT_LISTS(VertexArrays)

GLuint glCreateProgram(void)
{
    counted_objects[MADE]++;
    return NEXT(glCreateProgram)();
}

void glDeleteProgram(GLuint program)
{
    counted_objects[DELETED] += program != 0;
    NEXT(glDeleteProgram)(program);
}

GLuint glCreateShader(GLenum type)
{
    counted_objects[MADE]++;
    return NEXT(glCreateShader)(type);
}

void glDeleteShader(GLuint shader)
{
    counted_objects[DELETED] += shader != 0;
    NEXT(glDeleteShader)(shader);
}

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext share, const EGLint *attributes)
{
    EGLContext context = NEXT(eglCreateContext)(display, config, share, attributes);
    counted_objects[MADE] += context != EGL_NO_CONTEXT;
    return context;
}

EGLBoolean eglDestroyContext(EGLDisplay display, EGLContext context)
{
    counted_objects[DELETED]++;
    return NEXT(eglDestroyContext)(display, context);
}
