#include "interposer/experiment/block.h"

#include <errno.h>

#include "interposer/capture/capture.h"
#include "interposer/control/server.h"
#include "interposer/egl/surfaces.h"
#include "interposer/experiment/call_profile.h"
#include "interposer/experiment/probes.h"
#include "interposer/experiment/scratch_storage.h"
#include "interposer/kms/page_flips.h"
#include "interposer/track/objects.h"

/* A driver that has lost its GPU must not hang the program here. */
#define FENCE_TIMEOUT_NS (10 * NS_PER_SECOND)

struct block_settings block_settings;

static struct block {
    struct block_order order;
    struct block_result result;
    uint32_t warm_frames_left;
    bool is_timing;
    int64_t start_ns, start_cpu_ns;
    uint64_t missed_draws;   /* any thread counts them */
    int64_t others_delay_ns; /* and any thread reads this */

    const struct egl_dispatch *egl;
    EGLDisplay display;
    EGLSyncKHR previous_frame_fence;
} block;

/* The number of the latest frame for which this thread needs no more delay, plus 1. */
static SHIM_THREAD_LOCAL uint64_t delayed_until;

static void set_block_settings(bool running)
{
    struct block_settings now = {0};
    if (running)
        now = (struct block_settings){block.order.overrides, block.order.probes, true};
    __atomic_store(&block_settings, &now, __ATOMIC_RELAXED);
    intercept_select_tables();
}

void block_start(struct context *context, const struct block_order *order)
{
    block.order = *order;
    block.warm_frames_left = order->warm_frames;
    block.is_timing = false;
    block.result = (struct block_result){.has_window = context->draw && !context->draw->is_pbuffer,
                                         .swap_interval = context->draw ? context->draw->swap_interval : 0};
    block.result.flips_pages = program_flips_pages();
    __atomic_store_n(&block.others_delay_ns, order->delay_ns, __ATOMIC_RELAXED);
    call_profile_reset();
    if (order->warm_frames == 0)
        context->gl.Finish();
    set_block_settings(true);
}

static void destroy_fence(void)
{
    if (block.previous_frame_fence)
        block.egl->DestroySyncKHR(block.display, block.previous_frame_fence);
    block.previous_frame_fence = NULL;
}

/* Lets one frame be in flight, as a window does, so that a frame takes as long as the slower of the CPU and the GPU.
 * Without that limit, a block could measure only the time that it takes to queue the work. */
static void wait_for_gpu(struct context *context)
{
    const struct egl_dispatch *egl = context->egl;
    if (block.previous_frame_fence)
        block.egl->ClientWaitSyncKHR(block.display, block.previous_frame_fence, EGL_SYNC_FLUSH_COMMANDS_BIT_KHR,
                                     FENCE_TIMEOUT_NS);
    destroy_fence();
    block.egl = egl;
    block.display = context->display;
    if (block.order.warm_frames > 0 && egl->CreateSyncKHR && context->gl.has.OES_EGL_sync)
        block.previous_frame_fence = egl->CreateSyncKHR(context->display, EGL_SYNC_FENCE_KHR, NULL);
    (block.previous_frame_fence ? context->gl.Flush : context->gl.Finish)();
}

/* With EXT_multisampled_render_to_texture, a flush in mid-pass may resolve the samples and drop the depth. */
bool block_may_wait(struct context *context)
{
    return !block_has(PROBE_KEEP_PASSES) || !draws_with_implicit_samples(context);
}

static void finish_block(void)
{
    struct bytes payload = {0};
    block.result.cpu_ns = clock_thread_cpu_ns() - block.start_cpu_ns;
    block.result.missed_draws = __atomic_load_n(&block.missed_draws, __ATOMIC_RELAXED);
    if (block_has(PROBE_PROFILE))
        call_profile_stop(&block.result);
    bytes_append(&payload, &block.result, sizeof block.result);
    if (block_has(PROBE_TIME_DRAWS))
        draw_costs_take(&payload);
    set_block_settings(false);
    server_block_ended(&payload);
    bytes_finish(&payload);
}

void block_end_frame(struct context *context)
{
    if (!block_is_running()) {
        destroy_fence();
        return;
    }
    int64_t wait_start = clock_now_ns();
    enum activity outer = call_profile_switch(ACTIVITY_SWAP);
    wait_for_gpu(context);
    call_profile_switch(outer);
    int64_t now = clock_now_ns();

    shim_lock();
    const struct frame_row *row = frames_row(frames_current() - 1);
    block.result.disturbed |= row->captured;
    scratch_storage_next_frame();
    if (block.is_timing) {
        block.result.frames++;
        block.result.ns = now - block.start_ns;
        block.result.outstanding_ns += now - wait_start;
        block.result.draws += row->counters.draws;
        block.result.upload_bytes += row->counters.upload_bytes;
    } else {
        block.warm_frames_left--;
    }
    if (block.is_timing && (block.result.frames >= MAX_BLOCK_FRAMES ||
                            (block.result.frames >= block.order.frames && block.result.ns >= block.order.min_ns)))
        finish_block();
    shim_unlock();
}

void block_delay_other_thread(void)
{
    uint64_t frame = frames_current();
    if (frame < delayed_until)
        return;
    delayed_until = frame + 1;
    /* On a busy machine, a sleep would only take the place of time in which the thread is preempted. */
    int64_t end_ns = clock_thread_cpu_ns() + __atomic_load_n(&block.others_delay_ns, __ATOMIC_RELAXED);
    while (clock_thread_cpu_ns() < end_ns)
        continue;
}

void block_begin_frame(bool was_held)
{
    if (!block_is_running())
        return;
    shim_lock();
    frames_note_slowed(CHANGE_DIAGNOSIS);
    block.result.disturbed |= was_held;
    if (block_has(PROBE_TIME_DRAWS))
        draw_costs_begin_frame(&block.order);
    if (!block.is_timing && block.warm_frames_left == 0) {
        block.is_timing = true;
        __atomic_store_n(&block.missed_draws, 0, __ATOMIC_RELAXED);
        if (block_has(PROBE_PROFILE))
            call_profile_start();
        block.start_cpu_ns = clock_thread_cpu_ns();
        block.start_ns = clock_now_ns();
    }
    int64_t delay_ns = block_has(PROBE_DELAY_OTHERS) ? 0 : block.order.delay_ns;
    delayed_until = frames_current() + 1;
    shim_unlock();
    struct timespec delay = {delay_ns / NS_PER_SECOND, delay_ns % NS_PER_SECOND};
    while ((delay.tv_sec || delay.tv_nsec) && nanosleep(&delay, &delay) != 0 && errno == EINTR)
        continue;
}

void blocks_end(void)
{
    destroy_fence();
    set_block_settings(false);
}

void blocks_reset_in_child(void)
{
    block = (struct block){0};
    block_settings = (struct block_settings){0};
}

void block_count_missed_draw(void)
{
    __atomic_fetch_add(&block.missed_draws, 1, __ATOMIC_RELAXED);
}
