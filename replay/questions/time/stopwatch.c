#include "replay/questions/time/stopwatch.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/gl/image/scratch.h"
#include "common/gl/override/draw_arguments.h"
#include "common/gl/program/shaders.h"
#include "common/gl/state/undo.h"
#include "replay/engine/replay.h"

enum { ROUND_TRIPS = 16 };

bool call_is_timed(const struct record *record)
{
    switch (gl_call_canonical(&record->call)) {
    case CMD_glGenerateMipmap:
    case CMD_glCopyTexImage2D:
    case CMD_glCopyTexSubImage2D:
    case CMD_glCopyTexSubImage3D:
    case CMD_glCopyImageSubData:
        return record_is_call(record);
    default:
        return record_is_call(record) && record_renders_or_dispatches(record);
    }
}

static void scissor_everything(struct state_undo *undo)
{
    STATE_CHANGE(undo, Enable, GL_SCISSOR_TEST);
    STATE_CHANGE(undo, Scissor, 0, 0, 0, 0);
}

/* One primitive of the draw, which reaches no pixel and no feedback buffer. */
static bool warm_up_draw(struct replay *replay, const struct record *record, struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    struct record small = *record;
    GLsizei count;
    draw_keep_first_primitive(gl, &small.call, &count);
    AUTO(state_undo) struct state_undo undo = {.gl = gl};
    STATE_CHANGE(&undo, PauseTransformFeedback);
    scissor_everything(&undo);
    return replay_execute(replay, &small, error);
}

/* Drivers drop a direct dispatch of no groups before they look at its shader. */
static void warm_up_dispatch(const struct gl_dispatch *gl)
{
    static const GLuint no_groups[3] = {0};
    struct state_undo undo = {.gl = gl};
    state_bind_new(&undo, OBJECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER);
    gl->BufferData(GL_DISPATCH_INDIRECT_BUFFER, sizeof no_groups, no_groups, GL_STATIC_DRAW);
    gl->DispatchComputeIndirect(0);
    state_undo(&undo);
}

/* Each run has new contexts, in which the driver compiles and allocates at first use. The running program paid for
 * that long ago. Running a draw twice would not do: the second would meet the depth and stencil of the first. */
static bool warm_up(struct replay *replay, const struct record *record, struct error *error)
{
    if (record_is_draw(record))
        return warm_up_draw(replay, record, error);
    if (!record_is_dispatch(record))
        return replay_execute(replay, record, error);
    if (replay_gl(replay)->DispatchComputeIndirect)
        warm_up_dispatch(replay_gl(replay));
    return true;
}

struct lap {
    struct gpu_timer *timer;
    int64_t start_ns;
};

static struct lap lap_start(const struct stopwatch *stopwatch)
{
    const struct gl_dispatch *gl = replay_gl(stopwatch->replay);
    bool taken = stopwatch->timer == GPU_METHOD_ELAPSED && running_query(gl, GL_TIME_ELAPSED_EXT);
    struct gpu_timer *timer = taken ? NULL : gpu_timer_create(gl, replay_egl(stopwatch->replay), stopwatch->timer);
    gl->Finish();
    if (timer) {
        gl_integer(gl, GL_GPU_DISJOINT_EXT); /* which clears it */
        gpu_timer_open(timer);
    }
    return (struct lap){timer, clock_now_ns()};
}

static struct reading lap_end(const struct gl_dispatch *gl, struct lap lap)
{
    struct gpu_sample sample = {.ns = -1};
    bool closed = lap.timer && gpu_timer_close(lap.timer, 0, 0);
    gl->Finish();
    int64_t wall_ns = clock_now_ns() - lap.start_ns;
    if (closed && gpu_timer_poll(lap.timer, true, &sample) && gl_integer(gl, GL_GPU_DISJOINT_EXT))
        sample.ns = -1;
    gpu_timer_destroy(lap.timer, true);
    return (struct reading){ns_to_ms(wall_ns), ns_to_ms(sample.ns)};
}

bool stopwatch_step(struct stopwatch *stopwatch, const struct record *record, struct reading *reading,
                    struct error *error)
{
    struct replay *replay = stopwatch->replay;
    *reading = (struct reading){0};
    if (!stopwatch->ready) {
        enum gpu_method method = gpu_method_test(replay_gl(replay), replay_egl(replay), GPU_TIMER_IN_REPLAY).method;
        stopwatch->timer = method == GPU_METHOD_TIMESTAMPS || method == GPU_METHOD_ELAPSED ? method : GPU_METHOD_NONE;
        stopwatch->side.egl = replay_egl(replay);
        stopwatch->ready = true;
    }
    bool ran = true;
    if (!record->error && !record_is_skipped(record) && (ran = warm_up(replay, record, error))) {
        struct lap lap = lap_start(stopwatch);
        ran = replay_execute(replay, record, error);
        *reading = lap_end(replay_gl(replay), lap);
    }
    replay_skip(replay);
    return ran;
}

struct reading stopwatch_round_trip(struct stopwatch *stopwatch)
{
    const struct gl_dispatch *gl = replay_gl(stopwatch->replay);
    struct reading least = {0};
    if (!stopwatch->ready || !side_context_enter(&stopwatch->side, gl))
        return least;
    struct state_undo scratch = {.gl = gl};
    scratch_pixel_bind(&scratch);
    if (side_context_use_program(&stopwatch->side, "void main() { gl_FragColor = vec4(1.0); }")) {
        least = (struct reading){INFINITY, INFINITY};
        for (int i = 0; i < ROUND_TRIPS; i++) {
            /* As after a warm-up, the driver finds the scissor changed. */
            struct state_undo undo = {.gl = gl};
            scissor_everything(&undo);
            cover_draw(gl);
            state_undo(&undo);
            struct lap lap = lap_start(stopwatch);
            cover_draw(gl);
            struct reading reading = lap_end(gl, lap);
            least =
                (struct reading){fmin(least.wall_ms, reading.wall_ms), fmin(least.timer_ms, fmax(reading.timer_ms, 0))};
        }
    }
    state_undo(&scratch);
    side_context_leave(&stopwatch->side);
    return least;
}

void stopwatch_finish(struct stopwatch *stopwatch)
{
    side_context_finish(&stopwatch->side, NULL);
}
