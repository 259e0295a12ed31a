/* Each sampling parameter set once, on a texture and on a sampler object, and swizzles, which only textures have. */
#define SCENE_ES 32
#include "scene_texels.h"

static const struct {
    GLenum name;
    GLfloat value;
    const char *extension;
} settings[] = {
    {GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT, NULL},
    {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER, NULL},
    {GL_TEXTURE_MAG_FILTER, GL_NEAREST, NULL},
    {GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST, NULL},
    {GL_TEXTURE_MIN_LOD, 1.25f, NULL},
    {GL_TEXTURE_MAX_LOD, 0.25f, NULL},
    {GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT, "GL_EXT_texture_sRGB_decode"},
    {GL_TEXTURE_MAX_ANISOTROPY_EXT, 4.0f, "GL_EXT_texture_filter_anisotropic"},
    {GL_TEXTURE_REDUCTION_MODE_EXT, GL_MAX, "GL_EXT_texture_filter_minmax"},
};
static GLuint textures[COUNT(settings)], samplers[COUNT(settings)], plain, swizzled;

static GLuint new_srgb_chain(void)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    for (int level = 0; level < 4; level++)
        glTexImage2D(GL_TEXTURE_2D, level, GL_SRGB8_ALPHA8, 8 >> level, 8 >> level, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     noise_rgba(64 >> 2 * level, level));
    return texture;
}

static void setup(void)
{
    static const GLfloat border[] = {1.0f, 0.25f, 0.75f, 0.5f};
    static const GLenum swizzle[] = {GL_ALPHA, GL_ONE, GL_RED, GL_BLUE};

    /* The texture is magnified at the bottom of a tile and minified at the top. */
    new_program(QUAD_VS300,
                FS300 "uniform sampler2D tex; out vec4 colour;\n"
                      "void main() { colour = texture(tex, (uv - 0.3) * vec2(1.0 + 4.0 * uv.y * uv.y, 1.0)); }");
    new_quad();
    glGenSamplers(COUNT(samplers), samplers);
    for (int i = 0; i < COUNT(settings); i++) {
        textures[i] = new_srgb_chain();
        if (settings[i].extension && !has_extension(settings[i].extension))
            continue;
        glTexParameterf(GL_TEXTURE_2D, settings[i].name, settings[i].value);
        glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, border);
        glSamplerParameterf(samplers[i], settings[i].name, settings[i].value);
        glSamplerParameterfv(samplers[i], GL_TEXTURE_BORDER_COLOR, border);
    }
    plain = new_srgb_chain();
    swizzled = new_srgb_chain();
    for (int i = 0; i < 4; i++)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R + i, swizzle[i]);
}

static void frame(int n)
{
    clear();
    glBindTexture(GL_TEXTURE_2D, plain);
    for (int i = 0; i < COUNT(settings); i++) {
        glBindSampler(0, samplers[i]);
        draw_tile((n + i) % 25, 5);
    }
    glBindSampler(0, 0);
    for (int i = 0; i <= COUNT(settings); i++) {
        glBindTexture(GL_TEXTURE_2D, i < COUNT(settings) ? textures[i] : swizzled);
        draw_tile((n + COUNT(settings) + i) % 25, 5);
    }
}
