/* Finds out whether a driver's timers tell the truth. A tiling driver stamps each tile, not the batch;
 * others start the clock when a query is issued, and so count the CPU's time. */
#include "common/gl/timer/gpu_timer.h"

#include "common/base/clock.h"
#include "common/gl/program/shaders.h"
#include "common/gl/side_context.h"

enum {
    WIDTH = 1024, /* many tiles for each thread of a software rasteriser */
    HEIGHT = 512,
    MOST_DRAWS = 256,
    /* A busy machine stretches the wall clock, and now and then a lying timer too. */
    ATTEMPTS_FOR_EACH = 4,
    GOOD_RESULTS = 2,
};
#define LONG_ENOUGH_NS (2 * NS_PER_MS)

struct trial {
    int64_t wall_ns, timer_ns;
};

/* One batch, with the CPU idle for a while between its start and its work. */
static struct trial run_trial(const struct gl_dispatch *gl, struct gpu_timer *timer, int draws, int64_t idle_ns)
{
    struct gpu_sample sample = {.ns = -1};
    if (timer)
        gpu_timer_open(timer);
    nanosleep(&(struct timespec){idle_ns / NS_PER_SECOND, idle_ns % NS_PER_SECOND}, NULL);
    int64_t start = clock_now_ns();
    for (int i = 0; i < draws; i++)
        cover_draw(gl);
    bool closed = timer && gpu_timer_close(timer, 0, true);
    gl->Finish();
    int64_t wall_ns = clock_now_ns() - start;
    if (closed)
        gpu_timer_poll(timer, true, &sample);
    return (struct trial){wall_ns, sample.ns};
}

static bool tells_truth(const struct gl_dispatch *gl, const struct egl_dispatch *egl, enum gpu_method method, int draws)
{
    struct gpu_timer *timer = gpu_timer_create(gl, egl, method);
    int good = 0;
    for (int attempt = 0; timer && good < GOOD_RESULTS && attempt < (good + 1) * ATTEMPTS_FOR_EACH; attempt++) {
        struct trial trial = run_trial(gl, timer, draws, LONG_ENOUGH_NS);
        good += trial.timer_ns > trial.wall_ns * 3 / 4 && trial.timer_ns < trial.wall_ns * 11 / 10;
    }
    gpu_timer_destroy(timer, true);
    return good == GOOD_RESULTS;
}

static enum gpu_method best_query_method(struct side_context *side)
{
    const struct gl_dispatch *gl = side->gl;
    GLuint texture, framebuffer;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGB, WIDTH, HEIGHT, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, NULL);
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    gl->Viewport(0, 0, WIDTH, HEIGHT);
    gl->Enable(GL_BLEND); /* so that no draw hides the one before */
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    /* This runs inside every program, so the shader calls no built-in function. Mesa 25's llvmpipe turns some, such
     * as a mediump sin(), into calls to libm, and jumps to address 0 if the program has not loaded that library. */
    if (!side_context_use_program(side, "void main() { gl_FragColor = gl_FragCoord.xyxy * 0.001; }"))
        return GPU_METHOD_NONE;

    int draws = 1;
    run_trial(gl, NULL, draws, 0); /* compiles */
    while (draws < MOST_DRAWS && run_trial(gl, NULL, draws, 0).wall_ns < LONG_ENOUGH_NS)
        draws *= 2;
    for (enum gpu_method method = GPU_METHOD_TIMESTAMPS; method <= GPU_METHOD_ELAPSED; method++)
        if (tells_truth(gl, side->egl, method, draws))
            return method;
    return GPU_METHOD_NONE;
}

enum gpu_method gpu_method_test(const struct gl_dispatch *gl, const struct egl_dispatch *egl)
{
    enum gpu_method method = GPU_METHOD_NONE;
    struct side_context side = {.egl = egl};
    if (gl->has.EXT_disjoint_timer_query && side_context_enter(&side, gl)) {
        method = best_query_method(&side);
        side_context_leave(&side);
    }
    side_context_finish(&side, gl);
    if (method != GPU_METHOD_NONE)
        return method;
    struct gpu_timer *timer = gpu_timer_create(gl, egl, GPU_METHOD_FENCES);
    method = timer ? GPU_METHOD_FENCES : GPU_METHOD_NONE;
    gpu_timer_destroy(timer, true);
    return method;
}
