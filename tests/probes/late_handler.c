/* Sets a handler for SIGUSR1 only after it has drawn, in one way after another, and raises the signal after each. It
 * checks that its handler runs and is reported as it would be without glspy. */
#define SCENE_ES 20
#include "../scenes/scene.h"

#include <signal.h>

static volatile sig_atomic_t calls, had_mask;

static void count(int number)
{
    calls += number == SIGUSR1;
}

static void count_with_info(int number, siginfo_t *info, void *context)
{
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    had_mask = sigismember(&blocked, SIGUSR2);
    calls += info->si_signo == number && context;
}

static struct sigaction reported(void)
{
    struct sigaction action;
    sigaction(SIGUSR1, NULL, &action);
    return action;
}

static void raise_and_draw(int expected_calls)
{
    raise(SIGUSR1);
    CHECK(calls == expected_calls, "the handler did not run");
    for (int i = 0; i < 3; i++) {
        glClear(GL_COLOR_BUFFER_BIT);
        eglSwapBuffers(display, eglGetCurrentSurface(EGL_DRAW));
    }
}

static void setup(void)
{
}

static void frame(int unused)
{
    (void)unused;
    eglSwapBuffers(display, eglGetCurrentSurface(EGL_DRAW));
    CHECK(reported().sa_handler == SIG_DFL, "a handler shows that the program did not set");
    CHECK(signal(SIGUSR1, count) == SIG_DFL && reported().sa_handler == count, "signal() is misreported");
    raise_and_draw(1);

    struct sigaction action = {.sa_sigaction = count_with_info, .sa_flags = SA_SIGINFO}, previous;
    sigaddset(&action.sa_mask, SIGUSR2);
    CHECK(sigaction(SIGUSR1, &action, &previous) == 0 && previous.sa_handler == count, "the old handler is wrong");
    CHECK(reported().sa_sigaction == count_with_info && !(reported().sa_flags & SA_RESTART), "the action is wrong");
    raise_and_draw(2);
    CHECK(had_mask, "the handler ran without its mask");

    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count, .sa_flags = SA_RESETHAND}, NULL);
    raise_and_draw(3);
    CHECK(signal(SIGUSR1, SIG_IGN) == SIG_DFL, "a one-shot handler stayed");
    raise_and_draw(3);
    exit(0);
}
