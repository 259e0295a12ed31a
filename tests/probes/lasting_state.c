/* Keeps state of every kind from frame to frame, each a function of the number of frames alone. It draws FRAMES frames,
 * or until the file "stop" appears, and then prints that number and a hash of each kind, a line for each.
 *
 * The simulation is by far the heaviest work. PICTURE=kept makes the surface accumulate too; otherwise it is cleared in
 * each frame, and nothing but the read-back depends on it. */
#define SCENE_ES 31
#include "../scenes/scene.h"

enum { SIMULATION_SIDE = 128, POINTS = 16, TEXELS = SIZE * SIZE };

struct target {
    GLuint framebuffer, texture;
    int side;
};

static struct target atlas, simulation[2], scene, history, blitted, copied, rare, uploaded, in_other_context, image;
static struct target glyphs;
static GLuint paint, sample, step, advance, store, stamp, compute;
static GLuint quad_array, points[2], point_arrays[2], vertices, storage, counter, query, stamp_array, place, block,
    totals;
static EGLContext other_context;
static uint32_t read_back, visible;

static uint32_t hash(uint32_t seed, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        seed = (seed ^ ((const uint8_t *)data)[i]) * 16777619u;
    return seed;
}

static void use_target(const struct target *target)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->side, target->side);
}

static void attach(struct target *target)
{
    target->framebuffer = new_framebuffer();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
}

static struct target new_image_of(GLenum format, int side, int levels)
{
    static const GLuint zeros[SIMULATION_SIDE * SIMULATION_SIDE];
    struct target target = {0, new_texture(GL_TEXTURE_2D), side};
    bool is_integer = format == GL_R32UI;
    glTexStorage2D(GL_TEXTURE_2D, levels, format, side, side);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, is_integer ? GL_RED_INTEGER : GL_RGBA,
                    is_integer ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, zeros);
    return target;
}

static struct target new_target(int side, int levels)
{
    struct target target = new_image_of(GL_RGBA8, side, levels);
    attach(&target);
    return target;
}

static void draw_quad(GLuint program, int n)
{
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "n"), (float)(n % 251));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void build_programs(void)
{
    const char *vs = ESSL310 "out vec2 uv; void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);"
                             "gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0); }";
    paint = new_program(vs, FS310 "uniform float n; out vec4 color;"
                                  "void main() { color = vec4(fract(uv + n * 0.37), n / 251.0, 1.0) * 0.9; }");
    sample = new_program(vs, FS310 "uniform sampler2D from; out vec4 color;"
                                   "void main() { color = textureLod(from, uv, 1.0) / 16.0; }");
    step = new_program(vs, FS310 "uniform sampler2D from; out vec4 color; void main() {"
                                 "uvec4 v = uvec4(texture(from, uv) * 255.0 + 0.5) + uvec4(gl_FragCoord.xyxy);"
                                 "for (int i = 0; i < 300; i++) v = (v * 1664525u + v.yzwx) ^ (v >> 7);"
                                 "color = vec4(v & 255u) / 255.0; }");
    store = new_program(vs, FS310 "layout(binding = 1) buffer Sums { uint sums[]; };"
                                  "layout(binding = 0) uniform atomic_uint count;"
                                  "layout(binding = 2, r32ui) uniform highp uimage2D cells; out vec4 color;"
                                  "void main() { ivec2 at = ivec2(gl_FragCoord.xy); atomicAdd(sums[at.x], 1u);"
                                  "atomicCounterIncrement(count); imageStore(cells, at, imageLoad(cells, at) + 3u);"
                                  "color = vec4(1); }");
    stamp =
        new_program(ESSL310 "layout(location = 0) in vec2 at;"
                            "void main() { gl_Position = vec4(at, 0, 1); gl_PointSize = 1.0; }",
                    ESSL310 "uniform sampler2D from; layout(binding = 3) uniform Block { uvec4 n; }; out vec4 color;"
                            "void main() { color.rg = texelFetch(from, ivec2(gl_FragCoord.xy), 0).rg;"
                            "color.ba = vec2(n.xy & 255u) / 255.0; }");
    compute = glCreateShaderProgramv(
        GL_COMPUTE_SHADER, 1,
        (const char *[]){ESSL310 "layout(local_size_x = 1) in; layout(binding = 3) uniform Block { uvec4 n; };"
                                 "layout(binding = 2) buffer Total { uint total; }; void main() { total += n.x; }"});
    advance =
        unlinked_program(ESSL310 "layout(location = 0) in float x; out float next;"
                                 "void main() { next = x + 1.0; gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }",
                         ESSL310 "out vec4 color; void main() { color = vec4(1); }");
    glTransformFeedbackVaryings(advance, 1, (const char *[]){"next"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(advance);
    linked(advance);
}

static void setup(void)
{
    static const GLuint zeros[TEXELS];
    NEED(integer(GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS) && integer(GL_MAX_FRAGMENT_IMAGE_UNIFORMS) &&
             integer(GL_MAX_FRAGMENT_ATOMIC_COUNTERS),
         "storage in fragment shaders");
    build_programs();
    struct target *const plain[] = {&atlas, &history, &blitted, &copied, &rare, &glyphs};
    for (int i = 0; i < COUNT(plain); i++)
        *plain[i] = new_target(SIZE, 1);
    scene = new_target(SIZE, 2);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    uploaded = new_image_of(GL_RGBA8, SIZE, 1);
    in_other_context = new_image_of(GL_RGBA8, SIZE, 1);
    image = new_image_of(GL_R32UI, SIZE, 1);
    glBindImageTexture(2, image.texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    for (int i = 0; i < 2; i++) {
        simulation[i] = new_target(SIMULATION_SIDE, 1);
        point_arrays[i] = new_vertex_array();
        points[i] = new_buffer(GL_ARRAY_BUFFER, POINTS * sizeof(GLfloat), zeros);
        glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(0);
    }
    stamp_array = new_vertex_array();
    place = new_buffer(GL_ARRAY_BUFFER, 2 * sizeof(GLfloat), zeros);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    block = new_buffer(GL_UNIFORM_BUFFER, 4 * sizeof *zeros, zeros);
    glBindBufferBase(GL_UNIFORM_BUFFER, 3, block);
    totals = new_buffer(GL_SHADER_STORAGE_BUFFER, sizeof *zeros, zeros);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, totals);
    quad_array = new_vertex_array();
    vertices = new_buffer(GL_ARRAY_BUFFER, sizeof zeros, zeros);
    storage = new_buffer(GL_SHADER_STORAGE_BUFFER, sizeof zeros, zeros);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, storage, 1024, 1024);
    counter = new_buffer(GL_ATOMIC_COUNTER_BUFFER, sizeof *zeros, zeros);
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, counter);
    glGenQueries(1, &query);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glFinish();

    other_context = eglCreateContext(display, config, context, context_attribs);
    EXPECT(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, other_context));
    attach(&in_other_context);
    EXPECT(eglMakeCurrent(display, surface, surface, context));
}

static void draw_cell(const struct target *target, int n)
{
    use_target(target);
    glViewport(n % SIZE, n / SIZE % SIZE, 1, 1);
    draw_quad(paint, n);
}

/* Adding and subtracting in turn keeps the sum from saturating. */
static void accumulate(GLuint program, int n)
{
    glEnable(GL_BLEND);
    glBlendFunc(program == sample ? GL_ONE : GL_CONSTANT_ALPHA, GL_ONE);
    glBlendColor(0, 0, 0, 1.0f / 16);
    glBlendEquation(n / 8 % 2 ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD);
    draw_quad(program, n);
    glDisable(GL_BLEND);
}

/* The scene is made anew in each frame, but goes on into what lasts by sampling, mipmaps, a blit and a copy. */
static void draw_scene_and_what_it_feeds(int n)
{
    use_target(&scene);
    glClearColor(0, 0, (float)(n % 7) / 7, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 255);
    glStencilOp(GL_INCR, GL_INCR, GL_INCR);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    glViewport(0, 0, n % 3 ? SIZE : 0, SIZE);
    draw_quad(paint, n);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_STENCIL_TEST);
    visible = visible * 31 + query_result(query);

    int x = n % SIZE, y = n / SIZE % SIZE;
    glBindTexture(GL_TEXTURE_2D, copied.texture);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, x, y, 40, 50, 1, 1);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, blitted.framebuffer);
    glBlitFramebuffer(50, 40, 51, 41, x, y, x + 1, y + 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    glGenerateMipmap(GL_TEXTURE_2D);
    use_target(&history);
    accumulate(sample, n);
}

static void feed_back(int n)
{
    glUseProgram(advance);
    glBindVertexArray(point_arrays[n % 2]);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, points[!(n % 2)]);
    if (n % 4 < 2)
        glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, POINTS / 2);
    glDrawArrays(GL_POINTS, POINTS / 2, POINTS / 2);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    glBindVertexArray(quad_array);
}

static void upload(int n)
{
    const GLuint words[2] = {n + 1, ~n};
    glBindTexture(GL_TEXTURE_2D, uploaded.texture);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, n % SIZE, n / SIZE % SIZE, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, words);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBufferSubData(GL_ARRAY_BUFFER, n % (TEXELS - 1) * 4L, sizeof words, words);
    if (n % 5 == 0) { /* it must not be overwritten by an earlier upload that comes late */
        *(GLuint *)glMapBufferRange(GL_ARRAY_BUFFER, n % (TEXELS - 1) * 4L, 4, GL_MAP_WRITE_BIT) = 7;
        glUnmapBuffer(GL_ARRAY_BUFFER);
    }
}

/* An uploaded texel, vertex and uniform go into what lasts, by a draw and by a dispatch. */
static void use_uploads(int n)
{
    int x = n % SIZE, y = n / SIZE % SIZE;
    const GLfloat at[2] = {(2.0f * (float)x + 1) / SIZE - 1, (2.0f * (float)y + 1) / SIZE - 1};
    glBindBuffer(GL_ARRAY_BUFFER, place);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof at, at);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, 2 * sizeof n, (int[]){n, n * 7});
    use_target(&glyphs);
    glBindVertexArray(stamp_array);
    glUseProgram(stamp);
    glDrawArrays(GL_POINTS, 0, 1);
    glBindVertexArray(quad_array);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof n, (int[]){n * 3});
    glUseProgram(compute);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void draw_frame(int n)
{
    upload(n);
    use_uploads(n);
    draw_cell(&atlas, n);
    if (n % 3 == 2)
        draw_cell(&rare, n / 3);
    use_target(&simulation[!(n % 2)]);
    glBindTexture(GL_TEXTURE_2D, simulation[n % 2].texture);
    draw_quad(step, n);
    draw_scene_and_what_it_feeds(n);

    use_target(&atlas);
    glViewport(0, 0, 8, 8);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_quad(store, n);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    feed_back(n);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);

    EXPECT(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, other_context));
    /* Mesa misses a uniform that another context has already set to the same value. */
    draw_cell(&in_other_context, n + 1);
    glFinish();
    EXPECT(eglMakeCurrent(display, surface, surface, context));

    GLuint pixel;
    use_target(&(struct target){.side = SIZE});
    if (!getenv("PICTURE"))
        glClear(GL_COLOR_BUFFER_BIT);
    accumulate(paint, n);
    glReadPixels(SIZE - 1, SIZE - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    read_back = hash(read_back, &pixel, sizeof pixel);
    no_error("in a frame");
}

static void print_target(const char *name, struct target target, GLenum format, GLenum type)
{
    static GLuint pixels[SIMULATION_SIDE * SIMULATION_SIDE];
    if (target.texture)
        attach(&target);
    else
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    memset(pixels, 0, sizeof pixels);
    glReadPixels(0, 0, target.side, target.side, format, type, pixels);
    printf("%s %x\n", name, hash(0, pixels, sizeof pixels));
}

static void print_buffer(const char *name, GLuint buffer, size_t size)
{
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    printf("%s %x\n", name, hash(0, glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT), size));
}

static void frame(int n)
{
    for (long frames = strtol(getenv("FRAMES") ?: "1000000", NULL, 10); n < frames && access("stop", F_OK) != 0; n++) {
        draw_frame(n);
        eglSwapBuffers(display, surface);
    }
    const struct {
        const char *name;
        struct target target;
    } targets[] = {{"atlas", atlas},       {"simulation", simulation[n % 2]},
                   {"history", history},   {"blitted", blitted},
                   {"copied", copied},     {"rare", rare},
                   {"uploaded", uploaded}, {"other-context", in_other_context},
                   {"glyphs", glyphs},     {"surface", {.side = SIZE}}};
    printf("frames %d\nread-back %x\nquery %x\n", n, read_back, visible);
    for (int i = 0; i < COUNT(targets); i++)
        print_target(targets[i].name, targets[i].target, GL_RGBA, GL_UNSIGNED_BYTE);
    print_target("image", image, GL_RED_INTEGER, GL_UNSIGNED_INT);
    print_buffer("feedback", points[n % 2], POINTS * sizeof(GLfloat));
    print_buffer("vertices", vertices, TEXELS * sizeof(GLuint));
    print_buffer("storage", storage, TEXELS * sizeof(GLuint));
    print_buffer("computed", totals, sizeof(GLuint));
    print_buffer("counter", counter, sizeof(GLuint));
    no_error("at the end");
    exit(0);
}
