/* A small scene with one planted bottleneck, so that the right verdict is known.
 *
 *   planted KIND [FRAMES]      KIND: cpu, draw-calls, vertex, fragment, texture, upload, overlap
 *
 * Draws 0-2 and the last two are cheap. For vertex, fragment and texture, draw 3 is the costly one.
 * overlap is the fragment scene, flushed and followed by a long sleep: the GPU's time is the same.
 * Prints the median frame time. */
#include "workload.h"

enum { SIDE = 512, UPLOAD_SIDE = 2048 };

static GLuint flat, busy_vertex, busy_fragment, scattered_reads, big_texture;
static void *upload_texels;

static void cheap_draw(int slot)
{
    glUseProgram(flat);
    glViewport(slot % 60 * 8, slot / 60 % 60 * 8, 8, 8);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glViewport(0, 0, SIDE, SIDE);
}

__attribute__((noinline)) static void simulate_world(void)
{
    volatile double x = 1;
    for (int i = 0; i < 3000000; i++)
        x = x * 1.0000001 + 1e-9;
}

static void many_draws(void)
{
    for (int i = 0; i < 20000; i++) {
        glUseProgram(i & 1 ? flat : busy_fragment);
        glDrawArrays(GL_POINTS, 1, 1); /* outside the viewport */
    }
}

static void many_vertices(void)
{
    glUseProgram(busy_vertex);
    glDrawArrays(GL_TRIANGLES, 0, 150000);
}

static void long_shader(void)
{
    glUseProgram(busy_fragment);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void cache_misses(void)
{
    glUseProgram(scattered_reads);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void uploads(void)
{
    for (int i = 0; i < 8; i++)
        glTexSubImage2D(GL_TEXTURE_2D, 0, i * 64, i * 64, UPLOAD_SIDE, UPLOAD_SIDE, GL_RGBA, GL_UNSIGNED_BYTE,
                        upload_texels);
}

static void rest_while_gpu_works(void)
{
    long_shader();
    glFlush();
    usleep(150000);
}

static const struct {
    const char *name;
    void (*cost)(void);
} kinds[] = {{"cpu", simulate_world},          {"draw-calls", many_draws}, {"vertex", many_vertices},
             {"fragment", long_shader},        {"texture", cache_misses},  {"upload", uploads},
             {"overlap", rest_while_gpu_works}};

static void build_programs(void)
{
    const char *green = GLSL(out vec4 color; void main() { color = vec4(0.2, 0.8, 0.4, 1.0); });
    flat = link_program(COVER_VS, green);
    busy_vertex = link_program(GLSL(void main() {
                                   float a = float(gl_VertexID / 3);
                                   for (int i = 0; i < 100; i++)
                                       a = sin(a) + float(i);
                                   gl_Position = vec4(fract(a), 0.5, 0.0, 1.0);
                               }),
                               green);
    busy_fragment = link_program(COVER_VS, GLSL(in vec2 uv; out vec4 color; void main() {
                                     float a = uv.x;
                                     for (int i = 0; i < 60; i++)
                                         a = sin(a * 3.0) + uv.y;
                                     color = vec4(fract(a), uv, 1.0);
                                 }));
    scattered_reads = link_program(COVER_VS, GLSL(in vec2 uv; uniform sampler2D image; out vec4 color; void main() {
                                       vec4 at = vec4(uv * 37.0, 0.0, 0.0);
                                       for (int i = 0; i < 4; i++)
                                           at = texture(image, at.xy + at.zw / 255.0 + uv);
                                       color = at;
                                   }));
}

int main(int argc, char **argv)
{
    void (*cost)(void) = NULL;
    for (size_t i = 0; argc > 1 && i < sizeof kinds / sizeof *kinds; i++)
        if (!strcmp(argv[1], kinds[i].name))
            cost = kinds[i].cost;
    if (!cost)
        die("usage: planted cpu|draw-calls|vertex|fragment|texture|upload|overlap [FRAMES]");
    int frames = argc > 2 ? atoi(argv[2]) : 5000;
    double *frame_ms = calloc(frames, sizeof *frame_ms);

    open_pbuffer(SIDE, SIDE);
    build_programs();
    big_texture = noise_texture(cost == cache_misses ? 8192 : cost == uploads ? 4096 : 64);
    upload_texels = malloc((size_t)UPLOAD_SIDE * UPLOAD_SIDE * 4);
    fill_noise(upload_texels, (size_t)UPLOAD_SIDE * UPLOAD_SIDE * 4);

    for (int frame = 0; frame < frames; frame++) {
        double start = now_ms();
        glClear(GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < 3; i++)
            cheap_draw(frame + i);
        cost();
        for (int i = 3; i < 5; i++)
            cheap_draw(frame + i);
        glFinish(); /* a pbuffer's swap does not wait for the frame */
        eglSwapBuffers(display, surface);
        frame_ms[frame] = now_ms() - start;
    }
    printf("frame_ms %.3f\n", median(frame_ms, frames));
    return glGetError() != GL_NO_ERROR;
}
