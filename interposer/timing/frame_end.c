#include "interposer/timing/frame_end.h"

#include <inttypes.h>

#include "interposer/capture/capture.h"
#include "interposer/capture/hitch.h"
#include "interposer/control/server.h"
#include "interposer/control/trigger.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/surfaces.h"
#include "interposer/experiment/block.h"
#include "interposer/experiment/call_profile.h"
#include "interposer/hud/hud.h"
#include "interposer/intercept.h"
#include "interposer/lifetime.h"
#include "interposer/override/hooks.h"
#include "interposer/threads/handover.h"
#include "interposer/timing/frames.h"
#include "interposer/timing/gpu.h"

#define HINT_AFTER_NS (5 * NS_PER_SECOND)

static bool program_ends_frames;
static SHIM_THREAD_LOCAL bool has_swapped; /* since this thread last ended a frame in another way */
static uint64_t calls_before_first_frame[FRAME_END_COUNT];

void frame_end_hint(void)
{
    static const char *const calls[FRAME_END_COUNT] = {"eglSwapBuffers", "glFinish", "glFlush", "glReadPixels"};
    static bool given;
    enum frame_end most = FRAME_END_SWAP;
    for (enum frame_end end = FRAME_END_SWAP; end < FRAME_END_COUNT; end++)
        if (calls_before_first_frame[end] > calls_before_first_frame[most])
            most = end;
    if (given || calls_before_first_frame[most] < 2)
        return;
    given = true;
    message("no frame ended in %.1f s, but %s was called %" PRIu64 " times; try %s%s",
            (double)frames_run_ns() / NS_PER_SECOND, calls[most], calls_before_first_frame[most],
            most == settings.frame_end ? "another --surface than that for "
            : settings.report_path     ? "--frame-end "
                                       : "GLSPY_FRAME_END=",
            frame_end_names[most]);
}

static void note_candidate(enum frame_end kind)
{
    if (frames_current() > 0)
        return;
    shim_lock();
    calls_before_first_frame[kind]++;
    if (frames_run_ns() > HINT_AFTER_NS)
        frame_end_hint();
    shim_unlock();
}

static bool ends_frames(enum frame_end kind)
{
    return settings.frame_end == kind && !program_ends_frames;
}

/* Before a frame ends, by the swap of this surface if it is the main one, or in another way with NULL. */
static void keep_passes_whole(const struct surface *surface)
{
    shim_lock();
    bool is_needed = (!surface || surface_is_main(surface)) && capture_borders_on_frame_end();
    shim_unlock();
    if (is_needed)
        lockstep_end_frame();
}

/* After the frame's last call has run. */
static void next_frame(struct context *context)
{
    if (lifetime_is_over())
        return;
    shim_lock();
    frames_end(context);
    bool is_refused = capture_refuse_what_is_asked(context);
    hitch_after_frame(context);
    bool quits = (is_refused && settings.report_path) ||
                 (settings.quit_after_frames && frames_counted() == settings.quit_after_frames) ||
                 (settings.quit_after_capture && capture_is_done());
    override_next_frame();
    shim_unlock();
    if (quits)
        lifetime_quit();

    block_end_frame(context);
    bool was_held = server_serve(context);
    shim_lock();
    if (was_held)
        frames_restart_clock();
    if (context->can_be_captured)
        capture_start_if_due();
    if (!capture_is_busy() && trigger_take())
        capture_start_numbered(context);
    if (capture_serial() && !hitch_is_recording())
        frames_note_capturing();
    enum lockstep phase = capture_lockstep_phase();
    if (phase == LOCKSTEP_LEAD_IN)
        frames_note_slowed(CHANGE_LEAD_IN);
    shim_unlock();
    lockstep_begin_frame(phase);
    override_catch_up(context);
    block_begin_frame(was_held);
    if (!gpu_may_be_busy(context))
        intercept_watch_stalls(context, false);
}

struct swap swap_begin(EGLSurface handle)
{
    struct context *context = current_context;
    if (!context_is_ready(context) || !context->draw || context->draw->handle != handle || !egl_call_is_outermost())
        return (struct swap){0};
    struct swap swap = {.context = context};
    call_profile_switch(ACTIVITY_SWAP);
    egl_work_begin();
    swap.start_ns = wait_begin();
    gpu_before_submit(context);
    wait_end(WAIT_SWAP, swap.start_ns);
    swap.flush_ns = clock_now_ns() - swap.start_ns;
    handover_note(context, true);
    if (ends_frames(FRAME_END_SWAP))
        keep_passes_whole(context->draw);
    shim_lock();
    swap.ends_frame = surface_swap_ends_frame(context->draw, ends_frames(FRAME_END_SWAP));
    override_before_swap(context);
    if (swap.ends_frame)
        preview_take(context, 0);
    if (context->can_be_captured)
        capture_swap(context, swap.ends_frame);
    swap.has_hud = settings.hud && surface_is_main(context->draw) && hud_draw(context);
    shim_unlock();
    egl_work_end();
    swap.start_ns = wait_begin();
    return swap;
}

void swap_end(const struct swap *swap)
{
    if (!swap->context)
        return;
    wait_end(WAIT_SWAP, swap->start_ns);
    slow_calls_add_swap(swap->flush_ns + clock_now_ns() - swap->start_ns);
    egl_work_begin();
    if (swap->has_hud)
        hud_after_swap(swap->context);
    gpu_after_submit(swap->context, swap->context->draw->is_pbuffer ? SUBMIT_MISSING : SUBMIT_FLUSHED);
    has_swapped = true;
    if (swap->ends_frame)
        next_frame(swap->context);
    else
        note_candidate(FRAME_END_SWAP);
    egl_work_end();
    call_profile_switch(ACTIVITY_OWN);
}

static void end_frame_showing(struct context *context, GLenum framebuffer_target)
{
    egl_work_begin();
    gpu_end_frame(context, has_swapped);
    has_swapped = false;
    handover_note(context, false);
    keep_passes_whole(NULL);
    shim_lock();
    preview_take(context,
                 framebuffer_target == GL_READ_FRAMEBUFFER ? context->framebuffers.read : context->framebuffers.draw);
    shim_unlock();
    if (context->can_be_captured)
        capture_frame_end(context, framebuffer_target);
    gpu_after_submit(context, SUBMIT_POSSIBLE); /* A preview or a capture may have read pixels. */
    next_frame(context);
    egl_work_end();
}

void frame_end_by_program(struct context *context)
{
    program_ends_frames = true;
    end_frame_showing(context, GL_DRAW_FRAMEBUFFER);
}

static enum frame_end kind_of(enum gl_command_id canonical)
{
    if (canonical == CMD_glReadPixels || canonical == CMD_glReadnPixels)
        return FRAME_END_READPIXELS;
    return canonical == CMD_glFinish ? FRAME_END_FINISH : canonical == CMD_glFlush ? FRAME_END_FLUSH : FRAME_END_COUNT;
}

void frame_end_after_call(struct context *context, const struct gl_call *call)
{
    enum frame_end kind = kind_of(gl_call_canonical(call));
    if (kind == FRAME_END_COUNT || !egl_call_is_outermost())
        return;
    if (ends_frames(kind))
        end_frame_showing(context, kind == FRAME_END_READPIXELS ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER);
    else
        note_candidate(kind);
}

static void on_possible_end(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward(context, call, next);
    if (!capture_is_inside_call())
        frame_end_after_call(context, call);
}

hook_function *frame_end_hook(enum gl_command_id canonical)
{
    return kind_of(canonical) != FRAME_END_COUNT ? on_possible_end : NULL;
}
