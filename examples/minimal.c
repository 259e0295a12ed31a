/* glspy-minimal: draws a few frames, and links nothing but EGL and OpenGL ES 2.0. `glspy doctor` tries the shim on it.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <stdio.h>

enum { FRAMES = 3, SIDE = 64 };

static EGLDisplay open_display(void)
{
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
    EGLDisplay display = get_display ? get_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL) : NULL;
    if (!display || !eglInitialize(display, NULL, NULL))
        eglInitialize(display = eglGetDisplay(EGL_DEFAULT_DISPLAY), NULL, NULL);
    return display;
}

static void add_shader(GLuint program, GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

int main(void)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT,
                                    EGL_NONE};
    static const GLfloat corners[] = {-1, -1, 1, -1, 0, 1};
    EGLDisplay display = open_display();
    EGLConfig config = NULL;
    eglChooseConfig(display, wanted, &config, 1, &(EGLint){0});
    EGLSurface surface =
        eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, NULL, (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    if (!surface || !context || !eglMakeCurrent(display, surface, surface, context)) {
        fputs("glspy-minimal: EGL gave no OpenGL ES 2.0 context with a pbuffer\n", stderr);
        return 1;
    }

    GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, "attribute vec4 corner; void main() { gl_Position = corner; }");
    add_shader(program, GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1.0); }");
    glBindAttribLocation(program, 0, "corner");
    glLinkProgram(program);
    glUseProgram(program);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    for (int frame = 0; frame < FRAMES; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        eglSwapBuffers(display, surface);
    }
    if (glGetError() == GL_NO_ERROR)
        return 0;
    fputs("glspy-minimal: drawing raised a GL error\n", stderr);
    return 1;
}
