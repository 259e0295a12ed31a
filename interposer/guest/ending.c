#include "interposer/guest/ending.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/thread.h"
#include "interposer/guest/streams.h"
#include "interposer/shim.h"

static _Noreturn void cut_short(const char *cause)
{
    static atomic_bool has_been_here;
    if (!atomic_exchange(&has_been_here, true)) {
        message("the program's exit handlers %s, so it was ended without the rest of them", cause);
        streams_flush_stdio();
    }
    _exit(0);
}

static void on_crash(int number)
{
    (void)number;
    cut_short("crashed while it was still at work");
}

/* By a lock that is never released, since a sandbox that allows threads allows that. */
static void sleep_ms(int ms)
{
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    mutex_lock_within(&lock, ms);
}

static void *watch_handlers(void *unused)
{
    (void)unused;
    sleep_ms(EXIT_HANDLERS_MS);
    cut_short("did not finish in time");
}

/* Even a message or a flush can block. */
static void *watch_last_flush(void *unused)
{
    (void)unused;
    sleep_ms(EXIT_HANDLERS_MS + LAST_FLUSH_MS);
    _exit(0);
}

static bool start_watchdogs(void)
{
    pthread_t thread;
    return thread_start(&thread, "glspy-exit", watch_last_flush, NULL) && pthread_detach(thread) == 0 &&
           thread_start(&thread, "glspy-exit", watch_handlers, NULL) && pthread_detach(thread) == 0;
}

void end_program(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
    bool is_watched = start_watchdogs();
    for (size_t i = 0; i < LENGTH(crashes); i++) {
        struct sigaction action;
        /* A sandbox's own handler of SIGSYS does work that the exit handlers need. */
        if (crashes[i] == SIGSYS && (sigaction(SIGSYS, NULL, &action) != 0 || action.sa_handler != SIG_DFL))
            continue;
        sigaction(crashes[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_NODEFER | SA_ONSTACK}, NULL);
    }
    streams_flush_stdio();
    streams_flush_cxx();
    if (!is_watched)
        cut_short("cannot be run safely without a further thread");
    exit(0);
}
