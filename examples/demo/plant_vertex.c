/* Bound by vertices: a small, distant blob keeps its close-up mesh, and its ripples are summed for every vertex. */
#include "models.h"
#include "plant.h"

enum { SEGMENTS = 224 };

static const char vertex_source[] = GLSL_VIEW GLSL_MESH_INPUTS
    "out vec3 facing;\n"
    "void main() {\n"
    "    float swell = 0.0;\n"
    "    vec3 slope = vec3(0.0);\n"
    "    for (float wave = 1.0; wave <= 160.0; wave++) {\n"
    "        vec3 heading = sin(wave * vec3(1.7, 2.9, 4.3)) * (3.0 + wave * 0.1);\n"
    "        float phase = dot(position, heading) + seconds * 2.0 + wave;\n"
    "        swell += sin(phase) * 0.1 / wave;\n"
    "        slope += heading * cos(phase) * 0.1 / wave;\n"
    "    }\n"
    "    facing = normal - slope + normal * dot(slope, normal);\n"
    "    gl_Position = world_to_clip * vec4(vec3(5.6, 2.6, 0.0) + position * (1.0 + swell) * 0.6, 1.0);\n"
    "}\n";

static const char fragment_source[] =
    GLSL_VIEW GLSL_SKY_LIGHT "in vec3 facing;\n"
                             "out vec4 color;\n"
                             "void main() {\n"
                             "    color = vec4(encode(sky_light(reflect(forward, normalize(facing)))), 1.0);\n"
                             "}\n";

static GLuint program;
static struct mesh blob;

static void init_quicksilver(const struct target *picture)
{
    (void)picture;
    program = program_create("quicksilver", vertex_source, fragment_source);
    blob = model_sphere("quicksilver", SEGMENTS);
}

static void draw_quicksilver(const struct view *view, const struct target *picture)
{
    (void)view;
    (void)picture;
    glUseProgram(program);
    mesh_draw(&blob);
}

const struct plant plant_vertex = {"vertex", "quicksilver", "a small rippling blob with far more vertices than pixels",
                                   init_quicksilver, draw_quicksilver};
