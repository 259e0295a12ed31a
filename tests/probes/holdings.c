/* Textures, renderbuffers and buffers whose every value is known, each with a label. Byte I of a pattern is
 * I * 7 + SEED. Draw 0 renders to "half", "depth" and so on; draw 1 samples "layers"; draw 2 goes to "samples". */
#define SCENE_ES 32
#include "../scenes/scene.h"

#include <math.h>

typedef struct {
    GLfloat pos[2];
    GLubyte tint[4];
} Corner;

static GLuint textures[8], texture_count, writer, reader, target, multisampled, words;
static GLenum targets[8];

static const void *pattern(int seed)
{
    static GLubyte bytes[1024];
    for (int i = 0; i < COUNT(bytes); i++)
        bytes[i] = (GLubyte)(i * 7 + seed);
    return bytes;
}

static GLuint labelled(GLenum kind, GLuint name, const char *label)
{
    glObjectLabel(kind, name, -1, label);
    return name;
}

static void add_texture(GLenum kind, const char *label)
{
    targets[texture_count] = kind;
    textures[texture_count++] = labelled(GL_TEXTURE, new_texture(kind), label);
}

static void make_textures(void)
{
    const GLfloat odd[] = {0.1f, -2, 1e-30f, 1, NAN, 0, 0, 1, INFINITY, 4, 0, 1, 0, -INFINITY, 0, 0.5f};
    add_texture(GL_TEXTURE_2D_ARRAY, "layers");
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RGBA8, 4, 2, 3);
    for (int level = 0; level < 2; level++)
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, 0, 4 >> level, 2 >> level, 3, GL_RGBA, GL_UNSIGNED_BYTE,
                        pattern(level));
    add_texture(GL_TEXTURE_CUBE_MAP, "sky");
    for (int face = 0; face < 6; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGB8, 4, 4, 0, GL_RGB, GL_UNSIGNED_BYTE,
                     pattern(face));
    add_texture(GL_TEXTURE_2D, "odd");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 2, 2, 0, GL_RGBA, GL_FLOAT, odd);
    add_texture(GL_TEXTURE_2D, "integers");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32I, 2, 2, 0, GL_RG_INTEGER, GL_INT, pattern(3));
    add_texture(GL_TEXTURE_2D, "blocks");
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB8_ETC2, 8, 4, 0, 16, pattern(4));
    add_texture(GL_TEXTURE_2D, "mask");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA, 4, 1, 0, GL_ALPHA, GL_UNSIGNED_BYTE, pattern(5));
    add_texture(GL_TEXTURE_CUBE_MAP_ARRAY, "skies");
    glTexImage3D(GL_TEXTURE_CUBE_MAP_ARRAY, 0, GL_RGBA8, 2, 2, 12, 0, GL_RGBA, GL_UNSIGNED_BYTE, pattern(6));

    words = labelled(GL_BUFFER, new_buffer(GL_TEXTURE_BUFFER, 32, pattern(7)), "words");
    glGenTextures(1, &textures[texture_count]);
    glBindTexture(targets[texture_count] = GL_TEXTURE_BUFFER, textures[texture_count]);
    labelled(GL_TEXTURE, textures[texture_count++], "window");
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, words);
}

static void setup(void)
{
    static const Corner corners[] = {
        {{-1, -1}, {255, 0, 0, 255}}, {{1, -1}, {0, 51, 0, 255}}, {{-1, 1}, {0, 0, 0, 0}}, {{1, 1}, {0, 0, 0, 0}}};
    static const GLushort indices[] = {0, 1, 2, 2, 1, 3};
    make_textures();
    labelled(GL_BUFFER, new_buffer(GL_ARRAY_BUFFER, sizeof corners, corners), "corners, \"all\"");
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(Corner), NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Corner), OFFSET(offsetof(Corner, tint)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    labelled(GL_BUFFER, new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices), "indices");
    writer = new_program(QUAD_VS100, FS100 "uniform vec4 paint; void main() { gl_FragColor = paint; }");
    reader = new_program(ESSL300 "in vec2 pos; in vec4 tint; out vec4 c;\n"
                                 "void main() { c = tint; gl_Position = vec4(pos, 0, 1); }",
                         ESSL300 "uniform highp sampler2DArray tex; in vec4 c; out vec4 color;\n"
                                 "void main() { color = texture(tex, c.xyz); }");
    multisampled = new_framebuffer();
    labelled(GL_RENDERBUFFER, attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4), "samples");
    target = new_framebuffer();
    labelled(GL_RENDERBUFFER, attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA16F, 0), "half");
    labelled(GL_RENDERBUFFER, attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0), "depth");
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 9, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
}

static void draw_indexed(int height)
{
    glViewport(0, 0, SIZE, height);
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL);
}

static void frame(int n)
{
    for (GLuint i = 0; i < texture_count; i++)
        glBindTexture(targets[i], textures[i]);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glUseProgram(writer);
    glUniform4f(uniform(writer, "paint"), 8, -0.25f, (float)n, 1);
    draw_indexed(SIZE / 2);
    glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &(GLenum){GL_DEPTH_STENCIL_ATTACHMENT});

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(reader);
    draw_indexed(SIZE);

    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(writer);
    glEnable(GL_SAMPLE_MASK);
    glSampleMaski(0, 1 << 2);
    draw_indexed(SIZE);
    glDisable(GL_SAMPLE_MASK);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);

    *(GLuint *)map_range(GL_TEXTURE_BUFFER, 0, 4, GL_MAP_WRITE_BIT) = 4000000000u + n;
    glUnmapBuffer(GL_TEXTURE_BUFFER);
    for (int size = 8; size <= 16; size += 8) {
        GLuint brief = 1000;
        glBindBuffer(GL_COPY_READ_BUFFER, brief);
        glBufferData(GL_COPY_READ_BUFFER, size, pattern(size), GL_STREAM_COPY);
        glDeleteBuffers(1, &brief);
    }
}
