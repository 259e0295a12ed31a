#include "interposer/timing/gpu.h"

#include "common/gl/image/image.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/errors.h"
#include "interposer/timing/frames.h"
#include "interposer/timing/summary.h"
#include "interposer/timing/timeline.h"

static enum gpu_method method_for(const struct context *context)
{
    static struct map tested; /* by display: the method, plus one */
    if (settings.forces_gpu_method)
        return settings.gpu_method;
    uintptr_t known = (uintptr_t)map_get(&tested, (uintptr_t)context->display);
    if (!known) {
        known = gpu_method_test(&context->gl, context->egl) + 1;
        map_put(&tested, (uintptr_t)context->display, (void *)known);
    }
    return known - 1;
}

static void use_method(struct context *context, enum gpu_method method)
{
    mute_debug_output(context);
    context->timer = gpu_timer_create(&context->gl, context->egl, method);
    context->gpu_method = context->timer ? method : GPU_METHOD_NONE;
    unmute_debug_output(context);
    shim_lock();
    summary_note_gpu_method(context->gpu_method);
    shim_unlock();
}

void gpu_start(struct context *context)
{
    use_method(context, method_for(context));
}

/* These methods start the clock at the flush, so there must be one. */
static bool needs_own_flush(const struct context *context)
{
    return context->gpu_method == GPU_METHOD_FLUSHES || context->gpu_method == GPU_METHOD_FENCES;
}

static bool has_untimed_work(const struct context *context)
{
    return context->has_other_work || context->timed_draws != context->counters.draws;
}

static void end_batch(struct context *context, bool finishes)
{
    if (!has_untimed_work(context))
        return;
    context->has_other_work = false;
    context->timed_draws = context->counters.draws;
    shim_lock();
    uint64_t frame = frames_expect_gpu_time();
    shim_unlock();
    int64_t submitted_ns = clock_now_ns();
    mute_debug_output(context);
    if (context->timer && gpu_timer_close(context->timer, frame, finishes)) {
        timeline_submit(context, submitted_ns);
        context->open_batches++;
        intercept_watch_stalls(context, true);
    } else {
        shim_lock();
        frames_add_unknown_gpu_time(frame, GPU_NOTE_NO_TIMER);
        shim_unlock();
    }
    if (needs_own_flush(context) && !finishes)
        context->gl.Flush();
    unmute_debug_output(context);
}

void gpu_before_flush(struct context *context)
{
    end_batch(context, false);
}

/* Reading the flag clears it, so the program is owed what we read. */
static bool was_disjoint(struct context *context)
{
    bool disjoint = context->gpu_method != GPU_METHOD_FENCES && gl_integer(&context->gl, GL_GPU_DISJOINT_EXT);
    context->disjoint_unread |= disjoint;
    context->spoiled_batches = disjoint ? context->open_batches : context->spoiled_batches;
    return context->spoiled_batches > 0;
}

static void take_answers(struct context *context, bool wait)
{
    struct gpu_sample sample;
    while (context->open_batches && gpu_timer_poll(context->timer, wait, &sample)) {
        if (was_disjoint(context)) {
            context->spoiled_batches--;
            sample.ns = -1;
        }
        context->open_batches--;
        timeline_add_batch(context, sample.ns);
        shim_lock();
        if (sample.ns < 0)
            frames_add_unknown_gpu_time(sample.tag, GPU_NOTE_BAD_ANSWER);
        else
            frames_add_gpu_time(sample.tag, sample.ns, 0);
        shim_unlock();
    }
    if (context->open_batches == 0)
        intercept_watch_stalls(context, false);
}

static void open_batch(struct context *context)
{
    if (!context->timer || needs_own_flush(context) || has_untimed_work(context))
        return;
    mute_debug_output(context);
    gpu_timer_open(context->timer);
    unmute_debug_output(context);
}

void gpu_poll(struct context *context)
{
    if (context->open_batches == 0)
        return;
    mute_debug_output(context);
    take_answers(context, false);
    unmute_debug_output(context);
}

void gpu_after_flush(struct context *context)
{
    gpu_poll(context);
    open_batch(context);
}

void gpu_settle(struct context *context)
{
    gpu_before_flush(context);
    mute_debug_output(context);
    take_answers(context, true);
    unmute_debug_output(context);
}

void gpu_settle_before_destruction(struct context *context)
{
    if (!context->timer)
        return;
    if (context == current_context) {
        gpu_settle(context);
    } else if (context->gpu_method == GPU_METHOD_FENCES) {
        take_answers(context, true);
    } else if (context->open_batches && context->gl.has.OES_surfaceless_context) {
        /* Borrow the way in which a side context is entered and left. */
        struct side_context visit = {.egl = context->egl, .display = context->display, .context = context->handle};
        if (side_context_enter(&visit, &context->gl)) {
            gpu_settle(context);
            side_context_leave(&visit);
        }
    }
    if (context->gpu_method == GPU_METHOD_FENCES) {
        gpu_timer_destroy(context->timer, false); /* its thread must not outlive the display */
        context->timer = NULL;
    }
}

void gpu_forget_context(struct context *context)
{
    gpu_timer_destroy(context->timer, false);
}

/* Only the fence method calls EGL. */
static void close_batch(struct context *context)
{
    bool uses_egl = context->gpu_method == GPU_METHOD_FENCES && has_untimed_work(context);
    if (uses_egl)
        egl_work_begin();
    gpu_before_flush(context);
    if (uses_egl)
        egl_work_end();
}

static void on_flush(struct context *context, struct gl_call *call, const struct hook *next)
{
    int64_t start = wait_begin();
    close_batch(context);
    forward(context, call, next);
    possible_wait_end(start);
    gpu_after_flush(context);
}

static void on_wait(struct context *context, struct gl_call *call, const struct hook *next)
{
    int64_t start = wait_begin();
    if (call->id == CMD_glFinish)
        end_batch(context, true);
    else
        close_batch(context);
    forward(context, call, next);
    wait_end(WAIT_GPU, start);
    gpu_after_flush(context);
}

static void on_query_result(struct context *context, struct gl_call *call, const struct hook *next)
{
    (call->args[1].u == GL_QUERY_RESULT ? on_wait : forward)(context, call, next);
}

static void on_map(struct context *context, struct gl_call *call, const struct hook *next)
{
    GLbitfield access = call->id == CMD_glMapBufferOES ? GL_MAP_WRITE_BIT : call->args[3].u;
    if (access & GL_MAP_READ_BIT) {
        on_wait(context, call, next);
    } else if (access & (GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_INVALIDATE_BUFFER_BIT)) {
        forward(context, call, next);
    } else {
        int64_t start = wait_begin();
        forward(context, call, next);
        wait_end(WAIT_GPU, start);
    }
}

static void on_other_work(struct context *context, struct gl_call *call, const struct hook *next)
{
    context->has_other_work = true;
    forward(context, call, next);
}

/* A tiling driver starts on a pass when it ends, without a flush that we could see. */
static void on_pass_end(struct context *context, struct gl_call *call, const struct hook *next)
{
    enum gl_command_id id = gl_call_canonical(call);
    bool is_bind = id == CMD_glBindFramebuffer;
    bool changes_nothing = gl_call_get(call, ROLE_TARGET, 0) == GL_READ_FRAMEBUFFER ||
                           (is_bind && call->args[1].u == context->framebuffers.draw);
    if (needs_own_flush(context) && !changes_nothing)
        close_batch(context);
    context->has_other_work |= !(gl_call_command(call)->flags & COMMAND_STATE);
    forward(context, call, next);
}

/* Elapsed-time queries cannot nest, so ours give way as soon as the program shows an interest in them. */
static void on_query_target(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (context->gpu_method == GPU_METHOD_ELAPSED && call->args[0].u == GL_TIME_ELAPSED_EXT) {
        egl_work_begin();
        gpu_settle(context);
        gpu_timer_destroy(context->timer, true);
        use_method(context, GPU_METHOD_FENCES);
        egl_work_end();
    }
    forward(context, call, next);
}

static void on_is_query(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward(context, call, next);
    if (context->timer && gpu_timer_owns_query(context->timer, call->args[0].u))
        call->result.u = GL_FALSE;
}

static void on_get(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (call->args[0].u != GL_GPU_DISJOINT_EXT || !context->gl.has.EXT_disjoint_timer_query) {
        forward(context, call, next);
        return;
    }
    was_disjoint(context);
    void *answer = gl_pointer(call->args[1]);
    enum gl_type type = gl_call_command(call)->params[1].type;
    forward(context, call, next);
    if (context->disjoint_unread && type == TYPE_FLOAT)
        *(GLfloat *)answer = 1;
    else if (context->disjoint_unread)
        memcpy(answer, &(uint64_t){1}, gl_type_size(type));
    context->disjoint_unread = false;
}

hook_function *gpu_hook(enum gl_command_id canonical)
{
    switch (canonical) {
    case CMD_glFlush:
    case CMD_glFenceSync:
        return on_flush;
    case CMD_glFinish:
    case CMD_glClientWaitSync:
    case CMD_glReadPixels:
    case CMD_glReadnPixels:
        return on_wait;
    case CMD_glGetQueryObjectuiv:
    case CMD_glGetQueryObjectivEXT:
    case CMD_glGetQueryObjecti64vEXT:
    case CMD_glGetQueryObjectui64vEXT:
        return on_query_result;
    case CMD_glMapBufferRange:
    case CMD_glMapBufferOES:
        return on_map;
    case CMD_glDispatchCompute:
    case CMD_glDispatchComputeIndirect:
        return on_other_work;
    case CMD_glBindFramebuffer:
    case CMD_glBlitFramebuffer:
    case CMD_glCopyTexImage2D:
    case CMD_glCopyTexSubImage2D:
    case CMD_glCopyTexSubImage3D:
    case CMD_glGenerateMipmap:
        return on_pass_end;
    case CMD_glBeginQuery:
    case CMD_glEndQuery:
    case CMD_glGetQueryiv:
        return on_query_target;
    case CMD_glIsQuery:
        return on_is_query;
    case CMD_glGetBooleanv:
    case CMD_glGetIntegerv:
    case CMD_glGetInteger64v:
    case CMD_glGetFloatv:
        return on_get;
    default:
        if (command_attaches(canonical))
            return on_pass_end;
        return gl_commands[canonical].flags & COMMAND_CLEAR ? on_other_work : NULL;
    }
}
