/* An OES 3D texture whose slices are uploaded, copied and rendered to in each frame, and one replaced as a whole. */
#define SCENE_ES 20
#include "scene_texels.h"

static GLuint kept, replaced, framebuffer, painter, show;

static void fill_volume(uint32_t seed)
{
    EXT(glTexImage3DOES)
    (GL_TEXTURE_3D_OES, 0, GL_RGBA, 8, 8, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(8 * 8 * 4, seed));
}

static void setup(void)
{
    need_extension("GL_OES_texture_3D");
    painter = new_painter();
    show = new_program(QUAD_VS100, "#extension GL_OES_texture_3D : require\n" FS100 "uniform lowp sampler3D tex;\n"
                                   "void main() { gl_FragColor = texture3D(tex, vec3(fract(uv.x * 4.0), uv.yx)); }");
    new_quad();
    replaced = new_texture(GL_TEXTURE_3D_OES);
    kept = new_texture(GL_TEXTURE_3D_OES);
    fill_volume(1);
    framebuffer = new_framebuffer();
}

static void frame(int n)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    EXT(glFramebufferTexture3DOES)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_3D_OES, kept, 0, n % 4);
    complete();
    use_painter(painter, n, 0);
    draw_rect(n, 0, 2, 8);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(show);
    glBindTexture(GL_TEXTURE_3D_OES, replaced);
    fill_volume(10 + n);
    draw_rect(0, 0, SIZE, 32);
    glBindTexture(GL_TEXTURE_3D_OES, kept);
    EXT(glTexSubImage3DOES)(GL_TEXTURE_3D_OES, 0, 2, n, 1, 3, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(6, 20 + n));
    EXT(glCopyTexSubImage3DOES)(GL_TEXTURE_3D_OES, 0, 5, n, 3, 9, 9, 3, 2);
    draw_rect(0, 32, SIZE, 32);
}
