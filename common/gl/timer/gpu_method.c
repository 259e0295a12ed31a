/* Finds out which timer a driver is fit for. Some lie: a tiling driver stamps each tile, not the batch, and others
 * start the clock when a query is issued, and so count the CPU's time. Some wait when they are only asked whether a
 * result is available. Some end the render pass at a query.
 *
 * This runs inside every program, so it keeps to a few plain draws. */
#include "common/gl/timer/gpu_timer.h"

#include "common/base/clock.h"
#include "common/gl/program/shaders.h"
#include "common/gl/side_context.h"
#include "common/gl/timer/fence_clock.h"

enum {
    WIDTH = 1024, /* many tiles for each thread of a software rasteriser */
    HEIGHT = 512,
    SMALL_SIDE = 16,
    MOST_DRAWS = 256,
    /* A busy machine stretches the wall clock, and now and then a lying timer too. */
    ATTEMPTS_FOR_EACH = 4,
    GOOD_RESULTS = 2,
    ROUNDS_WITHOUT_FENCES = 3, /* when no other method is left */
};
#define LONG_ENOUGH_NS (2 * NS_PER_MS)

struct test {
    const struct gl_dispatch *gl;
    const struct egl_dispatch *egl;
    enum gpu_timer_use use;
    GLuint large, small; /* framebuffers; the small one has depth */
    int draws;
};

struct trial {
    int64_t wall_ns, timer_ns;
};

/* One batch, with the CPU idle for a while between its start and its work. */
static struct trial run_trial(const struct test *test, struct gpu_timer *timer, int64_t idle_ns)
{
    struct gpu_sample sample = {.ns = -1};
    if (timer)
        gpu_timer_open(timer);
    nanosleep(&(struct timespec){idle_ns / NS_PER_SECOND, idle_ns % NS_PER_SECOND}, NULL);
    int64_t start = clock_now_ns();
    cover_draw_times(test->gl, test->draws);
    bool closed = timer && gpu_timer_close(timer, 0, 0);
    test->gl->Finish();
    int64_t wall_ns = clock_now_ns() - start;
    if (closed)
        gpu_timer_poll(timer, true, &sample);
    return (struct trial){wall_ns, sample.ns};
}

static bool tells_truth(const struct test *test, struct gpu_timer *timer)
{
    int good = 0;
    for (int attempt = 0; good < GOOD_RESULTS && attempt < (good + 1) * ATTEMPTS_FOR_EACH; attempt++) {
        struct trial trial = run_trial(test, timer, LONG_ENOUGH_NS);
        good += trial.timer_ns > trial.wall_ns * 3 / 4 && trial.timer_ns < trial.wall_ns * 11 / 10;
    }
    return good == GOOD_RESULTS;
}

/* Asks for the clock and the result straight after a flush. One "not yet" proves that the driver does not wait. A busy
 * machine may run the work before this thread gets to ask, so each further attempt has more work. */
static bool answers_without_waiting(const struct test *test, struct gpu_timer *timer)
{
    struct gpu_sample sample;
    int slow_answers = 0;
    for (int attempt = 0; attempt < ATTEMPTS_FOR_EACH; attempt++) {
        gpu_timer_open(timer);
        int64_t start = clock_now_ns();
        cover_draw_times(test->gl, test->draws << attempt);
        gpu_timer_close(timer, 0, 0);
        gpu_timer_flush(timer);
        int64_t asked = clock_now_ns();
        gpu_timer_read_clock(timer);
        if (!gpu_timer_poll(timer, false, &sample)) {
            gpu_timer_poll(timer, true, &sample);
            return true;
        }
        slow_answers += clock_now_ns() - asked > asked - start;
    }
    return slow_answers < ATTEMPTS_FOR_EACH / 2; /* If they were quick, the driver renders inside the flush. */
}

/* Whether depth that is invalidated at the end of its pass reaches memory all the same. A tiling GPU saves that store,
 * unless something has submitted the pass before, as closing a batch of `timer` might. */
static bool stores_invalidated_depth(const struct test *test, struct gpu_timer *timer)
{
    const struct gl_dispatch *gl = test->gl;
    PFNGLINVALIDATEFRAMEBUFFERPROC invalidate = gl->InvalidateFramebuffer ?: gl->DiscardFramebufferEXT;
    if (!invalidate)
        return true;
    gl->BindFramebuffer(GL_FRAMEBUFFER, test->small);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_NOTEQUAL);
    gl->Disable(GL_BLEND);
    gl->ClearColor(1, 1, 1, 1);
    gl->Clear(GL_DEPTH_BUFFER_BIT);
    gl->Finish();

    if (timer)
        gpu_timer_open(timer);
    cover_draw(gl);
    bool closed = timer && gpu_timer_close(timer, 0, 0);
    invalidate(GL_FRAMEBUFFER, 1, &(GLenum){GL_DEPTH_ATTACHMENT});
    gl->Flush();
    if (closed)
        gpu_timer_poll(timer, true, &(struct gpu_sample){0});

    /* The pixel stays white only if the same draw finds its own depth there. */
    uint8_t pixel[4] = {0};
    gl->Clear(GL_COLOR_BUFFER_BIT);
    cover_draw(gl);
    gl->ReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    gl->BindFramebuffer(GL_FRAMEBUFFER, test->large);
    gl->Disable(GL_DEPTH_TEST);
    gl->Enable(GL_BLEND);
    return pixel[0] == UINT8_MAX;
}

static bool suits(const struct test *test, enum gpu_method method, bool flush_is_harmless)
{
    bool may_split = flush_is_harmless || test->use == GPU_TIMER_IN_REPLAY;
    if (method == GPU_METHOD_FLUSHES && !may_split)
        return false;
    struct gpu_timer *timer = gpu_timer_create(test->gl, test->egl, method);
    bool is_fit = timer && (may_split || !stores_invalidated_depth(test, timer)) && tells_truth(test, timer) &&
                  (test->use == GPU_TIMER_IN_REPLAY || answers_without_waiting(test, timer));
    gpu_timer_destroy(timer, true);
    return is_fit;
}

/* Leaves it bound. */
static GLuint new_framebuffer(const struct gl_dispatch *gl, int width, int height)
{
    GLuint texture, framebuffer;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGB, width, height, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, NULL);
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

static bool prepare(struct test *test, struct side_context *side)
{
    const struct gl_dispatch *gl = side->gl;
    GLuint depth;
    test->small = new_framebuffer(gl, SMALL_SIDE, SMALL_SIDE);
    gl->GenRenderbuffers(1, &depth);
    gl->BindRenderbuffer(GL_RENDERBUFFER, depth);
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, SMALL_SIDE, SMALL_SIDE);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    test->large = new_framebuffer(gl, WIDTH, HEIGHT);
    gl->Viewport(0, 0, WIDTH, HEIGHT);
    gl->Enable(GL_BLEND); /* so that no draw hides the one before */
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    /* The shader calls no built-in function. Mesa 25's llvmpipe turns some, such as a mediump sin(), into calls to
     * libm, and jumps to address 0 if the program has not loaded that library. */
    return side_context_use_program(side, "void main() { gl_FragColor = gl_FragCoord.xyxy * 0.001; }");
}

static struct gpu_findings try_queries(struct test *test, int rounds)
{
    bool is_harmless = test->use == GPU_TIMER_IN_PROGRAM && stores_invalidated_depth(test, NULL);
    run_trial(test, NULL, 0); /* compiles */
    while (test->draws < MOST_DRAWS && run_trial(test, NULL, 0).wall_ns < LONG_ENOUGH_NS)
        test->draws *= 2;
    while (rounds-- > 0)
        for (enum gpu_method method = GPU_METHOD_TIMESTAMPS; method <= GPU_METHOD_ELAPSED; method++)
            if (suits(test, method, is_harmless))
                return (struct gpu_findings){method, is_harmless};
    return (struct gpu_findings){GPU_METHOD_NONE, false};
}

/* Mesa's null driver has no work to time, and in Mesa 25 it crashes when a context, such as ours, is destroyed. */
static bool is_null_driver(const struct gl_dispatch *gl)
{
    return strcmp((const char *)gl->GetString(GL_RENDERER) ?: "", "NOOP") == 0;
}

struct gpu_findings gpu_method_test(const struct gl_dispatch *gl, const struct egl_dispatch *egl,
                                    enum gpu_timer_use use)
{
    struct gpu_findings found = {GPU_METHOD_NONE, false};
    struct side_context side = {.egl = egl};
    bool has_fences = fence_clock_is_possible(egl);
    if (gl->can.timer_queries && !is_null_driver(gl) && side_context_enter(&side, gl)) {
        struct test test = {.gl = side.gl, .egl = egl, .use = use, .draws = 1};
        if (prepare(&test, &side))
            found = try_queries(&test, has_fences ? 1 : ROUNDS_WITHOUT_FENCES);
        side_context_leave(&side);
    }
    side_context_finish(&side, gl);
    if (found.method == GPU_METHOD_NONE && has_fences)
        found.method = GPU_METHOD_FENCES;
    return found;
}
