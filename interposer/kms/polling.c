/* A program waits for its page flip with poll, select or epoll. While one is due, such a call is a wait for the
 * display. At all other times these functions only pass the call on. */
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "interposer/kms/page_flips.h"
#include "interposer/loader/driver.h"
#include "interposer/shim.h"
#include "interposer/timing/thread_time.h"

int __poll_chk(struct pollfd *fds, nfds_t count, int ms, size_t room);

/* Where a 32-bit system has a 64-bit time_t, the headers give some functions other symbols. */
#if defined(__USE_TIME_BITS64) && __TIMESIZE == 32
#define TIME64(name) "__" #name "64"
#else
#define TIME64(name) #name
#endif

/* Signal handlers call these, where a lookup is not safe. */
#define POLLING_FUNCTIONS(X)    \
    X(poll, "poll")             \
    X(__poll_chk, "__poll_chk") \
    X(ppoll, TIME64(ppoll))     \
    X(select, TIME64(select))   \
    X(pselect, TIME64(pselect)) \
    X(epoll_wait, "epoll_wait") \
    X(epoll_pwait, "epoll_pwait")

static struct {
#define DECLARE(name, symbol) __typeof__(name) *(name);
    POLLING_FUNCTIONS(DECLARE)
} next;

__attribute__((constructor)) static void look_up(void)
{
#define LOOK_UP(name, symbol) next.name = real_dlsym(RTLD_NEXT, symbol);
    POLLING_FUNCTIONS(LOOK_UP)
}

static bool polls(int fd, const struct pollfd *fds, nfds_t count)
{
    for (nfds_t i = 0; fds && i < count; i++)
        if (fds[i].fd == fd)
            return true;
    return false;
}

static bool selects(int fd, const fd_set *set, int count)
{
    return set && fd < count && FD_ISSET(fd, set);
}

/* `watches_flip` may use `flip_fd`. Another library's constructor may call before ours has run. */
#define PASS_ON(watches_flip, name, ...)                          \
    __typeof__(name) *real = next.name ?: (look_up(), next.name); \
    int flip_fd = page_flip_descriptor();                         \
    if (flip_fd < 0 || !(watches_flip))                           \
        return real(__VA_ARGS__);                                 \
    int64_t start_ns = wait_begin();                              \
    int result = real(__VA_ARGS__), saved_errno = errno;          \
    wait_end(WAIT_SWAP, start_ns);                                \
    errno = saved_errno;                                          \
    return result

SHIM_EXPORT int poll(struct pollfd *fds, nfds_t count, int ms)
{
    PASS_ON(polls(flip_fd, fds, count), poll, fds, count, ms);
}

SHIM_EXPORT int __poll_chk(struct pollfd *fds, nfds_t count, int ms, size_t room)
{
    PASS_ON(polls(flip_fd, fds, count), __poll_chk, fds, count, ms, room);
}

SHIM_EXPORT int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *limit, const sigset_t *mask)
{
    PASS_ON(polls(flip_fd, fds, count), ppoll, fds, count, limit, mask);
}

SHIM_EXPORT int select(int count, fd_set *in, fd_set *out, fd_set *odd, struct timeval *limit)
{
    PASS_ON(selects(flip_fd, in, count), select, count, in, out, odd, limit);
}

SHIM_EXPORT int pselect(int count, fd_set *in, fd_set *out, fd_set *odd, const struct timespec *limit,
                        const sigset_t *mask)
{
    PASS_ON(selects(flip_fd, in, count), pselect, count, in, out, odd, limit, mask);
}

/* Only the kernel knows what an epoll set holds. A program's main loop is taken to watch for its own flip. */
SHIM_EXPORT int epoll_wait(int fd, struct epoll_event *events, int count, int ms)
{
    PASS_ON(true, epoll_wait, fd, events, count, ms);
}

SHIM_EXPORT int epoll_pwait(int fd, struct epoll_event *events, int count, int ms, const sigset_t *mask)
{
    PASS_ON(true, epoll_pwait, fd, events, count, ms, mask);
}
