/* The objects of random_calls.c, and the random steps that make, change and replace them.
 *
 * Every slot always holds an object whose contents are all defined. No call takes two random arguments, since C leaves
 * their order open and a seed must mean the same with any compiler.
 */
#ifndef RANDOM_OBJECTS_H
#define RANDOM_OBJECTS_H

#include "scene_texels.h"

/* The first TARGETS textures are attached to the framebuffers. Any bytes in a buffer are valid as vertices, uniforms
 * and texels, and the vertex buffers are long enough for any one-byte index. */
enum { TEXTURES = 7, TARGETS = 3, BUFFERS = 4, ARRAYS = 3, SAMPLERS = 2, PROGRAMS = 3, UNITS = 2 };
enum { TARGET_SIDE = 32, VERTICES = 256, BUFFER_SIZE = 4096 };

typedef struct {
    GLenum internal, format, type;
} TexelFormat;

typedef struct {
    GLuint name;
    const TexelFormat *format;
    int width, height;
    bool immutable;
} Texture;

typedef struct {
    int x, y, width, height;
} Rect;

static const TexelFormat texel_formats[] = {
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
    {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
};
enum { RENDERABLE_FORMATS = 4 };

static uint64_t random_state;
static Texture textures[TEXTURES];
static GLuint buffers[BUFFERS], arrays[ARRAYS], samplers[SAMPLERS], programs[PROGRAMS];
static GLuint framebuffers[TARGETS], depth_buffers[TARGETS];
static int bound_target = -1; /* the surface */

static uint32_t next(void)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(random_state >> 33);
}

static int below(int limit)
{
    return (int)(next() % (uint32_t)limit);
}

static bool chance(int percent)
{
    return below(100) < percent;
}

#define PICK(...) ((const GLenum[]){__VA_ARGS__}[below(COUNT(((const GLenum[]){__VA_ARGS__})))])

static Rect random_rect(int width, int height)
{
    Rect rect;
    rect.width = 1 + below(width);
    rect.height = 1 + below(height);
    rect.x = below(width - rect.width + 1);
    rect.y = below(height - rect.height + 1);
    return rect;
}

static void bind_target(int index)
{
    bound_target = index;
    glBindFramebuffer(GL_FRAMEBUFFER, index < 0 ? 0 : framebuffers[index]);
}

/* Buffers */

static void bind_uniform_range(void)
{
    int step = integer(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT), offset = step * below((BUFFER_SIZE - 16) / step);
    glBindBufferRange(GL_UNIFORM_BUFFER, 1, buffers[below(BUFFERS)], offset, 16);
}

static GLenum bind_buffer_somewhere(GLuint buffer)
{
    GLenum target = PICK(GL_ARRAY_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_UNIFORM_BUFFER);
    glBindBuffer(target, buffer);
    return target;
}

static void fill_buffer(GLuint buffer)
{
    GLenum target = bind_buffer_somewhere(buffer), usage = PICK(GL_STATIC_DRAW, GL_DYNAMIC_DRAW, GL_STREAM_COPY);
    glBufferData(target, BUFFER_SIZE, exact_noise(BUFFER_SIZE, next()), usage);
}

/* A deleted buffer lives on in the vertex arrays that hold it, as long as none of them is bound. */
static void replace_buffer(void)
{
    GLuint *buffer = &buffers[below(BUFFERS)];
    if (chance(50)) {
        glBindVertexArray(0);
        glDeleteBuffers(1, buffer);
        glGenBuffers(1, buffer);
        glBindVertexArray(arrays[below(ARRAYS)]);
    }
    fill_buffer(*buffer);
    if (chance(50))
        bind_uniform_range();
    GLint uniforms = 0;
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 1, &uniforms);
    if (!uniforms)
        bind_uniform_range();
}

static void patch_buffer(void)
{
    GLenum target = bind_buffer_somewhere(buffers[below(BUFFERS)]);
    int size = 2 + below(BUFFER_SIZE / 2), offset = below(BUFFER_SIZE - size);
    if (chance(40)) {
        glBufferSubData(target, offset, size, exact_noise(size, next()));
        return;
    }
    GLbitfield extra = PICK(0, GL_MAP_READ_BIT, GL_MAP_INVALIDATE_RANGE_BIT, GL_MAP_FLUSH_EXPLICIT_BIT);
    int written = extra == GL_MAP_INVALIDATE_RANGE_BIT ? size : size / 2;
    noise(map_range(target, offset, size, GL_MAP_WRITE_BIT | extra), written, next());
    if (extra == GL_MAP_FLUSH_EXPLICIT_BIT)
        glFlushMappedBufferRange(target, 0, written);
    EXPECT(glUnmapBuffer(target));
}

/* From one half to the other, so that the ranges never overlap. */
static void copy_buffer(void)
{
    int half = BUFFER_SIZE / 2, size = 1 + below(half / 2), from = below(2) * half;
    glBindBuffer(GL_COPY_READ_BUFFER, buffers[below(BUFFERS)]);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffers[below(BUFFERS)]);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, from, half - from + below(half - size), size);
}

static void create_array(GLuint *array)
{
    *array = new_vertex_array();
    for (int attribute = 0; attribute < 2; attribute++) {
        GLenum type = attribute ? PICK(GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT) : PICK(GL_BYTE, GL_SHORT);
        GLsizei stride = PICK(0, 8, 12);
        glBindBuffer(GL_ARRAY_BUFFER, buffers[below(BUFFERS)]);
        glVertexAttribPointer(attribute, 4, type, GL_TRUE, stride, OFFSET(4 * below(64)));
        glEnableVertexAttribArray(attribute);
    }
    glVertexAttribDivisor(1, chance(25));
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[below(BUFFERS)]);
}

static void replace_array(void)
{
    GLuint *array = &arrays[below(ARRAYS)];
    glDeleteVertexArrays(1, array);
    create_array(array);
}

/* Textures, samplers and framebuffers */

static void upload(const Texture *texture, Rect rect, bool respecify)
{
    const TexelFormat *f = texture->format;
    size_t size = texel_size(f->format, f->type), row = rect.width * size;
    GLint alignment = PICK(1, 2, 4, 8);
    size_t stride = (row + alignment - 1) / alignment * alignment, span = (rect.height - 1) * stride + row;
    bool from_buffer = f->type != GL_HALF_FLOAT && span <= BUFFER_SIZE && chance(30);
    const void *texels = from_buffer ? NULL : noise_texels(f->format, f->type, (span + size - 1) / size, next());
    glFinish(); /* llvmpipe 22.3 can let an upload overtake a queued copy and draw that use the texture */
    glPixelStorei(GL_UNPACK_ALIGNMENT, alignment);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, from_buffer ? buffers[below(BUFFERS)] : 0);
    if (respecify)
        glTexImage2D(GL_TEXTURE_2D, 0, f->internal, rect.width, rect.height, 0, f->format, f->type, texels);
    else
        glTexSubImage2D(GL_TEXTURE_2D, 0, rect.x, rect.y, rect.width, rect.height, f->format, f->type, texels);
}

/* Leaves the texture complete under any filter: it has a whole mip chain, or its last level is level 0. */
static void specify_texture(int index)
{
    Texture *texture = &textures[index];
    bool is_target = index < TARGETS;
    texture->format = &texel_formats[below(is_target ? RENDERABLE_FORMATS : COUNT(texel_formats))];
    texture->width = is_target ? TARGET_SIDE : 1 + below(16);
    texture->height = is_target ? TARGET_SIDE : 1 + below(16);
    texture->immutable = texture->format->internal != texture->format->format && chance(40);
    bool mipmapped = !texture->immutable && texture->format < texel_formats + RENDERABLE_FORMATS && chance(50);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    if (texture->immutable)
        glTexStorage2D(GL_TEXTURE_2D, 1, texture->format->internal, texture->width, texture->height);
    upload(texture, (Rect){0, 0, texture->width, texture->height}, !texture->immutable);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, mipmapped ? 1000 : 0);
    if (mipmapped)
        glGenerateMipmap(GL_TEXTURE_2D);
}

static void attach_colour(int index)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[index]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[index].name, 0);
    complete();
    bind_target(bound_target);
}

static void replace_texture(void)
{
    int index = below(TEXTURES);
    if (textures[index].immutable || chance(50)) {
        glDeleteTextures(1, &textures[index].name);
        glGenTextures(1, &textures[index].name);
    }
    specify_texture(index);
    if (index < TARGETS)
        attach_colour(index);
}

static void patch_texture(void)
{
    const Texture *texture = &textures[below(TEXTURES)];
    glBindTexture(GL_TEXTURE_2D, texture->name);
    upload(texture, random_rect(texture->width, texture->height), false);
}

#define PICK_MIN_FILTER() PICK(GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR)
#define PICK_WRAP() PICK(GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT)

static void change_texture(void)
{
    glBindTexture(GL_TEXTURE_2D, textures[below(TEXTURES)].name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, PICK_MIN_FILTER());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, PICK_WRAP());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, PICK(GL_GREEN, GL_RED, GL_ALPHA));
}

static void create_sampler(GLuint *sampler)
{
    glGenSamplers(1, sampler);
    glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, PICK_MIN_FILTER());
    glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, PICK(GL_NEAREST, GL_LINEAR));
    glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, PICK_WRAP());
}

static void replace_sampler(void)
{
    GLuint *sampler = &samplers[below(SAMPLERS)];
    glDeleteSamplers(1, sampler);
    create_sampler(sampler);
}

/* Opens the scissor and the masks, so that the clear defines all of the new depth and stencil. */
static void create_framebuffer(int index)
{
    framebuffers[index] = new_framebuffer();
    glGenRenderbuffers(1, &depth_buffers[index]);
    glBindRenderbuffer(GL_RENDERBUFFER, depth_buffers[index]);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, TARGET_SIDE, TARGET_SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth_buffers[index]);
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glStencilMask(0xff);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    attach_colour(index);
}

static void replace_framebuffer(void)
{
    int index = below(TARGETS);
    glDeleteRenderbuffers(1, &depth_buffers[index]);
    glDeleteFramebuffers(1, &framebuffers[index]);
    create_framebuffer(index);
}

/* Programs */

static void set_uniforms(void)
{
    GLuint program = integer(GL_CURRENT_PROGRAM);
    GLfloat shift[4];
    noise_floats(shift, 4, next());
    glUniform2fv(uniform(program, "shift"), 2, shift);
    glUniform1i(uniform(program, "tex"), below(UNITS));
}

static void create_program(GLuint *program)
{
    static const char *const mixes[] = {"mix(texel, c, 0.375)", "texel.gbra * 0.5 + c * 0.5", "abs(texel - c.wzyx)"};
    char fs[512];
    snprintf(fs, sizeof fs,
             FS300 "uniform sampler2D tex; layout(std140) uniform Bits { uvec4 bits; }; in vec4 c; out vec4 colour;\n"
                   "void main() { vec4 texel = texture(tex, uv); colour = %s + vec4(bits & 63u) / 255.0; }",
             mixes[below(COUNT(mixes))]);
    *program =
        new_program(ESSL300 "in vec4 pos, tint; uniform vec2 shift[2]; out vec2 uv; out vec4 c;\n"
                            "void main() {\n"
                            "    c = tint;\n"
                            "    uv = pos.zw + shift[0];\n"
                            "    gl_PointSize = 3.0;\n"
                            "    gl_Position = vec4(pos.xy + (shift[1] - 0.5) * float(gl_InstanceID), pos.z, 1.0);\n"
                            "}",
                    fs);
    glUniformBlockBinding(*program, glGetUniformBlockIndex(*program, "Bits"), 1);
    set_uniforms();
}

static void replace_program(void)
{
    GLuint *program = &programs[below(PROGRAMS)];
    glDeleteProgram(*program);
    create_program(program);
}

static void create_objects(void)
{
    glDisable(GL_DITHER);
    glGenBuffers(BUFFERS, buffers);
    for (int i = 0; i < BUFFERS; i++)
        fill_buffer(buffers[i]);
    bind_uniform_range();
    for (int i = 0; i < ARRAYS; i++)
        create_array(&arrays[i]);
    for (int i = 0; i < TEXTURES; i++) {
        glActiveTexture(GL_TEXTURE0 + i % UNITS);
        glGenTextures(1, &textures[i].name);
        specify_texture(i);
    }
    for (int i = 0; i < SAMPLERS; i++)
        create_sampler(&samplers[i]);
    for (int i = 0; i < TARGETS; i++)
        create_framebuffer(i);
    for (int i = 0; i < PROGRAMS; i++)
        create_program(&programs[i]);
}

#endif
