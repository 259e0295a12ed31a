#include "interposer/control/trigger_signal.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>

#include "interposer/loader/driver.h"
#include "interposer/shim.h"

/* The C library's ways of setting a handler that have the form of signal(). A strict C program's signal() is
 * compiled to __sysv_signal. */
#define SIGNAL_FUNCTIONS(X) X(signal) X(bsd_signal) X(ssignal) X(sysv_signal) X(__sysv_signal) X(sigset)

#define DECLARE_REAL(name) static void *real_##name;
SIGNAL_FUNCTIONS(DECLARE_REAL)
DECLARE_REAL(sigaction)

static int trigger; /* 0 until the trigger has started */
static int has_arrived;

/* The program's action. A new one goes into the spare slot, so that a running handler never reads half of it. */
static struct sigaction program_actions[2];
static int current_action;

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

static struct sigaction program_action(void)
{
    return program_actions[__atomic_load_n(&current_action, __ATOMIC_ACQUIRE)];
}

static void set_program_action(const struct sigaction *action)
{
    int spare = !__atomic_load_n(&current_action, __ATOMIC_RELAXED);
    program_actions[spare] = *action;
    __atomic_store_n(&current_action, spare, __ATOMIC_RELEASE);
}

static bool has_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    struct sigaction action = program_action(), reset = action;
    __atomic_store_n(&has_arrived, 1, __ATOMIC_RELAXED);
    if (!has_handler(&action))
        return;
    reset.sa_handler = SIG_DFL;
    if (action.sa_flags & SA_RESETHAND)
        set_program_action(&reset);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
}

/* Takes what the kernel has for the program's action, and puts our handler in front of it, with the program's mask and
 * flags. Without a handler of the program's, the signal must interrupt no system call. */
static void wrap_action(int number)
{
    int saved_errno = errno;
    struct sigaction action;
    if (call_sigaction(number, NULL, &action) == 0 && action.sa_sigaction != on_signal) {
        set_program_action(&action);
        action.sa_flags = (int)(action.sa_flags & ~SA_RESETHAND) | SA_SIGINFO | (has_handler(&action) ? 0 : SA_RESTART);
        action.sa_sigaction = on_signal;
        call_sigaction(number, &action, NULL);
    }
    errno = saved_errno;
}

BEFORE_SANITIZERS static bool is_trigger(int number)
{
    return number && number == __atomic_load_n(&trigger, __ATOMIC_RELAXED);
}

SHIM_EXPORT BEFORE_SANITIZERS int sigaction(int number, const struct sigaction *action, struct sigaction *previous)
{
    int status = call_sigaction(number, action, previous);
    if (status != 0 || !is_trigger(number))
        return status;
    if (previous && previous->sa_sigaction == on_signal)
        *previous = program_action();
    wrap_action(number);
    return 0;
}

BEFORE_SANITIZERS static sighandler_t set_handler(void *real, int number, sighandler_t handler)
{
    sighandler_t previous = ((__typeof__(signal) *)real)(number, handler);
    if (!is_trigger(number))
        return previous;
    if ((void *)previous == (void *)on_signal)
        previous = program_action().sa_handler;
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

void trigger_signal_start(int number)
{
    __atomic_store_n(&trigger, number, __ATOMIC_RELAXED);
    wrap_action(number);
}

bool trigger_signal_take(void)
{
    /* A handler that was set past our hooks, as by a bare system call, is wrapped here, a frame later. */
    if (trigger)
        wrap_action(trigger);
    return __atomic_exchange_n(&has_arrived, 0, __ATOMIC_RELAXED);
}
