/* Data, shaders, objects and draws that need only OpenGL ES 2.0. Included by scene.h. */
#ifndef SCENE_BASICS_H
#define SCENE_BASICS_H

/* Repeatable bytes that differ from seed to seed. */
static inline void noise(void *out, size_t size, uint32_t seed)
{
    for (size_t i = 0; i < size; i++) {
        uint32_t x = (seed + 1) * 0x9e3779b1u + (uint32_t)i * 0x01000193u;
        x = (x ^ x >> 15) * 0x2c1b3c6du;
        x = (x ^ x >> 13) * 0x297a2d39u;
        ((GLubyte *)out)[i] = (GLubyte)(x >> 24);
    }
}

/* Repeatable floats from 0 to 1 that use the whole mantissa. */
static inline void noise_floats(GLfloat *out, size_t count, uint32_t seed)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        noise(&bits, sizeof bits, seed * 4099 + (uint32_t)i);
        out[i] = (float)(bits >> 8) / 16777216.0f;
    }
}

/* Memory that ends at an unreadable page, so reading too much of it faults. */
static inline void *exact_memory(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), span = (size + page - 1) / page * page;
    char *base = mmap(NULL, span + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(base != MAP_FAILED && mprotect(base + span, page, PROT_NONE) == 0, "mmap failed");
    return base + span - size;
}

static inline void *exact_noise(size_t size, uint32_t seed)
{
    void *memory = exact_memory(size);
    noise(memory, size, seed);
    return memory;
}

/* Shaders. Attribute "pos" is location 0 and "tint" is location 1. */
#define FS100 "precision highp float; varying vec2 uv;\n"
#define ESSL300 "#version 300 es\nprecision highp float; precision highp int;\n"
#define ESSL310 "#version 310 es\nprecision highp float; precision highp int;\n"
#define ESSL320 "#version 320 es\nprecision highp float; precision highp int;\n"
#define FS300 ESSL300 "in vec2 uv;\n"
#define FS310 ESSL310 "in vec2 uv;\n"
#define FS320 ESSL320 "in vec2 uv;\n"
#define QUAD_BODY "void main() { uv = pos * 0.5 + 0.5; gl_Position = vec4(pos, 0.0, 1.0); }"
#define QUAD_VS100 "attribute vec2 pos; varying vec2 uv;\n" QUAD_BODY
#define QUAD_VS300 ESSL300 "in vec2 pos; out vec2 uv;\n" QUAD_BODY
#define QUAD_VS310 ESSL310 "in vec2 pos; out vec2 uv;\n" QUAD_BODY
#define QUAD_VS320 ESSL320 "in vec2 pos; out vec2 uv;\n" QUAD_BODY
#define RGBA_FS100 FS100 "uniform sampler2D tex; void main() { gl_FragColor = texture2D(tex, uv); }"
#define TEXTURE_FS100                \
    FS100 "uniform sampler2D tex;\n" \
          "void main() { gl_FragColor = vec4(texture2D(tex, uv).rgb, 1.0); }"
#define TINT_VS100                                               \
    "attribute vec2 pos; attribute vec4 tint; varying vec4 c;\n" \
    "void main() { c = tint; gl_Position = vec4(pos, 0.0, 1.0); }"
#define TINT_FS100                             \
    "precision highp float; varying vec4 c;\n" \
    "void main() { gl_FragColor = vec4(c.rgb, 1.0); }"

static inline GLuint compile(GLuint shader, const char *source)
{
    char log[1024] = "";
    GLint ok = 0;
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
    if (!ok)
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
    CHECK(ok, "compile failed: %s", log);
    return shader;
}

static inline GLuint linked(GLuint program)
{
    char log[1024] = "";
    GLint ok = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &ok);
    if (!ok)
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    CHECK(ok, "link failed: %s", log);
    return program;
}

static inline GLuint unlinked_program(const char *vs, const char *fs)
{
    GLuint program = glCreateProgram();
    glAttachShader(program, compile(glCreateShader(GL_VERTEX_SHADER), vs));
    glAttachShader(program, compile(glCreateShader(GL_FRAGMENT_SHADER), fs));
    glBindAttribLocation(program, 0, "pos");
    glBindAttribLocation(program, 1, "tint");
    return program;
}

/* Leaves the program in use. */
static inline GLuint new_program(const char *vs, const char *fs)
{
    GLuint program = unlinked_program(vs, fs);
    glLinkProgram(program);
    glUseProgram(linked(program));
    return program;
}

static inline GLint uniform(GLuint program, const char *name)
{
    GLint location = glGetUniformLocation(program, name);
    CHECK(location >= 0, "no uniform %s", name);
    return location;
}

/* Each new_* leaves its object bound. */
static inline GLuint new_buffer(GLenum target, size_t size, const void *data)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
    return buffer;
}

static inline void nearest(GLenum target)
{
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

static inline GLuint new_texture(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    nearest(target);
    return texture;
}

/* Gives the bound 2D texture 8x8 RGBA texels of noise. */
static inline void noise_image(uint32_t seed)
{
    GLubyte texels[8 * 8 * 4];
    noise(texels, sizeof texels, seed);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

/* Turns one row of that texture a flat colour. */
static inline void paint_row(int row, uint32_t seed)
{
    GLubyte texels[8][4];
    for (int x = 0; x < 8; x++)
        noise(texels[x], 4, seed);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, row, 8, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static inline GLuint new_framebuffer(void)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static inline void complete(void)
{
    GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    CHECK(status == GL_FRAMEBUFFER_COMPLETE, "framebuffer status 0x%x", status);
}

static inline void clear(void)
{
    glClearColor(0.125f, 0.125f, 0.1875f, 1.0f);
    glClear(GL_COLOR_BUFFER_BIT);
}

/* A quad on attribute 0, drawn into a rectangle or into one tile of a square grid. */
static inline GLuint new_quad(void)
{
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    GLuint buffer = new_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return buffer;
}

static inline void draw_rect(int x, int y, int width, int height)
{
    glViewport(x, y, width, height);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static inline void draw_tile(int index, int across)
{
    int side = SIZE / across;
    draw_rect(index % across * side, index / across * side, side, side);
}

/* Two triangles that fill most of one cell of a 4x4 grid. Their colours are flat, because
 * gradients round differently in a framebuffer object than on a surface. */
typedef struct {
    GLfloat x, y;
    GLubyte tint[4];
} Vertex;
typedef struct {
    Vertex v[6];
} Cell;

static inline Cell cell(int index, uint32_t seed)
{
    static const int corner[6] = {0, 1, 2, 2, 1, 3};
    int column = index % 4, row = index / 4;
    Cell c;
    for (int i = 0; i < 6; i++) {
        c.v[i].x = -0.96875f + 0.5f * (float)column + 0.4375f * (float)(corner[i] & 1);
        c.v[i].y = -0.96875f + 0.5f * (float)row + 0.4375f * (float)(corner[i] >> 1);
        noise(c.v[i].tint, 4, seed);
    }
    return c;
}

static inline void vertex_pointers(const void *base)
{
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(Vertex), base);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Vertex),
                          OFFSET((uintptr_t)base + offsetof(Vertex, tint)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

static inline void fill_cells(Cell *cells, int first, int count, uint32_t seed)
{
    for (int i = 0; i < count; i++)
        cells[i] = cell(first + i, 16 * seed + first + i);
}

/* A buffer with all 16 cells, on attributes 0 and 1. */
static inline GLuint new_cells(uint32_t seed)
{
    Cell cells[16];
    fill_cells(cells, 0, 16, seed);
    GLuint buffer = new_buffer(GL_ARRAY_BUFFER, sizeof cells, cells);
    vertex_pointers(NULL);
    return buffer;
}

#endif
