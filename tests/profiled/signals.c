/* Does to all signals what daemons and shells do, and checks that it reads back what it set. */
#include <errno.h>
#include <signal.h>

#include "work.h"

static volatile sig_atomic_t received;

static void on_signal(int number)
{
    received += number > 0;
}

static SEPARATE void work_with_all_blocked(void)
{
    WORK_MS(100);
}

int main(void)
{
    sigset_t all, now;
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
        if (signal(number, on_signal) != SIG_DFL || raise(number) != 0 || signal(number, SIG_DFL) != on_signal)
            return 1;
    }
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    errno = EDOM;
    work_with_all_blocked();
    sigprocmask(SIG_BLOCK, NULL, &now);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        if (!sigismember(&now, number))
            return 2;
    return errno != EDOM || received != SIGRTMAX - SIGRTMIN + 1 ? 3 : 0;
}
