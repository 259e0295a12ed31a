/* Multisample textures and an array, in normalized, float and integer formats, that gain a draw in each frame and show
 * every sample. */
#define SCENE_ES 32
#include "scene_show.h"

enum { SIDE = 8, SAMPLES = 4 };
static struct {
    GLenum format;
    int layers;
    ShowKind kind;
    GLuint texture;
} targets[] = {{GL_RGBA8, 0, SHOW_COLOUR, 0},
               {GL_RGBA16F, 0, SHOW_FLOAT_BITS, 0},
               {GL_RGBA8UI, 0, SHOW_UINT, 0},
               {GL_RGBA8, 2, SHOW_COLOUR, 0}};
static GLuint framebuffer, float_writer, uint_writer;

static GLuint new_multisampled(const char *suffix, GLenum format, int layers)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(layers ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE, texture);
    if (layers)
        AS(suffix, glTexStorage3DMultisample)
    (GL_TEXTURE_2D_MULTISAMPLE_ARRAY, SAMPLES, format, SIDE, SIDE, layers, GL_TRUE);
    else glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, SAMPLES, format, SIDE, SIDE, GL_TRUE);
    return texture;
}

/* Gives each sample of the rows from `first_row` up its own value. */
static void write_samples(GLuint texture, int layers, GLuint writer, int first_row)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glUseProgram(writer);
    for (int layer = 0; layer == 0 || layer < layers; layer++) {
        if (layers)
            glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, layer);
        else
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE, texture, 0);
        complete();
        glUniform1i(uniform(writer, "seed"), 2 * first_row + layer);
        draw_rect(0, first_row, SIDE, SIDE);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void show_samples(GLuint texture, int layers, ShowKind kind, int tile)
{
    show_tile(layers ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE, texture, kind,
              layers ? SAMPLES * layers : SAMPLES, tile);
}

#define SAMPLE_VALUE                                                                                                  \
    "uniform int seed; vec4 value() { return fract(uv.xyxy + float(gl_SampleID + 5 * seed) * vec4(0.21, 0.37, 0.13, " \
    "0.43)); }\n"

static void setup(void)
{
    need_extension("GL_OES_texture_storage_multisample_2d_array");
    NEED(integer(GL_MAX_INTEGER_SAMPLES) >= SAMPLES, "multisample integer textures");
    new_quad();
    float_writer = new_program(QUAD_VS320, FS320 SAMPLE_VALUE "out vec4 texel; void main() { texel = value(); }");
    uint_writer =
        new_program(QUAD_VS320, FS320 SAMPLE_VALUE "out uvec4 texel; void main() { texel = uvec4(value() * 255.0); }");
    glGenFramebuffers(1, &framebuffer);
    for (int i = 0; i < COUNT(targets); i++)
        targets[i].texture = new_multisampled("", targets[i].format, targets[i].layers);
}

static void frame(int n)
{
    clear();
    for (int i = 0; i < COUNT(targets); i++) {
        write_samples(targets[i].texture, targets[i].layers, targets[i].kind == SHOW_UINT ? uint_writer : float_writer,
                      n);
        show_samples(targets[i].texture, targets[i].layers, targets[i].kind, i);
    }
    for (int layers = 0; layers < 3; layers++) {
        GLuint brief = new_multisampled(layers == 2 ? "OES" : "", GL_RGBA8, layers);
        write_samples(brief, layers, float_writer, 0);
        show_samples(brief, layers, SHOW_COLOUR, 4 + n + layers);
        glDeleteTextures(1, &brief);
    }
}
