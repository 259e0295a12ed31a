/* Bound by uploads: a small banner shows one still picture, yet a whole atlas of large pages is sent again each frame,
 * as floats that the driver has to convert. */
#include "fail.h"
#include "plant.h"
#include "texture.h"

#include <math.h>

enum { PAGE_SIDE = 1024, PAGES_ACROSS = 4, PAGES_DOWN = 3 };

static const char vertex_source[] =
    GLSL_VIEW "out vec2 uv;\n"
              "void main() {\n"
              "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
              "    gl_Position = world_to_clip * vec4(vec3(5.0, 1.2, -1.0) + vec3(uv * 1.8, uv.x), 1.0);\n"
              "}\n";

static const char fragment_source[] =
    GLSL_VIEW "uniform sampler2D image;\n"
              "in vec2 uv;\n"
              "out vec4 color;\n"
              "void main() {\n"
              "    color = vec4(encode(texture(image, uv + seconds * 0.1).rgb), 1.0);\n"
              "}\n";

static GLuint program, atlas;
static struct vec3 *page;

static void init_banner(const struct target *picture)
{
    (void)picture;
    page = reallocate(NULL, sizeof *page * PAGE_SIDE * PAGE_SIDE);
    for (int y = 0; y < PAGE_SIDE; y++) {
        for (int x = 0; x < PAGE_SIDE; x++) {
            float ring = 0.5f + 0.5f * sinf(hypotf(x - PAGE_SIDE / 2.0f, y - PAGE_SIDE / 2.0f) / 40);
            page[y * PAGE_SIDE + x] = vec3_mix(vec3(0.02f, 0.03f, 0.2f), vec3(0.1f, 1.2f, 1.4f), ring * ring);
        }
    }
    atlas = texture_create("banner atlas", GL_RGB16F, 1, PAGE_SIDE * PAGES_ACROSS, PAGE_SIDE * PAGES_DOWN);
    program = program_create("banner", vertex_source, fragment_source);
}

static void draw_banner(const struct view *view, const struct target *picture)
{
    (void)view;
    (void)picture;
    glBindTexture(GL_TEXTURE_2D, atlas);
    for (int row = 0; row < PAGES_DOWN; row++)
        for (int column = 0; column < PAGES_ACROSS; column++)
            glTexSubImage2D(GL_TEXTURE_2D, 0, column * PAGE_SIDE, row * PAGE_SIDE, PAGE_SIDE, PAGE_SIDE, GL_RGB,
                            GL_FLOAT, page);
    glUseProgram(program);
    glBindVertexArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

const struct plant plant_upload = {"upload", "banner", "a still banner whose large texture is sent again each frame",
                                   init_banner, draw_banner};
