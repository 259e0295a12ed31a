#include "interposer/lifetime.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "common/protocol/trace_writer.h"
#include "interposer/capture/capture.h"
#include "interposer/control/server.h"
#include "interposer/control/trigger.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/experiment/block.h"
#include "interposer/timing/frames.h"
#include "interposer/timing/gpu.h"
#include "interposer/track/spill.h"

/* What C++ uses for thread_local. exit() runs these before any atexit handler, and so before the driver's. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;

static void settle_thread(void *unused)
{
    (void)unused;
    struct context *context = current_context;
    if (!context->is_es)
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

static void start_once(void)
{
    int saved_errno = errno;
    settings_load();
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
    settle_thread(NULL);
    shim_lock();
    finish();
    fflush(stdout);
    report_event(REPORT_QUIT, "");
    _exit(0);
}
