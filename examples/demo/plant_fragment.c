/* Bound by fragment arithmetic: an aurora is ray-marched for every pixel, at full resolution. It reads no texture. */
#include "plant.h"

static const char fragment_source[] =
    GLSL_VIEW "in vec2 uv;\n"
              "out vec4 color;\n"
              "void main() {\n"
              "    const float steps = 512.0;\n"
              "    vec3 ray = ray_through(uv), light = vec3(0.0);\n"
              "    for (float i = 0.0; i < steps; i++) {\n"
              "        float height = i / steps;\n"
              "        vec2 at = ray.xz * (1.0 + height) / (abs(ray.y) + 0.15);\n"
              "        float fold = at.y + sin(at.x * 1.3 + seconds * 0.4) + 0.3 * sin(at.x * 4.1 - seconds) + 3.2;\n"
              "        vec3 hue = mix(vec3(0.1, 1.0, 0.5), vec3(0.5, 0.1, 1.0), height);\n"
              "        light += hue * exp(-fold * fold * 12.0 - height * 2.0);\n"
              "    }\n"
              "    color = vec4(light * (2.5 / steps) * smoothstep(0.05, 0.2, ray.y), 0.0);\n"
              "}\n";

static GLuint program;

static void init_aurora(const struct target *picture)
{
    (void)picture;
    program = program_create("aurora", cover_vertex_source, fragment_source);
}

static void draw_aurora(const struct view *view, const struct target *picture)
{
    (void)view;
    (void)picture;
    glUseProgram(program);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE_MINUS_DST_COLOR, GL_ONE);
    draw_cover();
    glDisable(GL_BLEND);
}

const struct plant plant_fragment = {"fragment", "aurora", "an aurora, ray-marched for every pixel", init_aurora,
                                     draw_aurora};
