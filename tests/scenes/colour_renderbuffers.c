/* Float, integer, sRGB and packed renderbuffers that gain a scissored clear in each frame, and are blitted into
 * textures to be shown. */
#define SCENE_ES 32
#include "scene_show.h"

static const struct {
    GLenum format;
    ShowKind kind;
} formats[] = {
    {GL_R8, SHOW_COLOUR},
    {GL_RGB8, SHOW_COLOUR},
    {GL_SRGB8_ALPHA8, SHOW_COLOUR},
    {GL_RGB10_A2, SHOW_FLOAT_BITS},
    {GL_R11F_G11F_B10F, SHOW_FLOAT_BITS},
    {GL_RG16F, SHOW_FLOAT_BITS},
    {GL_RGBA32F, SHOW_FLOAT_BITS},
    {GL_RGBA8I, SHOW_INT},
    {GL_R32I, SHOW_INT},
    {GL_RG16UI, SHOW_UINT},
    {GL_RGBA32UI, SHOW_UINT},
};
static GLuint sources[COUNT(formats)], copies[COUNT(formats)], textures[COUNT(formats)];

static void clear_to_noise(ShowKind kind, uint32_t seed)
{
    GLfloat f[4];
    noise_floats(f, 4, seed);
    const GLint signed_values[] = {-20 - (GLint)(f[0] * 99), (GLint)(f[1] * 99), (GLint)(f[2] * 99), -7};
    const GLuint unsigned_values[] = {(GLuint)(f[0] * 65000), (GLuint)(f[1] * 65000), 0xfedcba98u, seed};
    if (kind == SHOW_INT)
        glClearBufferiv(GL_COLOR, 0, signed_values);
    else if (kind == SHOW_UINT)
        glClearBufferuiv(GL_COLOR, 0, unsigned_values);
    else
        glClearBufferfv(GL_COLOR, 0, f);
}

static void setup(void)
{
    new_quad();
    for (int i = 0; i < COUNT(formats); i++) {
        sources[i] = new_framebuffer();
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, formats[i].format, 0);
        complete();
        clear_to_noise(formats[i].kind, 100 + i);
        copies[i] = new_framebuffer();
        textures[i] = new_texture(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, formats[i].format, 16, 16);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[i], 0);
    }
}

static void frame(int n)
{
    glScissor(2 * n, n, 5, 9);
    for (int i = 0; i < COUNT(formats); i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, sources[i]);
        glEnable(GL_SCISSOR_TEST);
        clear_to_noise(formats[i].kind, 16 * n + i);
        glDisable(GL_SCISSOR_TEST);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, copies[i]);
        glBlitFramebuffer(0, 0, 16, 16, 0, 0, 16, 16, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    clear();
    for (int i = 0; i < COUNT(formats); i++)
        show_tile(GL_TEXTURE_2D, textures[i], formats[i].kind, 1, i);
}
