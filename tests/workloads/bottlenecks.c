/* Bottlenecks in other styles than planted.c's. No frame ends with glFinish, so the CPU and the GPU overlap.
 *
 *   bottlenecks STYLE      runs until it is killed; a style's name starts with the verdict that it should get */
#include "workload.h"

enum { SIDE = 512, SPRITES = 6000, STREAM_BYTES = 48 << 20 };

static GLuint flat, sprites, busy;
static void *memory;

static void think(int steps)
{
    volatile double x = 1;
    for (int i = 0; i < steps; i++)
        x = x * 1.0000001 + 1e-9;
}

static void shade(int width, int height)
{
    glUseProgram(busy);
    glViewport(0, 0, width, height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glViewport(0, 0, SIDE, SIDE);
}

static void blend_layers(void)
{
    glUseProgram(flat);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = 0; i < 100; i++)
        glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_BLEND);
}

static void blend_particles(void)
{
    static GLuint target;
    if (!target) {
        GLuint texture;
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_SRGB8_ALPHA8, SIDE, SIDE);
        glGenFramebuffers(1, &target);
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(sprites);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 24);
    glDisable(GL_BLEND);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

/* The CPU's and the GPU's shares are kept alike, whatever the machine. */
static void take_turns(void (*draw_and_wait)(void))
{
    static double steps = 1e5;
    double thinking = 0, waiting = 0;
    for (int i = 0; i < 8; i++) {
        double start = now_ms();
        think((int)steps);
        double middle = now_ms();
        draw_and_wait();
        thinking += middle - start, waiting += now_ms() - middle;
    }
    static int frames;
    if (++frames < 12)
        steps *= (1 + waiting / thinking) / 2 < 4 ? (1 + waiting / thinking) / 2 : 4;
}

static void wait_by_query(void)
{
    GLuint query, passed;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    shade(128, 128);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    glDeleteQueries(1, &query);
}

static void wait_by_fence(void)
{
    shade(128, 128);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 1000000000);
    glDeleteSync(fence);
}

static void sync_queries(void)
{
    take_turns(wait_by_query);
}

static void sync_fences(void)
{
    take_turns(wait_by_fence);
}

static void sync_read_backs(void)
{
    for (int i = 0; i < 60; i++)
        glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, memory);
}

static void fragment_beside_cpu(void)
{
    think(500000);
    shade(SIDE, SIDE);
}

static void cpu_beside_fragment(void)
{
    think(10000000);
    shade(128, 128);
}

static void paced_asleep(void)
{
    usleep(40000);
}

/* Frame limiters that keep 20 frames a second. */
static double next_frame_due_ms(void)
{
    static double due;
    double now = now_ms();
    return due = now > due + 50 ? now : due + 50;
}

static void paced_shading(void)
{
    shade(176, 176);
    glFlush();
    double left = next_frame_due_ms() - now_ms();
    usleep(left > 0 ? (useconds_t)(1000 * left) : 0);
}

static void paced_spinning(void)
{
    for (double due = next_frame_due_ms(); now_ms() < due;)
        continue;
}

/* A floor that is seen at a grazing angle. Its texture is compressed and has mipmaps. */
static void texture_anisotropic(void)
{
    enum { LEVELS = 9, MAX_ANISOTROPY = 0x84FE };
    static GLuint floor;
    if (!floor) {
        floor = link_program(COVER_VS, GLSL(in vec2 uv; uniform sampler2D image; out vec4 color;
                                            void main() { color = texture(image, uv * vec2(0.5, 8.0)); }));
        for (int level = 0; level < LEVELS; level++) {
            int side = 1 << (LEVELS - 1 - level), blocks = (side + 3) / 4;
            glCompressedTexImage2D(GL_TEXTURE_2D, level, GL_COMPRESSED_RGB8_ETC2, side, side, 0, 8 * blocks * blocks,
                                   memory);
        }
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, MAX_ANISOTROPY, 16);
    }
    glUseProgram(floor);
    glViewport(0, 0, SIDE, SIDE / 4);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glViewport(0, 0, SIDE, SIDE);
}

static void upload_buffer(void)
{
    glBufferSubData(GL_ARRAY_BUFFER, 0, STREAM_BYTES, memory);
}

static void upload_mapped(void)
{
    memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 0, STREAM_BYTES, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT), memory,
           STREAM_BYTES);
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

static void draw_calls_uniforms(void)
{
    glUseProgram(sprites);
    for (int i = 0; i < SPRITES; i++) {
        glUniform1f(glGetUniformLocation(sprites, "shift"), (float)(4 + i));
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

static const struct {
    const char *name;
    void (*cost)(void);
} styles[] = {
    {"blend.layers", blend_layers},
    {"blend.particles", blend_particles},
    {"sync.queries", sync_queries},
    {"sync.fences", sync_fences},
    {"sync.read-backs", sync_read_backs},
    {"fragment.beside-cpu", fragment_beside_cpu},
    {"cpu.beside-fragment", cpu_beside_fragment},
    {"paced.asleep", paced_asleep},
    {"paced.shading", paced_shading},
    {"paced.spinning", paced_spinning},
    {"texture.anisotropic", texture_anisotropic},
    {"upload.buffer", upload_buffer},
    {"upload.mapped", upload_mapped},
    {"draw-calls.uniforms", draw_calls_uniforms},
};

static void set_up(void)
{
    const char *faint = GLSL(out vec4 color; void main() { color = vec4(0.2, 0.8, 0.4, 0.02); });
    GLuint buffer;
    open_pbuffer(SIDE, SIDE);
    flat = link_program(COVER_VS, faint);
    sprites = link_program(GLSL(uniform float shift; void main() {
                               vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.5 - 1.2;
                               gl_Position = vec4(corner + 0.3 * sin(float(gl_InstanceID) * vec2(1, 2)) + shift, 0, 1);
                           }),
                           faint);
    busy = link_program(COVER_VS, GLSL(in vec2 uv; out vec4 color; void main() {
                            vec2 z = uv;
                            for (int i = 0; i < 50; i++)
                                z = cos(z.yx * 2.0) + uv;
                            color = vec4(fract(z), 0.0, 1.0);
                        }));
    memory = malloc(STREAM_BYTES);
    fill_noise(memory, STREAM_BYTES);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, STREAM_BYTES, NULL, GL_STREAM_DRAW);
}

int main(int argc, char **argv)
{
    void (*cost)(void) = NULL;
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++) {
        if (argc < 2)
            puts(styles[i].name);
        else if (!strcmp(argv[1], styles[i].name))
            cost = styles[i].cost;
    }
    if (!cost)
        return argc < 2 ? 0 : 2;
    set_up();
    for (GLsync last = NULL;;) {
        glClear(GL_COLOR_BUFFER_BIT);
        glUseProgram(flat);
        glDrawArrays(GL_LINES, 0, 2);
        cost();
        /* One frame in flight, as with a window. */
        if (last)
            glClientWaitSync(last, 0, 1000000000);
        glDeleteSync(last);
        last = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        glFlush();
        eglSwapBuffers(display, surface);
    }
}
