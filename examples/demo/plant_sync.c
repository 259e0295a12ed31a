/* Bound by waiting: each swarm of fireflies has the GPU measure the wind around it and reads the answer back at once.
 * The CPU waits for the GPU and then the GPU for the CPU, about equally long, many times in each frame. */
#include "flock.h"
#include "plant.h"
#include "sparks.h"

enum { SWARM_COUNT = 64, SWARM_SIZE = 36, FIREFLY_COUNT = SWARM_COUNT * SWARM_SIZE, PROBE_SIDE = 64 };

static const char probe_source[] = GLSL_VIEW "uniform vec3 centre;\n"
                                             "in vec2 uv;\n"
                                             "out vec4 wind;\n"
                                             "void main() {\n"
                                             "    vec3 at = centre + vec3(uv, 0.0);\n"
                                             "    for (int i = 0; i < 20; i++)\n"
                                             "        at += 0.05 * sin(at.yzx * 2.0 + seconds);\n"
                                             "    wind = vec4(0.5 + 0.5 * sin(at), 1.0);\n"
                                             "}\n";

static struct sparks sparks;
static struct target probe;
static GLuint probe_program;
static GLint centre_location;

static void init_swarms(const struct target *picture)
{
    (void)picture;
    sparks_init(&sparks, "swarms");
    probe = target_create("wind probe", GL_RGBA8, PROBE_SIDE, PROBE_SIDE);
    probe_program = program_create("wind probe", cover_vertex_source, probe_source);
    centre_location = glGetUniformLocation(probe_program, "centre");
}

static struct vec3 measure_wind(struct vec3 centre)
{
    GLubyte wind[4] = {0};
    glUniform3f(centre_location, centre.x, centre.y, centre.z);
    draw_cover();
    glReadPixels(PROBE_SIDE / 2, PROBE_SIDE / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, wind);
    return vec3_scale(vec3(wind[0] - 128, wind[1] - 128, wind[2] - 128), 0.3f / 128);
}

static void draw_swarms(const struct view *view, const struct target *picture)
{
    static struct vec3 alone[FIREFLY_COUNT], steered[FIREFLY_COUNT];

    flock_place(alone, FIREFLY_COUNT, view->seconds);
    target_bind(&probe);
    glUseProgram(probe_program);
    for (int first = 0; first < FIREFLY_COUNT; first += SWARM_SIZE) {
        struct vec3 wind = measure_wind(alone[first]);
        for (int i = first; i < first + SWARM_SIZE; i++)
            steered[i] = vec3_add(flock_avoid_neighbours(alone, FIREFLY_COUNT, i), wind);
    }
    target_bind(picture);
    sparks_draw(&sparks, steered, FIREFLY_COUNT);
}

const struct plant plant_sync = {"sync", "swarms", "fireflies that wait for dozens of read-backs in each frame",
                                 init_swarms, draw_swarms};
