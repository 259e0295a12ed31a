/* Long runs of draws, on the surface and in a framebuffer, between which all kinds of state change that can be taken
 * back. Each draw depends on what those before left in colour, depth and stencil. */
#define SCENE_ES 30
#include "../scenes/scene.h"

enum { DRAWS = 300, CHOICES = 3, BLOCK = 256 };

static GLuint programs[2], textures[CHOICES], sampler, meshes[CHOICES], blocks, offscreen;
static uint32_t seed;

static unsigned pick(unsigned count)
{
    uint32_t bits;
    noise(&bits, sizeof bits, seed++);
    return bits % count;
}

static void setup(void)
{
    GLfloat values[BLOCK];
    noise_floats(values, BLOCK, 1);
    blocks = new_buffer(GL_UNIFORM_BUFFER, sizeof values, values);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, blocks);
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glGenVertexArrays(CHOICES, meshes);
    for (int i = 0; i < CHOICES; i++) {
        textures[i] = new_texture(GL_TEXTURE_2D);
        noise_image(i);
        glBindVertexArray(meshes[i]);
        const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1 - 0.4f * (float)i, 1};
        new_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(0);
    }
    for (int i = 0; i < 2; i++)
        programs[i] =
            new_program(ESSL300 "in vec2 pos; out vec2 uv; uniform float z;\n"
                                "void main() { uv = pos * 0.5 + 0.5; gl_Position = vec4(pos, z + pos.x * 0.01, 1.0); }",
                        FS300 "uniform sampler2D tex; uniform vec4 paints[3]; uniform Block { vec4 shade; };\n"
                              "layout(location = 0) out vec4 first; layout(location = 1) out uvec4 second;\n"
                              "void main() { first = texture(tex, uv) * shade + paints[int(uv.x * 2.9)] * 0.5;\n"
                              "              second = uvec4(first * 99.0); }");
    offscreen = new_framebuffer();
    const GLenum formats[] = {GL_RGB10_A2, GL_RGBA8UI, GL_DEPTH24_STENCIL8};
    for (int i = 0; i < COUNT(formats); i++) {
        GLuint texture = new_texture(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, formats[i], SIZE, SIZE);
        glFramebufferTexture2D(GL_FRAMEBUFFER, i < 2 ? GL_COLOR_ATTACHMENT0 + i : GL_DEPTH_STENCIL_ATTACHMENT,
                               GL_TEXTURE_2D, texture, 0);
    }
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glBindTexture(GL_TEXTURE_2D, textures[0]);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, textures[1]);
    glEnable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_GREATER, 9, 0xff);
}

/* All at once, since the driver compiles anew for each combination. */
static void choose_style(bool is_other)
{
    (is_other ? glEnable : glDisable)(GL_SCISSOR_TEST);
    glBlendFunc(is_other ? GL_SRC_ALPHA : GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA);
    glStencilOp(GL_DECR, GL_KEEP, is_other ? GL_INCR : GL_KEEP);
    glColorMask(is_other, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(is_other);
    glDepthFunc(is_other ? GL_NOTEQUAL : GL_GEQUAL);
}

static void change_something(void)
{
    GLuint program = integer(GL_CURRENT_PROGRAM);
    GLfloat paints[3 * 4];
    noise_floats(paints, COUNT(paints), seed);
    switch (pick(9)) {
    case 0:
        return glUseProgram(programs[pick(2)]);
    case 1:
        return glUniform4fv(uniform(program, "paints"), 1 + (int)pick(3), paints);
    case 2:
        glUniform1i(uniform(program, "tex"), (int)pick(2));
        return glUniform1f(uniform(program, "z"), paints[0] - 0.5f);
    case 3:
        glActiveTexture(GL_TEXTURE0 + pick(2));
        return glBindTexture(GL_TEXTURE_2D, textures[pick(CHOICES)]);
    case 4:
        return glBindSampler(1, pick(2) ? sampler : 0);
    case 5:
        return glBindVertexArray(meshes[pick(CHOICES)]);
    case 6:
        return glBindBufferRange(GL_UNIFORM_BUFFER, 0, blocks, (GLintptr)pick(4) * BLOCK, 16);
    case 7:
        return choose_style(pick(2));
    default:
        return glScissor((int)pick(8), (int)pick(8), SIZE - 8, SIZE - 8);
    }
}

static void frame(int n)
{
    for (int pass = 0; pass < 2; pass++) {
        glBindFramebuffer(GL_FRAMEBUFFER, pass ? offscreen : 0);
        glClear(n ? GL_STENCIL_BUFFER_BIT : GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        for (int i = 0; i < DRAWS; i++) {
            change_something();
            draw_rect((int)pick(SIZE - 16), (int)pick(SIZE - 16), 16, 16);
        }
        choose_style(true);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
