#include "interposer/lifetime.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common/protocol/trace_writer.h"
#include "interposer/capture/capture.h"
#include "interposer/control/server.h"
#include "interposer/control/trigger.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/experiment/block.h"
#include "interposer/guest/ending.h"
#include "interposer/guest/sandbox.h"
#include "interposer/guest/sudden_end.h"
#include "interposer/timing/frames.h"
#include "interposer/timing/gpu.h"
#include "interposer/track/spill.h"

/* What C++ uses for thread_local. exit() runs these before any atexit handler, and so before the driver's. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;

static atomic_bool uses_gl, is_quitting;

static void settle_thread(void *unused)
{
    (void)unused;
    struct context *context = current_context;
    if (!context_is_ready(context))
        return;
    egl_work_begin();
    if (gettid() == getpid())
        capture_before_exit(context);
    gpu_settle(context);
    egl_work_end();
}

void lifetime_watch_thread(void)
{
    static SHIM_THREAD_LOCAL bool watched;
    if (!watched)
        __cxa_thread_atexit_impl(settle_thread, NULL, &__dso_handle);
    watched = true;
}

void lifetime_start_drawing(void)
{
    uses_gl = true;
    sandbox_start_telling();
    report_keep_pipe_open();
    sudden_end_watch();
}

/* The child is a process of its own: it counts frames from 0 and leaves the parent's files alone. */
static void reset_in_child(void)
{
    shim_lock_reset();
    current_context = &no_context;
    capture_reset_in_child();
    blocks_reset_in_child();
    frames_reset_in_child();
    contexts_reset_in_child();
    spill_reset_in_child();
    server_reset_in_child();
    trigger_reset_in_child();
}

/* The last chance for what the filter will forbid. The shim's lock is not taken, since the program may hold any of its
 * own locks here. */
static void before_sandbox(bool (*will_allow)(enum system_call call))
{
    if (!will_allow(CALL_openat))
        report_keep_pipe_open();
    bool can_check_descriptors = will_allow(CALL_fstat) || will_allow(CALL_newfstatat);
    if (uses_gl && !(will_allow(CALL_write) && can_check_descriptors))
        message("process %d enters a sandbox in which glspy can write nothing: no capture, log or summary follows",
                getpid());
    server_before_sandbox(will_allow);
}

static void start_once(void)
{
    int saved_errno = errno;
    messages_start();
    settings_load();
    glspy_sandbox.watch(before_sandbox);
    trace_open();
    pthread_atfork(shim_lock, shim_unlock, reset_in_child);
    errno = saved_errno;
}

__attribute__((constructor)) void lifetime_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
}

__attribute__((destructor)) static void finish(void)
{
    shim_lock();
    capture_at_exit();
    frames_at_exit();
    server_stop();
    shim_unlock();
}

void lifetime_quit(void)
{
    if (atomic_exchange(&is_quitting, true))
        return;
    settle_thread(NULL);
    shim_lock();
    finish();
    report_event(REPORT_QUIT, "");
    shim_unlock_fully();
    end_program();
}

bool lifetime_is_over(void)
{
    return is_quitting;
}
