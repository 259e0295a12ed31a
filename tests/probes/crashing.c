/* Crashes in frame 3, after two draws. CRASH says where: driver, own, abort, thread or kill. HANDLER says what the
 * program's own handler does: exit, _exit, chain or recover. It is set in frame 1, so after a whole run's capture
 * began, or with HANDLER_IS_LATE in the frame of the crash. */
#define _GNU_SOURCE
#define SCENE_ES 30
#include "../scenes/scene.h"

#include <pthread.h>
#include <signal.h>

static char *forbidden;
static const char *handling;
static struct sigaction earlier;

static void handle(int number, siginfo_t *info, void *interrupted)
{
    static const char words[] = "handled\n";
    if (info->si_addr != forbidden || write(STDOUT_FILENO, words, strlen(words)) < 0)
        _exit(9);
    usleep(100000); /* as a crash reporter takes its time */
    if (!strcmp(handling, "recover"))
        mprotect(forbidden, 1, PROT_READ | PROT_WRITE);
    else if (strcmp(handling, "chain") != 0)
        (handling[0] == '_' ? _exit : exit)(5);
    else if (earlier.sa_flags & SA_SIGINFO)
        earlier.sa_sigaction(number, info, interrupted);
    else
        signal(number, SIG_DFL);
}

static void setup(void)
{
    new_quad();
    new_program(QUAD_VS100, TEXTURE_FS100);
    new_texture(GL_TEXTURE_2D);
    forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void *touch(void *unused)
{
    *(volatile char *)forbidden = 1;
    return unused;
}

static void crash(const char *where)
{
    pthread_t thread;
    if (!strcmp(where, "driver"))
        glBufferSubData(GL_ARRAY_BUFFER, 0, 1, forbidden);
    else if (!strcmp(where, "own"))
        touch(NULL);
    else if (!strcmp(where, "thread") && pthread_create(&thread, NULL, touch, NULL) == 0)
        pthread_join(thread, NULL);
    else if (!strcmp(where, "abort"))
        abort();
    else if (usleep(300000) == 0)
        raise(SIGKILL);
}

/* So that the shim's writer is still busy at the crash. */
static void upload_much(void)
{
    enum { BYTES = 8 << 20 };
    new_buffer(GL_COPY_WRITE_BUFFER, BYTES, exact_noise(BYTES, 1));
}

static void frame(int n)
{
    struct sigaction now;
    if (n == (getenv("HANDLER_IS_LATE") ? 3 : 1) && (handling = getenv("HANDLER")))
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handle, .sa_flags = SA_SIGINFO}, &earlier);
    noise_image(n);
    if (getenv("BACKLOG") && n == 3)
        upload_much();
    draw_tile(0, 2);
    draw_tile(3, 2);
    if (n == (int)strtol(getenv("CRASH_FRAME") ?: "3", NULL, 10))
        crash(getenv("CRASH"));
    if (n == FRAMES - 1 && sigaction(SIGSEGV, NULL, &now) == 0)
        puts(now.sa_sigaction == handle ? "its own handler" : "another handler");
}
