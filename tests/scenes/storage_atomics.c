/* Storage buffer ranges and atomic counters bound once, which compute and fragment shaders add to in each frame. */
#define SCENE_ES 31
#include "scene.h"

static GLuint compute, show, counters;

static void setup(void)
{
    static const GLuint initial[] = {7, 100, 5000, 3};
    NEED(integer(GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS) > 0 && integer(GL_MAX_FRAGMENT_ATOMIC_COUNTERS) > 1,
         "storage in fragment shaders");
    compute = new_compute(ESSL310 "layout(local_size_x = 8) in;\n"
                                  "layout(std430, binding = 3) buffer Sums { uint sums[]; };\n"
                                  "layout(binding = 0, offset = 4) uniform atomic_uint runs;\n"
                                  "void main() {\n"
                                  "    uint i = gl_GlobalInvocationID.x;\n"
                                  "    sums[i] = sums[i] * 747796405u + uint(sums.length());\n"
                                  "    atomicCounterIncrement(runs);\n"
                                  "}");
    show = new_program(QUAD_VS310,
                       FS310 "layout(std430, binding = 3) readonly buffer Sums { uint sums[]; };\n"
                             "layout(binding = 0, offset = 4) uniform atomic_uint runs;\n"
                             "layout(binding = 0, offset = 8) uniform atomic_uint fragments; out vec4 colour;\n"
                             "void main() {\n"
                             "    atomicCounterIncrement(fragments);\n"
                             "    colour = unpackUnorm4x8(sums[int(uv.x * 4.0) + 4 * int(uv.y * 4.0)] + "
                             "atomicCounter(runs) * 0x01030507u);\n"
                             "}");
    new_quad();
    GLint step = integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 3,
                      new_buffer(GL_SHADER_STORAGE_BUFFER, step + 128, exact_noise(step + 128, 1)), step, 64);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, 0);
    counters = new_buffer(GL_ATOMIC_COUNTER_BUFFER, sizeof initial, initial);
    glBindBufferRange(GL_ATOMIC_COUNTER_BUFFER, 0, counters, 4, 12);
}

static void frame(int n)
{
    glUseProgram(compute);
    glDispatchCompute(2, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_ATOMIC_COUNTER_BARRIER_BIT);
    glUseProgram(show);
    draw_tile(0, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    const GLuint *values = map_range(GL_ATOMIC_COUNTER_BUFFER, 0, 16, GL_MAP_READ_BIT);
    EXPECT(values[2] == 5000u + 16u * (n + 1) && values[3] == 3u + SIZE * SIZE * (n + 1));
    glUnmapBuffer(GL_ATOMIC_COUNTER_BUFFER);
}
