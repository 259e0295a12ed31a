/* A loop on a bare display, through the real libdrm. Needs tests/layers/kms.c.
 *
 *   page_flips STYLE [FRAMES]
 *
 * Each frame works for 3 ms, sleeps for 10 ms in a poll of something else, and waits for its flip in the way that STYLE
 * names: poll, select, epoll, read (inside drmHandleEvent), handler (as read, but it draws in the event's handler),
 * atomic (as poll) or blocking (inside an atomic commit). With `limiter` it flips nothing and only sleeps. */
#include "workload.h"

#include <dlfcn.h>
#include <poll.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/select.h>

enum { WANTS_EVENT = 1, NONBLOCK = 0x200, CRTC = 7 };

static const char *style;
static void *libdrm;
static int device[2], other[2], frames_left, flips_due;

#define DRM(result, name, ...) ((result(*)(__VA_ARGS__))dlsym(libdrm, #name))

static int is(const char *name)
{
    return strcmp(style, name) == 0;
}

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int flip(void)
{
    void *user = (void *)(intptr_t)device[1];
    flips_due += !is("blocking");
    if (!is("atomic") && !is("blocking"))
        return DRM(int, drmModePageFlip, int, uint32_t, uint32_t, uint32_t, void *)(device[0], CRTC, 1, WANTS_EVENT,
                                                                                    user);
    void *request = DRM(void *, drmModeAtomicAlloc, void)();
    DRM(int, drmModeAtomicAddProperty, void *, uint32_t, uint32_t, uint64_t)(request, CRTC, 1, 1);
    int result = DRM(int, drmModeAtomicCommit, int, void *, uint32_t,
                     void *)(device[0], request, is("atomic") ? WANTS_EVENT | NONBLOCK : 0, user);
    DRM(void, drmModeAtomicFree, void *)(request);
    return result;
}

static void draw_frame(void)
{
    for (double end = cpu_ms() + 3; cpu_ms() < end;)
        continue;
    glClear(GL_COLOR_BUFFER_BIT);
    eglSwapBuffers(display, surface);
    frames_left--;
    if (!is("limiter") && flip() != 0)
        die("the flip failed");
    poll(&(struct pollfd){other[0], POLLIN, 0}, 1, 10);
}

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, void *user)
{
    (void)sequence, (void)seconds, (void)microseconds;
    if (fd != device[0] || user != (void *)(intptr_t)device[1])
        die("the handler got the wrong arguments");
    flips_due--;
    if (is("handler") && frames_left > 0)
        draw_frame();
}

static void on_flip_of_crtc(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, unsigned crtc,
                            void *user)
{
    if (!is("atomic") || crtc != CRTC)
        die("a handler beyond the context's version was called, or with the wrong CRTC");
    on_flip(fd, sequence, seconds, microseconds, user);
}

static void wait_for_flip(int epoll)
{
    struct {
        int version;
        void *on_vblank, *on_flip, *on_flip_of_crtc;
    } handlers = {is("atomic") ? 3 : 2, NULL, is("atomic") ? NULL : on_flip, on_flip_of_crtc};
    fd_set set;
    FD_ZERO(&set);
    FD_SET(device[0], &set);
    if (is("poll") || is("atomic"))
        poll(&(struct pollfd){device[0], POLLIN, 0}, 1, -1);
    else if (is("select"))
        select(device[0] + 1, &set, NULL, NULL, NULL);
    else if (is("epoll"))
        epoll_wait(epoll, &(struct epoll_event){0}, 1, -1);
    if (DRM(int, drmHandleEvent, int, void *)(device[0], &handlers) != 0)
        die("no event came");
}

int main(int argc, char **argv)
{
    style = argc > 1 ? argv[1] : "poll";
    frames_left = argc > 2 ? atoi(argv[2]) : 8;
    libdrm = dlopen("libdrm.so.2", RTLD_NOW);
    int epoll = epoll_create1(0);
    if (!libdrm || pipe(device) || pipe(other) ||
        epoll_ctl(epoll, EPOLL_CTL_ADD, device[0], &(struct epoll_event){.events = EPOLLIN}))
        die("no libdrm");
    open_pbuffer(64, 64);
    while (frames_left > 0) {
        draw_frame();
        while (flips_due > 0)
            wait_for_flip(epoll);
    }
    return 0;
}
