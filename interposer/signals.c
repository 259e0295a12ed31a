#include "interposer/signals.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/guest/sandbox.h"
#include "interposer/loader/driver.h"
#include "interposer/shim.h"

/* The C library's ways of setting a handler that have the form of signal(). A strict C program's signal() is
 * compiled to __sysv_signal. */
#define SIGNAL_FUNCTIONS(X) X(signal) X(bsd_signal) X(ssignal) X(sysv_signal) X(__sysv_signal) X(sigset)

#define DECLARE_REAL(name) static void *real_##name;
SIGNAL_FUNCTIONS(DECLARE_REAL)
DECLARE_REAL(sigaction)

enum { MAX_WATCHERS = 3 };

static struct watched_signal {
    const struct signal_watcher *watchers[MAX_WATCHERS];
    bool is_wrapped; /* the kernel should have our handler */

    /* Ours was replaced past our hooks, as by a bare system call. The replacement may call ours, so wrapping it in
     * turn could loop for ever. */
    bool was_displaced;

    /* The program's action. A new one goes into the spare slot, so that a running handler never reads half of it. */
    struct sigaction actions[2];
    int current;
} signals[NSIG];

BEFORE_SANITIZERS static void *find_real(void **slot, const char *name)
{
    if (!*slot)
        *slot = ((void *(*)(void *, const char *))real_dlsym_address())(RTLD_NEXT, name);
    return *slot;
}
#define REAL(name) find_real(&real_##name, #name)

/* A signal handler may call these functions, and must not be the one to look them up. */
__attribute__((constructor)) static void find_all_real(void)
{
#define FIND_REAL(name) REAL(name);
    SIGNAL_FUNCTIONS(FIND_REAL)
    FIND_REAL(sigaction)
}

BEFORE_SANITIZERS static int call_sigaction(int number, const struct sigaction *action, struct sigaction *previous)
{
    return ((__typeof__(sigaction) *)REAL(sigaction))(number, action, previous);
}

static struct sigaction program_action(int number)
{
    return signals[number].actions[__atomic_load_n(&signals[number].current, __ATOMIC_ACQUIRE)];
}

static void set_program_action(int number, const struct sigaction *action)
{
    int spare = !__atomic_load_n(&signals[number].current, __ATOMIC_RELAXED);
    signals[number].actions[spare] = *action;
    __atomic_store_n(&signals[number].current, spare, __ATOMIC_RELEASE);
}

static bool has_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static const struct signal_watcher *watcher_at(int number, int slot)
{
    return __atomic_load_n(&signals[number].watchers[slot], __ATOMIC_RELAXED);
}

static bool is_consumed(int number)
{
    for (int slot = 0; slot < MAX_WATCHERS; slot++) {
        const struct signal_watcher *watcher = watcher_at(number, slot);
        if (watcher && watcher->consumes)
            return true;
    }
    return false;
}

static int stack_flag(int number)
{
    for (int slot = 0; slot < MAX_WATCHERS; slot++) {
        const struct signal_watcher *watcher = watcher_at(number, slot);
        if (watcher && watcher->needs_full_stack)
            return 0;
    }
    return SA_ONSTACK;
}

/* The signal is delivered as the handler returns, so a core dump shows the place and the cause as without us. */
static void send_again(int number, siginfo_t *info)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_BLOCK, &only, NULL);
    if (!SANDBOX_ALLOWS(rt_sigaction, number))
        _exit(128 + number);
    call_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (!SANDBOX_ALLOWS(rt_tgsigqueueinfo, getpid(), gettid(), number) ||
        syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, info) != 0)
        raise(number);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    struct sigaction action = program_action(number), reset = action;
    bool is_fatal = action.sa_handler == SIG_DFL && !is_consumed(number);
    for (int slot = 0; slot < MAX_WATCHERS; slot++) {
        const struct signal_watcher *watcher = watcher_at(number, slot);
        if (watcher)
            watcher->on_signal(number, is_fatal);
    }
    if (is_fatal)
        send_again(number, info);
    errno = saved_errno;
    if (!has_handler(&action))
        return;
    reset.sa_handler = SIG_DFL;
    if (action.sa_flags & SA_RESETHAND)
        set_program_action(number, &reset);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
}

/* Takes what the kernel has as the program's action, and puts our handler in front of it with the program's mask and
 * flags. Where the program has no handler, ours must interrupt no system call and must survive a stack overflow. */
static void wrap_action(int number)
{
    int saved_errno = errno;
    struct watched_signal *watched = &signals[number];
    struct sigaction action;
    if (!watched->was_displaced && call_sigaction(number, NULL, &action) == 0 && action.sa_sigaction != on_signal) {
        set_program_action(number, &action);
        watched->is_wrapped = action.sa_handler != SIG_IGN || is_consumed(number);
        action.sa_flags &= (int)~SA_RESETHAND;
        action.sa_flags |= SA_SIGINFO | (has_handler(&action) ? 0 : SA_RESTART | stack_flag(number));
        action.sa_sigaction = on_signal;
        if (watched->is_wrapped)
            call_sigaction(number, &action, NULL);
    }
    errno = saved_errno;
}

BEFORE_SANITIZERS static bool is_watched(int number)
{
    for (int slot = 0; slot < MAX_WATCHERS && number > 0 && number < NSIG; slot++)
        if (__atomic_load_n(&signals[number].watchers[slot], __ATOMIC_RELAXED))
            return true;
    return false;
}

/* Returns whether the kernel's handler is ours. */
static bool check_handler(int number, sighandler_t handler)
{
    bool is_ours = (void *)handler == (void *)on_signal;
    signals[number].was_displaced |= signals[number].is_wrapped && !is_ours && handler != SIG_DFL && handler != SIG_IGN;
    return is_ours;
}

SHIM_EXPORT BEFORE_SANITIZERS int sigaction(int number, const struct sigaction *action, struct sigaction *previous)
{
    struct sigaction replaced;
    if (!is_watched(number))
        return call_sigaction(number, action, previous);
    if (call_sigaction(number, action, &replaced) != 0)
        return -1;
    if (check_handler(number, replaced.sa_handler))
        replaced = program_action(number);
    if (previous)
        *previous = replaced;
    wrap_action(number);
    return 0;
}

BEFORE_SANITIZERS static sighandler_t set_handler(void *real, int number, sighandler_t handler)
{
    sighandler_t previous = ((__typeof__(signal) *)real)(number, handler);
    if (!is_watched(number))
        return previous;
    if (previous != SIG_ERR && previous != SIG_HOLD && check_handler(number, previous))
        previous = program_action(number).sa_handler;
    wrap_action(number);
    return previous;
}

#define DEFINE_HOOK(name)                                                             \
    sighandler_t name(int number, sighandler_t handler);                              \
    SHIM_EXPORT BEFORE_SANITIZERS sighandler_t name(int number, sighandler_t handler) \
    {                                                                                 \
        return set_handler(REAL(name), number, handler);                              \
    }
SIGNAL_FUNCTIONS(DEFINE_HOOK)

/* Returns whether a slot held `from`. */
static bool replace_watcher(int number, const struct signal_watcher *from, const struct signal_watcher *to)
{
    for (int slot = 0; slot < MAX_WATCHERS; slot++) {
        if (watcher_at(number, slot) == from) {
            __atomic_store_n(&signals[number].watchers[slot], to, __ATOMIC_RELAXED);
            return true;
        }
    }
    return false;
}

void signal_watch(int number, const struct signal_watcher *watcher)
{
    if (SANDBOX_ALLOWS(rt_sigaction, number) && SANDBOX_ALLOWS(rt_sigreturn, 0) &&
        !replace_watcher(number, watcher, watcher) && replace_watcher(number, NULL, watcher))
        wrap_action(number);
}

void signal_unwatch(int number, const struct signal_watcher *watcher)
{
    struct sigaction action;
    if (!replace_watcher(number, watcher, NULL) || is_watched(number) || !SANDBOX_ALLOWS(rt_sigaction, number))
        return;
    if (call_sigaction(number, NULL, &action) == 0 && check_handler(number, action.sa_handler)) {
        action = program_action(number);
        call_sigaction(number, &action, NULL);
    }
    signals[number].is_wrapped = false;
}
