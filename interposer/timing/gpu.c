#include "interposer/timing/gpu.h"

#include "common/gl/call_cost.h"
#include "common/gl/image/image.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/errors.h"
#include "interposer/timing/frames.h"
#include "interposer/timing/summary.h"
#include "interposer/timing/timeline.h"

static struct gpu_findings findings_for(const struct context *context)
{
    static struct map tested;
    uintptr_t key = (uintptr_t)context->display + context->gl.can.timer_queries; /* ES 1.x has none on any driver */
    if (settings.forces_gpu_method)
        return (struct gpu_findings){settings.gpu_method, false};
    struct gpu_findings *known = map_get(&tested, key);
    if (!known) {
        struct gpu_findings found = gpu_method_test(&context->gl, context->egl, GPU_TIMER_IN_PROGRAM);
        map_put(&tested, key, known = memory_copy(&found, sizeof found));
    }
    return *known;
}

static void note_method(struct context *context, enum gpu_method method)
{
    context->gpu_method = method;
    shim_lock();
    summary_note_gpu_method(method);
    shim_unlock();
}

void gpu_start(struct context *context)
{
    struct gpu_findings found = findings_for(context);
    mute_debug_output(context);
    context->timer = gpu_timer_create(&context->gl, context->egl, found.method);
    unmute_debug_output(context);
    context->may_limit_batches = found.flush_is_harmless && found.method == GPU_METHOD_TIMESTAMPS;
    note_method(context, context->timer ? found.method : GPU_METHOD_NONE);
}

static bool uses_fences(const struct context *context)
{
    return context->gpu_method == GPU_METHOD_FENCES;
}

static bool has_untimed_work(const struct context *context)
{
    return context->has_other_work || context->timed_draws != context->counters.draws;
}

/* Makes the current frame wait for the open batch, unless an earlier frame does so already. Returns that frame. */
static uint64_t assign_batch_to_frame(struct context *context)
{
    if (!context->batch_has_frame) {
        shim_lock();
        context->batch_frame = frames_expect_gpu_time();
        shim_unlock();
    }
    context->batch_has_frame = true;
    return context->batch_frame;
}

static enum gpu_note why_not_closed(const struct context *context)
{
    if (!context->timer)
        return settings.forces_gpu_method ? GPU_NOTE_TIMER_OFF : GPU_NOTE_NO_TIMER;
    return uses_fences(context) && !gpu_timer_is_full(context->timer) ? GPU_NOTE_NO_FENCE : GPU_NOTE_LATE;
}

static bool close_batch(struct context *context, uint64_t frame, bool is_finished)
{
    if (!uses_fences(context))
        return gpu_timer_close(context->timer, frame, context->counters.draws - context->timed_draws);
    if (is_finished)
        return gpu_timer_close_finished(context->timer, frame);
    egl_work_begin();
    bool closed = gpu_timer_close(context->timer, frame, 0);
    egl_work_end();
    return closed;
}

static void end_batch(struct context *context, bool is_finished)
{
    if (!has_untimed_work(context))
        return;
    uint64_t frame = assign_batch_to_frame(context);
    mute_debug_output(context);
    if (context->timer && close_batch(context, frame, is_finished)) {
        timeline_submit(context, gpu_timer_submitted_ns(context->timer));
        context->open_batches++;
        intercept_watch_stalls(context, true);
    } else {
        shim_lock();
        frames_add_unknown_gpu_time(frame, why_not_closed(context));
        shim_unlock();
    }
    unmute_debug_output(context);
    context->has_other_work = context->batch_has_frame = context->batch_may_run = false;
    context->timed_draws = context->counters.draws;
}

static void flush_batches(struct context *context)
{
    if (context->open_batches == 0)
        return;
    mute_debug_output(context);
    gpu_timer_flush(context->timer);
    unmute_debug_output(context);
}

/* A query goes in before the call, among the work. A fence would flush, so it waits until the program has done so. */
void gpu_before_submit(struct context *context)
{
    if (!uses_fences(context)) {
        end_batch(context, false);
    } else if (context->timer && has_untimed_work(context)) {
        gpu_timer_may_submit(context->timer);
        context->batch_may_run = true;
        intercept_watch_stalls(context, true);
    }
}

void gpu_before_flush(struct context *context)
{
    end_batch(context, false);
    if (uses_fences(context))
        flush_batches(context);
}

/* Reading the flag clears it, so the program is owed what we read. */
static bool was_disjoint(struct context *context)
{
    bool disjoint = !uses_fences(context) && context->gl.has.EXT_disjoint_timer_query &&
                    gl_integer(&context->gl, GL_GPU_DISJOINT_EXT);
    context->disjoint_unread |= disjoint;
    context->spoiled_batches = disjoint ? context->open_batches : context->spoiled_batches;
    return context->spoiled_batches > 0;
}

static void take_answers(struct context *context, bool wait)
{
    struct gpu_sample sample;
    while (context->open_batches && gpu_timer_poll(context->timer, wait, &sample)) {
        enum gpu_note why_unknown = uses_fences(context) ? GPU_NOTE_NO_FENCE : GPU_NOTE_BAD_ANSWER;
        if (was_disjoint(context)) {
            context->spoiled_batches--;
            sample.ns = -1;
            why_unknown = GPU_NOTE_DISJOINT;
        }
        context->open_batches--;
        timeline_add_batch(context, sample.ns);
        if (sample.ns >= 0 && context->may_limit_batches)
            batch_limit_learn(&context->batch_limit, &sample);
        shim_lock();
        if (sample.ns < 0)
            frames_add_unknown_gpu_time(sample.tag, why_unknown);
        else
            frames_add_gpu_time(sample.tag, sample.ns, sample.slack_ns);
        shim_unlock();
    }
    if (!gpu_may_be_busy(context))
        intercept_watch_stalls(context, false);
}

static void open_batch(struct context *context)
{
    if (!context->timer || uses_fences(context) || context->gpu_method == GPU_METHOD_FLUSHES ||
        has_untimed_work(context))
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

/* A context that never swaps may hand all its work over through fences or read-backs, and never flush. Its batches
 * would then never be answered. So once it has gone a whole frame like that, those calls count as the ends of its
 * frames. */
static bool does_without_flushes(struct context *context, enum submit submit)
{
    bool may_leave_work = submit == SUBMIT_POSSIBLE || submit == SUBMIT_BY_FENCE;
    if (!may_leave_work)
        context->flush_due_in = 0;
    else if (!context->flush_due_in)
        context->flush_due_in = frames_current() + 2;
    return may_leave_work && frames_current() >= context->flush_due_in;
}

void gpu_after_submit(struct context *context, enum submit submit)
{
    if (does_without_flushes(context, submit))
        submit = SUBMIT_MISSING;
    if (uses_fences(context) && submit != SUBMIT_POSSIBLE)
        end_batch(context, submit == SUBMIT_FINISHED);
    if (submit == SUBMIT_MISSING || (submit == SUBMIT_FLUSHED && uses_fences(context)))
        flush_batches(context);
    else if (context->timer && (submit == SUBMIT_FLUSHED || submit == SUBMIT_FINISHED))
        gpu_timer_note_flush(context->timer);
    gpu_poll(context);
    open_batch(context);
}

void gpu_after_flush(struct context *context)
{
    gpu_after_submit(context, SUBMIT_FLUSHED);
}

void gpu_end_frame(struct context *context, bool swap_follows)
{
    if (swap_follows && uses_fences(context) && !context->batch_has_frame) {
        if (has_untimed_work(context))
            assign_batch_to_frame(context);
        return;
    }
    gpu_before_submit(context);
    gpu_after_submit(context, swap_follows && !uses_fences(context) ? SUBMIT_POSSIBLE : SUBMIT_MISSING);
}

void gpu_after_draw(struct context *context)
{
    uint64_t limit = context->batch_limit.draws;
    if (!limit || context->counters.draws - context->timed_draws < limit || !context_is_ready(context))
        return;
    gpu_before_submit(context);
    gpu_after_submit(context, SUBMIT_MISSING);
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
    } else if (!gpu_timer_awaits_queries(context->timer)) {
        take_answers(context, true);
    } else if (context->gl.can.surfaceless) {
        /* Borrow the way in which a side context is entered and left. */
        struct side_context visit = {.egl = context->egl, .display = context->display, .context = context->handle};
        if (side_context_enter(&visit, &context->gl)) {
            gpu_settle(context);
            side_context_leave(&visit);
        }
    }
    if (uses_fences(context)) {
        context->open_batches = 0;
        gpu_timer_destroy(context->timer, false); /* its thread must not outlive the display */
        context->timer = NULL;
    }
}

void gpu_forget_context(struct context *context)
{
    gpu_timer_destroy(context->timer, false);
}

/* For a call that may submit the work before it, and may block. */
static void forward_submit(struct context *context, struct gl_call *call, const struct hook *next, enum submit submit)
{
    int64_t start = wait_begin();
    gpu_before_submit(context);
    forward(context, call, next);
    if (call->id == CMD_glFlush || gl_call_canonical(call) == CMD_glFenceSync)
        possible_wait_end(start);
    else
        wait_end(WAIT_GPU, start);
    gpu_after_submit(context, submit);
}

/* For a call that may block, but submits nothing. */
static void forward_wait(struct context *context, struct gl_call *call, const struct hook *next)
{
    int64_t start = wait_begin();
    forward(context, call, next);
    wait_end(WAIT_GPU, start);
}

static void on_flush(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward_submit(context, call, next, call->id == CMD_glFinish ? SUBMIT_FINISHED : SUBMIT_FLUSHED);
}

static void on_possible_submit(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward_submit(context, call, next, SUBMIT_POSSIBLE);
}

static void on_client_wait(struct context *context, struct gl_call *call, const struct hook *next)
{
    (call->args[1].u & GL_SYNC_FLUSH_COMMANDS_BIT ? on_possible_submit : forward_wait)(context, call, next);
}

/* A read into memory waits for the framebuffer's work. That is all the work only if the program draws there too. */
static void on_read_pixels(struct context *context, struct gl_call *call, const struct hook *next)
{
    const struct gl_dispatch *gl = &context->gl;
    bool finishes = has_untimed_work(context) && context->framebuffers.read == context->framebuffers.draw &&
                    !(gl->can.pixel_buffers && gl_integer(gl, GL_PIXEL_PACK_BUFFER_BINDING));
    forward_submit(context, call, next, finishes ? SUBMIT_FINISHED : SUBMIT_POSSIBLE);
}

static void on_query_result(struct context *context, struct gl_call *call, const struct hook *next)
{
    (call->args[1].u == GL_QUERY_RESULT ? on_possible_submit : forward)(context, call, next);
}

static void on_map(struct context *context, struct gl_call *call, const struct hook *next)
{
    GLbitfield access = call_map_access(call);
    if (access & GL_MAP_READ_BIT)
        on_possible_submit(context, call, next);
    else if (access & (GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_INVALIDATE_BUFFER_BIT))
        forward(context, call, next);
    else
        forward_wait(context, call, next);
}

static void on_other_work(struct context *context, struct gl_call *call, const struct hook *next)
{
    context->has_other_work = true;
    forward(context, call, next);
}

/* A tiling driver may start on a pass when it ends. That matters to the methods that start their clock on the CPU. */
static void on_pass_end(struct context *context, struct gl_call *call, const struct hook *next)
{
    enum gl_command_id id = gl_call_canonical(call);
    bool is_bind = id == CMD_glBindFramebuffer;
    bool changes_nothing = gl_call_get(call, ROLE_TARGET, 0) == GL_READ_FRAMEBUFFER ||
                           (is_bind && call->args[1].u == context->framebuffers.draw);
    if ((uses_fences(context) || context->gpu_method == GPU_METHOD_FLUSHES) && !changes_nothing)
        gpu_before_submit(context);
    context->has_other_work |= !(gl_call_command(call)->flags & COMMAND_STATE);
    forward(context, call, next);
}

/* Elapsed-time queries cannot nest, so ours give way as soon as the program shows an interest in them. */
static void on_query_target(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (context->gpu_method == GPU_METHOD_ELAPSED && call->args[0].u == GL_TIME_ELAPSED_EXT) {
        egl_work_begin();
        end_batch(context, false);
        mute_debug_output(context);
        gpu_timer_use_fences(context->timer, context->egl);
        unmute_debug_output(context);
        note_method(context, GPU_METHOD_FENCES);
        egl_work_end();
    }
    forward(context, call, next);
}

/* In the compatibility profile a program may choose a query's name itself, also one that our timer has taken. */
static void on_begin_query(struct context *context, struct gl_call *call, const struct hook *next)
{
    bool yields = context->gl.can.immediate_mode && context->timer &&
                  gpu_timer_owns_query(context->timer, call->args[gl_call_command(call)->param_count - 1].u);
    if (!yields) {
        on_query_target(context, call, next);
        return;
    }
    egl_work_begin();
    gpu_settle(context);
    gpu_timer_destroy(context->timer, true);
    gpu_start(context);
    on_query_target(context, call, next);
    open_batch(context);
    egl_work_end();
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
    case CMD_glFinish:
        return on_flush;
    case CMD_glFenceSync:
        return on_possible_submit;
    case CMD_glClientWaitSync:
        return on_client_wait;
    case CMD_glReadPixels:
    case CMD_glReadnPixels:
        return on_read_pixels;
    case CMD_glGetQueryObjectuiv:
    case CMD_glGetQueryObjectivEXT:
    case CMD_glGetQueryObjecti64vEXT:
    case CMD_glGetQueryObjectui64vEXT:
        return on_query_result;
    case CMD_glMapBufferRange:
    case CMD_glMapBufferOES:
    case CMD_glMapNamedBuffer:
    case CMD_glMapNamedBufferRange:
        return on_map;
    case CMD_glBindFramebuffer:
    case CMD_glBlitFramebuffer:
    case CMD_glCopyTexImage2D:
    case CMD_glCopyTexSubImage2D:
    case CMD_glCopyTexSubImage3D:
    case CMD_glGenerateMipmap:
    case CMD_glBlitNamedFramebuffer:
    case CMD_glCopyTextureSubImage2D:
    case CMD_glCopyTextureSubImage3D:
    case CMD_glGenerateTextureMipmap:
        return on_pass_end;
    case CMD_glBeginQuery:
    case CMD_glBeginQueryIndexed:
        return on_begin_query;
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
        break;
    }
    enum cost_kind cost = command_cost_kind(canonical);
    if (command_attaches(canonical))
        return on_pass_end;
    if (cost == COST_READ_BACK)
        return on_possible_submit;
    return cost == COST_COPY || cost == COST_COMPUTE || gl_commands[canonical].flags & COMMAND_CLEAR ? on_other_work
                                                                                                     : NULL;
}
