/* Float, half-float, red-green, BGRA and 10-bit textures, as OpenGL ES 2.0 extensions define them. */
#define SCENE_ES 20
#include "scene_texels.h"

static const struct {
    GLenum format, type;
    const char *extension;
} formats[] = {
    {GL_RGBA, GL_FLOAT, "GL_OES_texture_float"},
    {GL_RGB, GL_FLOAT, "GL_OES_texture_float"},
    {GL_LUMINANCE, GL_FLOAT, "GL_OES_texture_float"},
    {GL_RGBA, GL_HALF_FLOAT_OES, "GL_OES_texture_half_float"},
    {GL_LUMINANCE_ALPHA, GL_HALF_FLOAT_OES, "GL_OES_texture_half_float"},
    {GL_RED_EXT, GL_UNSIGNED_BYTE, "GL_EXT_texture_rg"},
    {GL_RG_EXT, GL_UNSIGNED_BYTE, "GL_EXT_texture_rg"},
    {GL_BGRA_EXT, GL_UNSIGNED_BYTE, "GL_EXT_texture_format_BGRA8888"},
    {GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV_EXT, "GL_EXT_texture_type_2_10_10_10_REV"},
};
static GLuint textures[COUNT(formats)];

static void setup(void)
{
    /* The right half magnifies the low bits, which a read-back as bytes would lose. */
    new_program(QUAD_VS100,
                FS100 "uniform highp sampler2D tex;\n"
                      "void main() { vec4 v = texture2D(tex, uv); gl_FragColor = uv.x < 0.5 ? v : fract(v * 15.5); }");
    new_quad();
    for (int i = 0; i < COUNT(formats); i++) {
        need_extension(formats[i].extension);
        textures[i] = new_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, formats[i].format, 8, 8, 0, formats[i].format, formats[i].type,
                     noise_texels(formats[i].format, formats[i].type, 64, i));
    }
}

static void frame(int n)
{
    clear();
    for (int i = 0; i < COUNT(formats); i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        draw_tile(i + n, 4);
    }
}
