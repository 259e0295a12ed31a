/* Utilities for scenes that link to EGL and GLES. Included by scene.h. */
#ifndef SCENE_OBJECTS_H
#define SCENE_OBJECTS_H

static inline void *proc_address(const char *name, const char *suffix)
{
    char full[96];
    snprintf(full, sizeof full, "%s%s", name, suffix);
    void *function = (void *)eglGetProcAddress(full);
    CHECK(function, "no %s", full);
    return function;
}

/* An extension function, with the type of its prototype: EXT(glMapBufferOES)(target, access). */
#define EXT(name) ((__typeof__(&(name)))proc_address(#name, ""))

/* A core function under its own name if the suffix is "", or else under an extension's: AS("OES", glEnablei)(...). */
#define AS(suffix, name) (*(suffix) ? (__typeof__(&(name)))proc_address(#name, suffix) : (name))

/* Draws the quad in one colour, shaded from bottom to top, and slanted in depth from left to right. */
static inline GLuint new_painter(void)
{
    return new_program("attribute vec2 pos; varying vec2 uv; uniform float depth;\n"
                       "void main() { uv = pos; gl_Position = vec4(pos, depth + 0.25 * pos.x, 1.0); }",
                       FS100 "uniform vec4 paint; void main() { gl_FragColor = paint * (0.875 + 0.125 * uv.y); }");
}

static inline void use_painter(GLuint painter, uint32_t seed, float depth)
{
    GLfloat paint[4];
    noise_floats(paint, 4, seed);
    glUseProgram(painter);
    glUniform4fv(uniform(painter, "paint"), 1, paint);
    glUniform1f(uniform(painter, "depth"), depth);
}

/* Paints a rectangle that overlaps its neighbours in the sequence, at a depth that jumps about. */
static inline void paint_step(GLuint painter, int step)
{
    use_painter(painter, step, 0.125f * (float)(step * 5 % 9) - 0.5f);
    draw_rect(step * 13 % 37, step * 7 % 41, 27, 23);
}

static inline void clear_all(void)
{
    clear();
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

/* With no samples, this needs only OpenGL ES 2.0. */
static inline GLuint attach_renderbuffer(GLenum attachment, GLenum format, GLsizei samples)
{
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    if (samples)
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIZE, SIZE);
    else
        glRenderbufferStorage(GL_RENDERBUFFER, format, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

/* An RGBA texture of the surface's size; the caller gives it its contents. */
static inline GLuint attach_texture(GLenum attachment)
{
    GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static inline EGLImage new_image(EGLenum target, GLuint object)
{
    static const EGLAttrib attribs[] = {EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE};
    EGLImage image = eglCreateImage(display, context, target, (EGLClientBuffer)(uintptr_t)object, attribs);
    CHECK(image != EGL_NO_IMAGE, "eglCreateImage failed: 0x%x", eglGetError());
    return image;
}

#if SCENE_ES >= 30
static inline GLuint new_vertex_array(void)
{
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    return array;
}

static inline void *map_range(GLenum target, size_t offset, size_t size, GLbitfield access)
{
    void *memory = glMapBufferRange(target, (GLintptr)offset, (GLsizeiptr)size, access);
    CHECK(memory, "glMapBufferRange failed: 0x%x", glGetError());
    return memory;
}

static inline void wait_for_gpu(void)
{
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    GLenum result = glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 30000000000u);
    CHECK(result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED, "fence result 0x%x", result);
    glDeleteSync(fence);
}

static inline GLuint query_result(GLuint query)
{
    GLuint result = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    return result;
}

/* Copies a framebuffer's read buffer into one tile of the surface, and leaves the surface bound. */
static inline void blit_tile(GLuint framebuffer, int index, int across)
{
    int side = SIZE / across, x = index % across * side, y = index / across * side;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, SIZE, SIZE, x, y, x + side, y + side, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

static inline void add_stage(GLuint program, GLenum stage, const char *source)
{
    glAttachShader(program, compile(glCreateShader(stage), source));
}

static inline GLuint link_and_use(GLuint program)
{
    glLinkProgram(program);
    glUseProgram(linked(program));
    return program;
}

static inline GLuint new_compute(const char *source)
{
    GLuint program = glCreateProgram();
    add_stage(program, GL_COMPUTE_SHADER, source);
    return link_and_use(program);
}
#endif

#endif
