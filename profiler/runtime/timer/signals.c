/* Keeps our handler installed and our signal unblocked, even if the program resets or blocks all signals. The program
 * still reads back what it set. If it uses this very signal itself, it receives it even while it has it blocked. */
#include "profiler/runtime/timer/timer.h"

static bool (*sampler)(const siginfo_t *info, const ucontext_t *context);
static struct sigaction programs_action;
static TRACE_THREAD_LOCAL bool is_blocked_by_program;

static void on_signal(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    bool was_sample = sampler(info, context);
    errno = saved_errno;
    if (was_sample || programs_action.sa_handler == SIG_IGN)
        return;
    if (programs_action.sa_handler == SIG_DFL) {
        NEXT(sigaction)(number, &programs_action, NULL);
        raise(number);
    } else if (programs_action.sa_flags & SA_SIGINFO) {
        programs_action.sa_sigaction(number, info, context);
    } else {
        programs_action.sa_handler(number);
    }
}

void signals_take_over(bool (*take_sample)(const siginfo_t *info, const ucontext_t *context))
{
    sampler = take_sample;
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    NEXT(sigaction)(SAMPLE_SIGNAL, &action, &programs_action);
}

void signals_discard(void)
{
    NEXT(sigaction)(SAMPLE_SIGNAL, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

void signals_unblock(bool seems_blocked)
{
    sigset_t ours, before;
    sigemptyset(&ours);
    sigaddset(&ours, SAMPLE_SIGNAL);
    NEXT(pthread_sigmask)(SIG_UNBLOCK, &ours, &before);
    is_blocked_by_program = seems_blocked || sigismember(&before, SAMPLE_SIGNAL);
}

bool signals_seem_blocked(void)
{
    return is_blocked_by_program;
}

static int change_mask(int (*change)(int, const sigset_t *, sigset_t *), int how, const sigset_t *set, sigset_t *old)
{
    if (!sampler)
        return change(how, set, old);
    sigset_t without;
    bool seemed_blocked = is_blocked_by_program, is_named = set && sigismember(set, SAMPLE_SIGNAL);
    if (is_named && how != SIG_UNBLOCK) {
        without = *set;
        sigdelset(&without, SAMPLE_SIGNAL);
        set = &without;
    }
    int result = change(how, set, old);
    if (result == 0 && old && seemed_blocked)
        sigaddset(old, SAMPLE_SIGNAL);
    if (result == 0 && set && (is_named || how == SIG_SETMASK))
        is_blocked_by_program = is_named && how != SIG_UNBLOCK;
    return result;
}

EXPORT int pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    return change_mask(NEXT(pthread_sigmask), how, set, old);
}

EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    return change_mask(NEXT(sigprocmask), how, set, old);
}

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!sampler || number != SAMPLE_SIGNAL)
        return NEXT(sigaction)(number, action, old);
    struct sigaction before = programs_action;
    if (action)
        programs_action = *action;
    if (old)
        *old = before;
    return 0;
}

static sighandler_t change_handler(sighandler_t (*change)(int, sighandler_t), int number, sighandler_t handler)
{
    if (!sampler || number != SAMPLE_SIGNAL)
        return change(number, handler);
    sighandler_t before = programs_action.sa_handler;
    programs_action = (struct sigaction){.sa_handler = handler};
    return before;
}

EXPORT sighandler_t signal(int number, sighandler_t handler)
{
    return change_handler(NEXT(signal), number, handler);
}

/* In strict ISO C mode, `signal` is compiled to this. */
EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    return change_handler(NEXT(__sysv_signal), number, handler);
}
