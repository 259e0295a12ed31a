/* Float, integer, sRGB, cube, array, 3D and mip-level render targets drawn in frame 1 and only sampled afterwards, one
 * tile each. */
#define SCENE_ES 32
#include "scene.h"

/* "write" turns v (0 to 1) into a texel; "read" fetches from layer k and turns it back. */
static const struct {
    GLenum target, format;
    int layers, level;
    const char *type, *write, *sampler, *read;
} kinds[9] = {
    {GL_TEXTURE_2D, GL_RGBA16F, 1, 0, "vec4", "v * 40.0 - 20.0", "sampler2D", "(texture(tex, p) + 20.0) / 40.0"},
    {GL_TEXTURE_2D, GL_RGBA32F, 1, 0, "vec4", "v + 4096.0", "sampler2D", "texture(tex, p) - 4096.0"},
    {GL_TEXTURE_2D, GL_SRGB8_ALPHA8, 1, 0, "vec4", "v", "sampler2D", "texture(tex, p)"},
    {GL_TEXTURE_2D, GL_RGBA32UI, 1, 0, "uvec4", "uvec4(v * 255.0) + 0xf0000000u", "usampler2D",
     "vec4(texture(tex, p) - 0xf0000000u) / 255.0"},
    {GL_TEXTURE_2D, GL_RG16I, 1, 0, "ivec4", "ivec4(v * 255.0) - 30000", "isampler2D",
     "vec4(vec2(texture(tex, p).xy + 30000) / 255.0, 0.5, 1.0)"},
    {GL_TEXTURE_2D, GL_R11F_G11F_B10F, 1, 1, "vec4", "v * 100.0", "sampler2D", "textureLod(tex, p, 1.0) / 100.0"},
    {GL_TEXTURE_CUBE_MAP, GL_RGBA8, 6, 0, "vec4", "v", "samplerCube",
     "texture(tex, (k < 2.0 ? d.xyz : k < 4.0 ? d.yxz : d.yzx) * (1.0 - 2.0 * mod(k, 2.0)))"},
    {GL_TEXTURE_2D_ARRAY, GL_RGB10_A2, 3, 0, "vec4", "v", "sampler2DArray", "texture(tex, vec3(p, k))"},
    {GL_TEXTURE_3D, GL_RGBA8, 4, 0, "vec4", "v", "sampler3D", "texture(tex, vec3(p, (k + 0.5) / 4.0))"},
};
static GLuint textures[9], writers[9], readers[9], framebuffer;

static void paint_all(float seed)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < 9; i++) {
        glUseProgram(writers[i]);
        for (int k = 0; k < kinds[i].layers; k++) {
            if (kinds[i].target == GL_TEXTURE_2D || kinds[i].target == GL_TEXTURE_CUBE_MAP)
                glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                       kinds[i].layers == 6 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + k : GL_TEXTURE_2D,
                                       textures[i], kinds[i].level);
            else
                glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, textures[i], 0, k);
            complete();
            glUniform1f(uniform(writers[i], "seed"), seed + (float)(i + 2 * k));
            draw_rect(0, 0, 16 >> kinds[i].level, 16 >> kinds[i].level);
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void setup(void)
{
    char source[1024];
    new_quad();
    for (int i = 0; i < 9; i++) {
        snprintf(
            source, sizeof source,
            FS300
            "uniform float seed; out %s texel;\n"
            "void main() { vec4 v = fract(vec4(uv, 0.0, 0.0) + seed * vec4(0.13, 0.29, 0.41, 0.17)); texel = %s; }",
            kinds[i].type, kinds[i].write);
        writers[i] = new_program(QUAD_VS300, source);
        snprintf(source, sizeof source,
                 FS300 "uniform highp %s tex; uniform float gain; out vec4 colour;\n"
                       "void main() {\n"
                       "    float across = uv.x * %d.0, k = floor(across);\n"
                       "    vec2 p = vec2(across - k, uv.y);\n"
                       "    vec3 d = vec3(1.0, p * 1.8 - 0.9);\n"
                       "    colour = vec4((%s).rgb * gain, 1.0);\n"
                       "}",
                 kinds[i].sampler, kinds[i].layers, kinds[i].read);
        readers[i] = new_program(QUAD_VS300, source);

        textures[i] = new_texture(kinds[i].target);
        glTexParameteri(kinds[i].target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        if (kinds[i].target == GL_TEXTURE_2D || kinds[i].target == GL_TEXTURE_CUBE_MAP)
            glTexStorage2D(kinds[i].target, kinds[i].level + 1, kinds[i].format, 16, 16);
        else
            glTexStorage3D(kinds[i].target, 1, kinds[i].format, 16, 16, kinds[i].layers);
    }
    framebuffer = new_framebuffer();
    paint_all(0.0f);
}

static void frame(int n)
{
    if (n == 1)
        paint_all(11.0f);
    clear();
    for (int i = 0; i < 9; i++) {
        glUseProgram(readers[i]);
        glUniform1f(uniform(readers[i], "gain"), 0.625f + 0.0625f * (float)n);
        glBindTexture(kinds[i].target, textures[i]);
        if (i < 6)
            draw_tile(i, 4);
        else
            draw_rect(i == 7 ? 32 : 0, i == 7 ? 16 : i == 6 ? 32 : 48, i == 7 ? 32 : 64, 16);
    }
}
