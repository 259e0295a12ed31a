/* What every workload needs: an ES 3 context on a pbuffer, programs, a clock, a median. */
#pragma once
#define _GNU_SOURCE
#include <EGL/egl.h>
#include <GLES3/gl32.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define GLSL(...) "#version 300 es\nprecision highp float;\n" #__VA_ARGS__

/* One triangle that covers the viewport; needs no vertex buffer. */
#define COVER_VS                                                               \
    GLSL(out vec2 uv; void main() {                                            \
        uv = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0); \
        gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);                          \
    })

static EGLDisplay display;
static EGLSurface surface;

static inline void die(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(2);
}

static inline double now_ms(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}

static inline void open_pbuffer(int width, int height)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES3_BIT,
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
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
    EGLConfig config;
    EGLint found = 0;

    /* Left alone, glibc gives llvmpipe's memory back after each frame, or not, as the heap happens to lie.
     * That alone can double a frame's time. */
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wanted, &config, 1, &found) || !found)
        die("no EGL display: set EGL_PLATFORM=surfaceless or DISPLAY");
    surface = eglCreatePbufferSurface(display, config, size);
    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, version)))
        die("no OpenGL ES 3 context");
}

static inline GLuint link_program(const char *vertex, const char *fragment)
{
    const char *sources[] = {vertex, fragment};
    const GLenum stages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    GLuint program = glCreateProgram();
    GLint linked = 0;

    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(stages[i]);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        die("a program did not link");
    return program;
}

/* Noise, so that nothing compresses or deduplicates by luck. */
static inline void fill_noise(void *memory, size_t bytes)
{
    static unsigned state = 1;
    unsigned *words = memory;
    for (size_t i = 0; i < bytes / 4; i++) {
        state ^= state << 13, state ^= state >> 17, state ^= state << 5;
        words[i] = state;
    }
}

static inline GLuint noise_texture(int side)
{
    size_t bytes = (size_t)side * side * 4;
    void *texels = malloc(bytes);
    GLuint texture;

    fill_noise(texels, bytes);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    free(texels);
    return texture;
}

static inline int by_value(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static inline double median(double *values, int count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}
