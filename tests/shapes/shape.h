/* What the shapes share. A shape is a small program that is built, or finds GL, in one particular way.
 *
 * Each draws FRAME_COUNT frames with OpenGL ES 2.0 and checks its own pixels. With SHAPE_DUMP=N and SHAPE_OUT=path it
 * writes frame N of its largest surface as a binary PPM, top row first. check.h has the exit statuses. */
#pragma once

#include "check.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { FRAME_COUNT = 8, WIDTH = 96, HEIGHT = 64, TEXTURE_SIDE = 8 };

/* From the bottom left. Sides are multiples of TEXTURE_SIDE, so that no pixel's centre lies on a texel's edge. */
struct rect {
    int x, y, width, height;
};

/* A context and the surface that it draws on. */
struct stage {
    EGLDisplay display;
    EGLConfig config;
    EGLContext context;
    EGLSurface surface;
    struct rect area;
};

/* A config to look for, exactly. */
struct format {
    EGLint red_bits, alpha_bits, depth_bits, samples;
};

#define RGBA8_WITH_DEPTH ((struct format){.red_bits = 8, .alpha_bits = 8, .depth_bits = 24})
#define RGB8 ((struct format){.red_bits = 8})

/* The texels that a texture should hold, bottom row first. */
struct pattern {
    GLubyte texels[TEXTURE_SIDE][TEXTURE_SIDE][4];
};

/* Draws a texture of which each frame changes one row, so that every picture depends on the frames before it. */
struct painter {
    GLuint program, quad, texture;
    uint32_t seed;
    struct pattern pattern;
};

static inline bool has_argument(int argc, char **argv, const char *word)
{
    return argc > 1 && strcmp(argv[1], word) == 0;
}

static inline bool has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at += length)
        if (at[length] == ' ' || at[length] == '\0')
            return true;
    return false;
}

static inline void need_egl_extension(EGLDisplay display, const char *name)
{
    NEED(has_word(eglQueryString(display, EGL_EXTENSIONS), name), name);
}

static inline void need_gl_extension(const char *name)
{
    NEED(has_word((const char *)glGetString(GL_EXTENSIONS), name), name);
}

static inline void *need_function(const char *name)
{
    void *function = (void *)eglGetProcAddress(name);
    NEED(function, name);
    return function;
}

static inline void check_no_gl_error(void)
{
    GLenum error = glGetError();
    CHECK(error == GL_NO_ERROR, "GL error 0x%x", error);
}

/* Displays, contexts and surfaces */

/* Surfaceless, unless EGL_PLATFORM names another platform. */
static inline EGLDisplay open_default_display(void)
{
    setenv("EGL_PLATFORM", "surfaceless", 0);
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    NEED(eglInitialize(display, NULL, NULL), "an EGL display");
    return display;
}

static inline EGLint config_attribute(EGLDisplay display, EGLConfig config, EGLint attribute)
{
    EGLint value = 0;
    CHECK_EGL(eglGetConfigAttrib(display, config, attribute, &value));
    return value;
}

static inline EGLConfig choose_config(EGLDisplay display, EGLint surface_type, struct format format)
{
    enum { MAX_CONFIGS = 256 };
    const EGLint wanted[] = {EGL_SURFACE_TYPE, surface_type, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    EGLConfig configs[MAX_CONFIGS];
    EGLint count = 0;

    CHECK_EGL(eglChooseConfig(display, wanted, configs, MAX_CONFIGS, &count));
    for (int i = 0; i < count; i++)
        if (config_attribute(display, configs[i], EGL_RED_SIZE) == format.red_bits &&
            config_attribute(display, configs[i], EGL_ALPHA_SIZE) == format.alpha_bits &&
            config_attribute(display, configs[i], EGL_DEPTH_SIZE) == format.depth_bits &&
            config_attribute(display, configs[i], EGL_SAMPLES) == format.samples)
            return configs[i];
    quit(STATUS_UNSUPPORTED,
         "not supported: a config for surface type 0x%x with red %d, alpha %d, depth %d, samples %d", surface_type,
         format.red_bits, format.alpha_bits, format.depth_bits, format.samples);
}

static inline EGLContext create_context(const struct stage *stage, EGLContext shared)
{
    static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLContext context = eglCreateContext(stage->display, stage->config, shared, version);
    CHECK_EGL(context != EGL_NO_CONTEXT);
    return context;
}

static inline EGLSurface create_pbuffer(const struct stage *stage, int width, int height)
{
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(stage->display, stage->config, size);
    CHECK_EGL(surface != EGL_NO_SURFACE);
    return surface;
}

/* A stage with a context of its own, for which the caller makes the surface. */
static inline struct stage stage_without_surface(EGLDisplay display, EGLint surface_type, struct format format,
                                                 int width, int height)
{
    struct stage stage = {
        .display = display, .config = choose_config(display, surface_type, format), .area = {0, 0, width, height}};
    stage.context = create_context(&stage, EGL_NO_CONTEXT);
    return stage;
}

static inline void stage_bind(const struct stage *stage)
{
    CHECK_EGL(eglMakeCurrent(stage->display, stage->surface, stage->surface, stage->context));
}

static inline void stage_unbind(const struct stage *stage)
{
    CHECK_EGL(eglMakeCurrent(stage->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
}

/* Leaves the stage current. */
static inline struct stage stage_on_pbuffer(EGLDisplay display, struct format format, int width, int height)
{
    struct stage stage = stage_without_surface(display, EGL_PBUFFER_BIT, format, width, height);
    stage.surface = create_pbuffer(&stage, width, height);
    stage_bind(&stage);
    return stage;
}

static inline struct stage stage_default(void)
{
    return stage_on_pbuffer(open_default_display(), RGBA8_WITH_DEPTH, WIDTH, HEIGHT);
}

/* Ends the display, and so every stage on it. */
static inline void stage_terminate(const struct stage *stage)
{
    stage_unbind(stage);
    CHECK_EGL(eglTerminate(stage->display));
}

/* Pixels */

/* The caller frees them. */
static inline GLubyte *read_pixels(struct rect rect)
{
    GLubyte *pixels = calloc((size_t)rect.width * rect.height, 4);
    CHECK(pixels, "out of memory");
    glReadPixels(rect.x, rect.y, rect.width, rect.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return pixels;
}

static inline bool wants_dump(int frame)
{
    const char *wanted = getenv("SHAPE_DUMP");
    return wanted && strtol(wanted, NULL, 10) == frame;
}

static inline void write_dump(const GLubyte *pixels, struct rect rect)
{
    const char *path = getenv("SHAPE_OUT");
    CHECK(path, "SHAPE_DUMP needs SHAPE_OUT");
    FILE *file = fopen(path, "wb");
    CHECK(file, "cannot open %s", path);
    fprintf(file, "P6\n%d %d\n255\n", rect.width, rect.height);
    for (int y = rect.height - 1; y >= 0; y--)
        for (int x = 0; x < rect.width; x++)
            fwrite(&pixels[(y * rect.width + x) * 4], 3, 1, file);
    CHECK(!ferror(file) && fclose(file) == 0, "cannot write %s", path);
}

static inline void stage_dump_if_wanted(const struct stage *stage, int frame)
{
    if (!wants_dump(frame))
        return;
    GLubyte *pixels = read_pixels(stage->area);
    write_dump(pixels, stage->area);
    free(pixels);
}

static inline void stage_swap(const struct stage *stage)
{
    check_no_gl_error();
    CHECK_EGL(eglSwapBuffers(stage->display, stage->surface));
}

/* Only for the main surface; the others just swap. */
static inline void stage_end_frame(const struct stage *stage, int frame)
{
    stage_dump_if_wanted(stage, frame);
    stage_swap(stage);
}

/* One of FRAME_COUNT tiles that fill the stage. */
static inline struct rect stage_tile(const struct stage *stage, int index)
{
    int width = stage->area.width / 4, height = stage->area.height / 2;
    return (struct rect){index % 4 * width, index / 4 * height, width, height};
}

/* Patterns */

static inline void pattern_fill_row(struct pattern *pattern, int row, uint32_t seed)
{
    for (int x = 0; x < TEXTURE_SIDE; x++) {
        uint32_t bits = ((seed * TEXTURE_SIDE + row) * TEXTURE_SIDE + x + 1) * 0x9e3779b1u;
        bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
        const GLubyte texel[4] = {bits >> 24, bits >> 16, bits >> 8, 255};
        memcpy(pattern->texels[row][x], texel, sizeof texel);
    }
}

static inline struct pattern pattern_from_seed(uint32_t seed)
{
    struct pattern pattern;
    for (int row = 0; row < TEXTURE_SIDE; row++)
        pattern_fill_row(&pattern, row, seed);
    return pattern;
}

/* Checks that pixels read from a rectangle show the pattern, stretched. */
static inline void pattern_compare(const struct pattern *pattern, const GLubyte *pixels, struct rect rect,
                                   int tolerance)
{
    for (int y = 0; y < rect.height; y++) {
        for (int x = 0; x < rect.width; x++) {
            const GLubyte *got = &pixels[(y * rect.width + x) * 4];
            const GLubyte *wanted = pattern->texels[y * TEXTURE_SIDE / rect.height][x * TEXTURE_SIDE / rect.width];
            for (int channel = 0; channel < 3; channel++)
                CHECK(abs(got[channel] - wanted[channel]) <= tolerance, "pixel %d,%d is %02x%02x%02x, not %02x%02x%02x",
                      rect.x + x, rect.y + y, got[0], got[1], got[2], wanted[0], wanted[1], wanted[2]);
        }
    }
}

static inline void pattern_check_within(const struct pattern *pattern, struct rect rect, int tolerance)
{
    GLubyte *pixels = read_pixels(rect);
    pattern_compare(pattern, pixels, rect, tolerance);
    free(pixels);
}

static inline void pattern_check(const struct pattern *pattern, struct rect rect)
{
    pattern_check_within(pattern, rect, 0);
}

/* Drawing. Each function that creates an object leaves it bound. */

static inline void attach_shader(GLuint program, GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/* The fragment shader gets `uv`, from 0 to 1 across the viewport. */
static inline GLuint create_program(const char *fragment_source)
{
    GLuint program = glCreateProgram();
    GLint linked = 0;

    attach_shader(program, GL_VERTEX_SHADER,
                  "attribute vec4 position; varying vec2 uv;\n"
                  "void main() { uv = position.xy * 0.5 + 0.5; gl_Position = position; }\n");
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glBindAttribLocation(program, 0, "position");
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    CHECK(linked, "a program did not link");
    glUseProgram(program);
    return program;
}

static inline GLuint create_texture(GLenum target)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static inline void painter_bind(const struct painter *painter)
{
    glUseProgram(painter->program);
    glBindTexture(GL_TEXTURE_2D, painter->texture);
    glBindBuffer(GL_ARRAY_BUFFER, painter->quad);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static inline struct painter painter_create(uint32_t seed)
{
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    struct painter painter = {.seed = seed, .pattern = pattern_from_seed(seed)};

    painter.program = create_program("precision mediump float; uniform sampler2D image; varying vec2 uv;\n"
                                     "void main() { gl_FragColor = texture2D(image, uv); }\n");
    painter.texture = create_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, &painter.pattern);
    glGenBuffers(1, &painter.quad);
    glBindBuffer(GL_ARRAY_BUFFER, painter.quad);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    painter_bind(&painter);
    return painter;
}

/* Changes one row of the painter's texture, which must be bound. */
static inline void painter_advance(struct painter *painter, int frame)
{
    int row = frame % TEXTURE_SIDE;
    pattern_fill_row(&painter->pattern, row, painter->seed + 100 * (frame + 1));
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, row, TEXTURE_SIDE, 1, GL_RGBA, GL_UNSIGNED_BYTE, painter->pattern.texels[row]);
}

static inline void draw_quad(struct rect rect)
{
    glViewport(rect.x, rect.y, rect.width, rect.height);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* Binds nothing: it relies on the state that earlier frames left. */
static inline void painter_paint(struct painter *painter, struct rect rect, int frame)
{
    painter_advance(painter, frame);
    draw_quad(rect);
    pattern_check(&painter->pattern, rect);
}

/* Frames from `first` up to, but without, `end`. */
static inline void draw_frames(const struct stage *stage, struct painter *painter, int first, int end)
{
    for (int frame = first; frame < end; frame++) {
        painter_paint(painter, stage->area, frame);
        stage_end_frame(stage, frame);
    }
}

/* From opening the default display to terminating it. */
static inline void draw_whole_life(uint32_t seed, int first_frame, int end_frame)
{
    struct stage stage = stage_default();
    struct painter painter = painter_create(seed);
    draw_frames(&stage, &painter, first_frame, end_frame);
    stage_terminate(&stage);
}
