/* Bound by texture reads: film grain comes from a huge texture without mipmaps, and each read picks the place of the
 * next, so nearly all of them miss the cache. */
#include "fail.h"
#include "noise.h"
#include "plant.h"
#include "texture.h"

#include <stdlib.h>

enum { WANTED_SIDE = 8192, BAND_ROWS = 64 };

static const char fragment_source[] = GLSL_HEADER "uniform sampler2D image;\n"
                                                  "in vec2 uv;\n"
                                                  "out vec4 color;\n"
                                                  "void main() {\n"
                                                  "    vec4 grain = vec4(uv * 37.0, 0.0, 0.0);\n"
                                                  "    for (int i = 0; i < 12; i++)\n"
                                                  "        grain = texture(image, grain.xy + grain.zw / 255.0 + uv);\n"
                                                  "    color = vec4(grain.rrr * 0.06, 0.0);\n"
                                                  "}\n";

static GLuint program, grain;

static void init_grain(const struct target *picture)
{
    (void)picture;
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    if (side > WANTED_SIDE)
        side = WANTED_SIDE;

    /* One band, repeated: the cache does not care what the texels hold, and a capture of them stays small. */
    uint32_t *band = reallocate(NULL, sizeof *band * side * BAND_ROWS);
    for (int i = 0; i < side * BAND_ROWS; i++)
        band[i] = noise_bits(i);
    grain = texture_create("film grain", GL_RGBA8, 1, side, side);
    for (int row = 0; row + BAND_ROWS <= side; row += BAND_ROWS)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, row, side, BAND_ROWS, GL_RGBA, GL_UNSIGNED_BYTE, band);
    free(band);
    program = program_create("film grain", cover_vertex_source, fragment_source);
}

static void draw_grain(const struct view *view, const struct target *picture)
{
    (void)view;
    (void)picture;
    glUseProgram(program);
    glBindTexture(GL_TEXTURE_2D, grain);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    draw_cover();
    glDisable(GL_BLEND);
}

const struct plant plant_texture = {"texture", "film grain", "film grain, read at random from a huge texture",
                                    init_grain, draw_grain};
