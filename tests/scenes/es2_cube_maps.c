/* Cube maps that were uploaded, in luminance, mipmapped, or rendered to one face in each frame. */
#define SCENE_ES 20
#include "scene_texels.h"

enum { UPLOADED, LUMINANCE, MIPMAPPED, RENDERED, KINDS };
static GLuint textures[KINDS], framebuffer, painter, unfold;

static void setup(void)
{
    painter = new_painter();
    unfold =
        new_program(QUAD_VS100, FS100
                    "uniform samplerCube tex;\n"
                    "void main() {\n"
                    "    float k = floor(uv.x * 6.0);\n"
                    "    vec3 d = vec3(1.0 - 2.0 * mod(k, 2.0), fract(uv.x * 6.0) * 2.0 - 1.0, uv.y * 2.0 - 1.0);\n"
                    "    gl_FragColor = textureCube(tex, k < 2.0 ? d : k < 4.0 ? d.yxz : d.yzx);\n"
                    "}");
    new_quad();
    for (int kind = 0; kind < KINDS; kind++) {
        textures[kind] = new_texture(GL_TEXTURE_CUBE_MAP);
        for (int face = 0; face < 6; face++)
            noise_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, kind == LUMINANCE ? GL_LUMINANCE : GL_RGBA, 8,
                        6 * kind + face);
        if (kind == MIPMAPPED) {
            glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
            noise_level(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 1, GL_RGBA, 4, 50);
            glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        }
    }
    framebuffer = new_framebuffer();
}

static void frame(int n)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_POSITIVE_X + n, textures[RENDERED],
                           0);
    complete();
    use_painter(painter, n, 0);
    draw_rect(1, 2, 6, 4);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    clear();
    glUseProgram(unfold);
    for (int kind = 0; kind < KINDS; kind++) {
        glBindTexture(GL_TEXTURE_CUBE_MAP, textures[kind]);
        draw_rect(0, 16 * kind, 48, 8);
        draw_rect(0, 16 * kind + 10, 24, 4);
    }
}
