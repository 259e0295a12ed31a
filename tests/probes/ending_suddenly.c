/* Draws four frames, and then ends as ENDING says: by _exit (0), quick_exit (-1) or the signal of that number. Before
 * that, a child of vfork calls _exit, and the program checks that it sees the signal's default action. */
#define _GNU_SOURCE
#define SCENE_ES 20
#include "../scenes/scene.h"

#include <fcntl.h>
#include <signal.h>

static void setup(void)
{
    new_quad();
    new_program(QUAD_VS100, TEXTURE_FS100);
}

static void fill_standard_error(void)
{
    int flags = fcntl(STDERR_FILENO, F_GETFL);
    fcntl(STDERR_FILENO, F_SETFL, flags | O_NONBLOCK);
    while (write(STDERR_FILENO, "x", 1) == 1)
        continue;
    fcntl(STDERR_FILENO, F_SETFL, flags);
}

static void frame(int n)
{
    // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork): it is what this tries
    if (n == 1 && vfork() == 0)
        _exit(0);
    if (n == 4) {
        int number = (int)strtol(getenv("ENDING") ?: "", NULL, 10);
        struct sigaction action;
        if (getenv("FILL_STDERR"))
            fill_standard_error();
        if (number < 0)
            quick_exit(7);
        if (!number)
            _exit(7);
        EXPECT(sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
        raise(number);
    }
    clear();
    draw_rect(n, n, 32, 32);
}
