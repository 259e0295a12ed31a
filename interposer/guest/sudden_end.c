#include "interposer/guest/sudden_end.h"

#include <dlfcn.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "interposer/capture/crash.h"
#include "interposer/control/server.h"
#include "interposer/lifetime.h"
#include "interposer/loader/driver.h"
#include "interposer/shim.h"
#include "interposer/signals.h"
#include "interposer/timing/frames.h"

/* A child of vfork shares this variable, and must leave its parent's work alone. */
static _Atomic pid_t drawing_process;

/* This may run in a signal handler, so what it calls works in memory that it already has. It keeps the lock, so that
 * no other thread adds anything before the end. */
static void save_what_is_left(const char *event)
{
    pid_t process = drawing_process;
    if (!process || process != getpid() || lifetime_is_over())
        return;
    bool locked = shim_lock_soon();
    crash_salvage(event);
    if (!locked)
        return;
    /* A full pipe must not keep the program from ending. */
    struct pollfd standard_error = {STDERR_FILENO, POLLOUT, 0};
    settings.quiet |= poll(&standard_error, 1, 0) == 0;
    frames_at_exit();
    server_stop();
}

static void on_signal(int number, bool is_fatal)
{
    if (is_fatal)
        save_what_is_left(number == SIGINT ? "got SIGINT" : number == SIGTERM ? "got SIGTERM" : "got SIGHUP");
}

void sudden_end_watch(void)
{
    static const struct signal_watcher watcher = {.on_signal = on_signal, .needs_full_stack = true};
    pid_t process = getpid();
    if (process == drawing_process)
        return;
    drawing_process = process;
    /* These signals do not end the first process of a container unless it asks for them. */
    if (process == 1)
        return;
    shim_lock();
    signal_watch(SIGINT, &watcher);
    signal_watch(SIGTERM, &watcher);
    signal_watch(SIGHUP, &watcher);
    shim_unlock();
}

static void (*real_exit)(int status);

static void on_quick_exit(void)
{
    save_what_is_left("called quick_exit");
}

/* libc's quick_exit does not come through our _exit. The first handler to be registered is the last to run. */
__attribute__((constructor)) static void watch_quick_exit(void)
{
    at_quick_exit(on_quick_exit);
}

/* A signal handler may call _exit, and must not be the one to look it up. */
__attribute__((constructor)) static void find_real_exit(void)
{
    real_exit = real_dlsym(RTLD_NEXT, "_exit");
}

SHIM_EXPORT void _exit(int status)
{
    save_what_is_left("called _exit");
    if (!real_exit)
        find_real_exit();
    real_exit(status);
    __builtin_unreachable();
}

SHIM_EXPORT void _Exit(int status)
{
    _exit(status);
}
