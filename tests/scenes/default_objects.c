/* Texture zero of each target given contents and parameters, on high texture units too, and names that were generated
 * but never bound. */
#define SCENE_ES 30
#include "scene_show.h"

static GLuint unbound_texture, unbound_buffer, far_program;

static void setup(void)
{
    new_quad();
    nearest(GL_TEXTURE_2D);
    noise_image(1);
    nearest(GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 4, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise_rgba(64, 2));
    nearest(GL_TEXTURE_CUBE_MAP);
    for (int face = 0; face < 6; face++)
        noise_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGB, 4, 3 + face);
    glGenTextures(1, &unbound_texture);
    glGenBuffers(1, &unbound_buffer);

    GLint last_unit = integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1;
    far_program = new_program(QUAD_VS100, TEXTURE_FS100);
    glUniform1i(uniform(far_program, "tex"), last_unit);
    glActiveTexture(GL_TEXTURE0 + last_unit);
    new_texture(GL_TEXTURE_2D);
    noise_image(9);
}

static void frame(int n)
{
    clear();
    paint_row(n, 10 + n);
    glUseProgram(far_program);
    draw_tile(3, 2);

    GLint last_unit = integer(GL_ACTIVE_TEXTURE);
    glActiveTexture(GL_TEXTURE0);
    paint_row(n, 20 + n);
    show_tile(GL_TEXTURE_2D, 0, SHOW_COLOUR, 1, 0);
    show_tile(GL_TEXTURE_3D, 0, SHOW_COLOUR, 4, 1);
    show_tile(GL_TEXTURE_CUBE_MAP, 0, SHOW_COLOUR, 6, 2);
    EXPECT(glIsTexture(unbound_texture) == (n > 3) && !glIsBuffer(unbound_buffer));
    if (n >= 3) {
        /* It has no image, so it samples as black. */
        show_tile(GL_TEXTURE_2D, unbound_texture, SHOW_COLOUR, 1, 4);
        glBindTexture(GL_TEXTURE_2D, 0);
    }
    glActiveTexture(last_unit);
}
