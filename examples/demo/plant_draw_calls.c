/* Bound by draw calls: each petal is one tiny triangle with a draw of its own, and they are not sorted by material. */
#include "noise.h"
#include "plant.h"

#include <math.h>

enum { PETAL_COUNT = 20000, MATERIAL_COUNT = 2 };

static const char vertex_source[] =
    GLSL_VIEW "uniform vec3 centre;\n"
              "void main() {\n"
              "    vec3 corner = right * float(gl_VertexID & 1) + up * float(gl_VertexID >> 1);\n"
              "    gl_Position = world_to_clip * vec4(centre + corner * 0.07, 1.0);\n"
              "}\n";

static const char *const fragment_sources[MATERIAL_COUNT] = {
    GLSL_HEADER "out vec4 color;\nvoid main() { color = vec4(0.7, 0.35, 0.45, 1.0); }\n",
    GLSL_HEADER "out vec4 color;\nvoid main() { color = vec4(0.75, 0.65, 0.6, 1.0); }\n",
};

static struct {
    GLuint program;
    GLint centre;
} materials[MATERIAL_COUNT];

static struct vec3 starts[PETAL_COUNT];

static void init_petals(const struct target *picture)
{
    (void)picture;
    for (int i = 0; i < MATERIAL_COUNT; i++) {
        materials[i].program = program_create("petal", vertex_source, fragment_sources[i]);
        materials[i].centre = glGetUniformLocation(materials[i].program, "centre");
    }
    for (int i = 0; i < PETAL_COUNT; i++)
        starts[i] =
            vec3_on_circle(TAU * noise_fraction(3 * i), 5 + 20 * noise_fraction(3 * i + 1), noise_fraction(3 * i + 2));
}

static void draw_petals(const struct view *view, const struct target *picture)
{
    (void)picture;
    glBindVertexArray(0);
    for (int i = 0; i < PETAL_COUNT; i++) {
        float fallen = starts[i].y + view->seconds * 0.05f;
        glUseProgram(materials[i % MATERIAL_COUNT].program);
        glUniform3f(materials[i % MATERIAL_COUNT].centre, starts[i].x, 9 * (ceilf(fallen) - fallen), starts[i].z);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

const struct plant plant_draw_calls = {"draw-calls", "petals", "thousands of petals, drawn one at a time", init_petals,
                                       draw_petals};
