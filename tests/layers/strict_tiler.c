/* Takes two liberties that the specifications give a mobile GPU, and that Mesa's software drivers do not take.
 *
 * - It has EXT_multisampled_render_to_texture, and loses the depth of such a framebuffer at each flush, read, change of
 *   framebuffer and change of context. It draws with one sample.
 * - In GLSL ES 1.00, gl_FragCoord and gl_FragColor have only the range and precision of 16-bit floats.
 *
 * Needs MESA_EXTENSION_OVERRIDE=+GL_EXT_multisampled_render_to_texture. */
#define _GNU_SOURCE
#include "board/driver.h"

#include <string.h>

/* Only one framebuffer may be multisampled. */
static _Thread_local GLuint multisampled;
static _Thread_local EGLContext owner;

static GLuint bound_framebuffer(void)
{
    GLint name = 0;
    REAL(glGetIntegerv)(GL_FRAMEBUFFER_BINDING, &name);
    return name;
}

static void lose_depth(void)
{
    if (multisampled && REAL(eglGetCurrentContext)() == owner && bound_framebuffer() == multisampled)
        REAL(glClear)(GL_DEPTH_BUFFER_BIT);
}

static void attach_multisampled(GLenum target, GLenum point, GLenum image, GLuint texture, GLint level, GLsizei samples)
{
    (void)samples;
    REAL(glFramebufferTexture2D)(target, point, image, texture, level);
    multisampled = bound_framebuffer();
    owner = REAL(eglGetCurrentContext)();
}

static void store_multisampled(GLenum target, GLsizei samples, GLenum format, GLsizei width, GLsizei height)
{
    (void)samples;
    REAL(glRenderbufferStorage)(target, format, width, height);
}

#define LOSES_DEPTH(name, arguments, ...) \
    void name(__VA_ARGS__)                \
    {                                     \
        lose_depth();                     \
        REAL(name) arguments;             \
    }
LOSES_DEPTH(glFlush, (), void)
LOSES_DEPTH(glFinish, (), void)
LOSES_DEPTH(glMemoryBarrier, (barriers), GLbitfield barriers)
LOSES_DEPTH(glBindFramebuffer, (target, name), GLenum target, GLuint name)
LOSES_DEPTH(glReadPixels, (x, y, width, height, format, type, data), GLint x, GLint y, GLsizei width, GLsizei height,
            GLenum format, GLenum type, void *data)

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context)
{
    lose_depth();
    return REAL(eglMakeCurrent)(display, draw, read, context);
}

/* Only a fragment shader that comes as one string is changed. */
void glShaderSource(GLuint shader, GLsizei count, const GLchar *const *strings, const GLint *lengths)
{
    char *source = NULL;
    if (count != 1 || lengths || !strstr(*strings, "gl_FragColor") || strstr(*strings, "unrounded_main") ||
        asprintf(&source,
                 "#version 100\n#define main unrounded_main\n"
                 "#define gl_FragCoord (gl_FragCoord + 0.5 * step(1024.0, gl_FragCoord))\n%s\n#undef main\n"
                 "void main() { unrounded_main(); gl_FragColor = min(gl_FragColor, 65504.0); }",
                 *strings + (strncmp(*strings, "#version 100", 12) == 0 ? 12 : 0)) < 0) {
        REAL(glShaderSource)(shader, count, strings, lengths);
        return;
    }
    REAL(glShaderSource)(shader, 1, (const GLchar *const *)&source, NULL);
    free(source);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } own[] = {{"glFramebufferTexture2DMultisampleEXT", attach_multisampled},
               {"glRenderbufferStorageMultisampleEXT", store_multisampled},
               {"glShaderSource", glShaderSource}};
    for (int i = 0; i < COUNT(own); i++)
        if (strcmp(name, own[i].name) == 0)
            return own[i].function;
    return REAL(eglGetProcAddress)(name);
}
