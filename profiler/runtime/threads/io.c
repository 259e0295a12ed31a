/* Hooks calls that only sometimes block: I/O, and waiting for a child. They are recorded afterwards, if they blocked.
 * For a pipe or an eventfd we can tell which thread ended the wait; for a socket, which thread sent the request. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#include "profiler/runtime/threads/waits.h"

#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/hash.h"

enum { SHORTEST_WAIT_NS = 20000, NO_DESCRIPTOR = -1 };

static TRACE_THREAD_LOCAL struct {
    bool is_waiting;
    long blocks; /* voluntary context switches, when last asked */
} own;

void io_abandon(void)
{
    if (!own.is_waiting)
        return;
    own.is_waiting = false;
    trace->io_waiters--;
    if (trace_slot())
        atomic_store_explicit(&trace_slot()->io_since_ns, 0, memory_order_relaxed);
}

/* Returns 0 if nothing is being recorded. */
static int64_t io_begin(void)
{
    struct trace_slot *slot = trace && !trace->paused ? trace_slot() : NULL;
    if (!slot)
        return 0;
    io_abandon();
    int64_t now = clock_now_ns();
    atomic_store_explicit(&slot->io_since_ns, now, memory_order_relaxed);
    own.is_waiting = true;
    trace->io_waiters++;
    return now;
}

/* Gives both ends of a pipe the same id in every process. All eventfds share one inode, so those use pid and fd. */
static void identify(int fd, struct trace_event *event)
{
    struct stat64 status;
    event->kind = WAIT_IO;
    if (fd < 0 || fstat64(fd, &status) != 0)
        return;
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
        event->object = hash_pair(status.st_dev, status.st_ino);
    else if (!(status.st_mode & S_IFMT))
        event->object = hash_pair(getpid(), fd);
    event->kind = S_ISSOCK(status.st_mode) ? WAIT_SOCKET : WAIT_IO;
}

static bool has_blocked(void)
{
    struct rusage usage;
    long before = own.blocks;
    return getrusage(RUSAGE_THREAD, &usage) == 0 && (own.blocks = usage.ru_nvcsw) != before;
}

/* `id` is the file descriptor, or for WAIT_CHILD the child's pid. */
static void io_end(int64_t start_ns, enum wait_kind kind, int id)
{
    if (!start_ns)
        return;
    int saved_errno = errno;
    int64_t now = clock_now_ns();
    io_abandon();
    if (now - start_ns >= SHORTEST_WAIT_NS && has_blocked()) {
        struct trace_event event = {.type = EVENT_LATE_WAIT, .kind = kind, .time_ns = now, .other = now - start_ns};
        if (kind == WAIT_IO)
            identify(id, &event);
        else
            event.object = id > 0 ? id : 0;
        trace_write_stack(event, NULL);
    }
    errno = saved_errno;
}

/* Returns the time, or 0 if no thread is waiting for I/O and the write need not be recorded. */
static int64_t write_begin(void)
{
    return trace && trace->io_waiters ? clock_now_ns() : 0;
}

static void write_end(int64_t time_ns, int fd)
{
    int saved_errno = errno;
    struct trace_event event = {.type = EVENT_WAKE, .time_ns = time_ns};
    if (time_ns)
        identify(fd, &event);
    if (event.object)
        trace_write_stack(event, NULL);
    errno = saved_errno;
}

static int first_ready(const struct pollfd *watched, nfds_t count, int result)
{
    for (nfds_t i = 0; result > 0 && i < count; i++)
        if (watched[i].revents & POLLIN)
            return watched[i].fd;
    return NO_DESCRIPTOR;
}

static int first_set(const fd_set *set, int count, int result)
{
    for (int fd = 0; result > 0 && set && fd < count && fd < FD_SETSIZE; fd++)
        if (FD_ISSET(fd, set))
            return fd;
    return NO_DESCRIPTOR;
}

/* The expression `id` may use `result`. */
#define HOOK(kind, id, type, name, parameters, ...) \
    EXPORT type name parameters;                    \
    EXPORT type name parameters                     \
    {                                               \
        int64_t start = io_begin();                 \
        type result = NEXT(name)(__VA_ARGS__);      \
        io_end(start, kind, id);                    \
        return result;                              \
    }

#define IO(id, ...) HOOK(WAIT_IO, id, __VA_ARGS__)
#define OUTSIDE_IO(...) IO(NO_DESCRIPTOR, __VA_ARGS__)

#define WRITE(type, name, parameters, ...)                  \
    EXPORT type name parameters                             \
    {                                                       \
        int64_t waking = write_begin(), start = io_begin(); \
        type result = NEXT(name)(__VA_ARGS__);              \
        io_end(start, WAIT_IO, NO_DESCRIPTOR);              \
        write_end(waking, fd);                              \
        return result;                                      \
    }

/* clang-format off */
IO(fd, ssize_t, read, (int fd, void *data, size_t size), fd, data, size)
IO(fd, ssize_t, __read_chk, (int fd, void *data, size_t size, size_t room), fd, data, size, room)
IO(fd, ssize_t, readv, (int fd, const struct iovec *parts, int count), fd, parts, count)
IO(fd, int, eventfd_read, (int fd, eventfd_t *value), fd, value)
IO(first_ready(fds, count, result), int, poll, (struct pollfd *fds, nfds_t count, int ms), fds, count, ms)
IO(first_ready(fds, count, result), int, __poll_chk, (struct pollfd *fds, nfds_t count, int ms, size_t room),
   fds, count, ms, room)
IO(first_ready(fds, count, result), int, ppoll,
   (struct pollfd *fds, nfds_t count, const struct timespec *limit, const sigset_t *mask), fds, count, limit, mask)
IO(first_set(in, count, result), int, select, (int count, fd_set *in, fd_set *out, fd_set *odd, struct timeval *limit),
   count, in, out, odd, limit)
IO(first_set(in, count, result), int, pselect,
   (int count, fd_set *in, fd_set *out, fd_set *odd, const struct timespec *limit, const sigset_t *mask),
   count, in, out, odd, limit, mask)

WRITE(ssize_t, write, (int fd, const void *data, size_t size), fd, data, size)
WRITE(ssize_t, writev, (int fd, const struct iovec *parts, int count), fd, parts, count)
WRITE(int, eventfd_write, (int fd, eventfd_t value), fd, value)

OUTSIDE_IO(ssize_t, pread, (int fd, void *data, size_t size, off_t at), fd, data, size, at)
OUTSIDE_IO(ssize_t, pread64, (int fd, void *data, size_t size, off64_t at), fd, data, size, at)
OUTSIDE_IO(ssize_t, pwrite, (int fd, const void *data, size_t size, off_t at), fd, data, size, at)
OUTSIDE_IO(ssize_t, pwrite64, (int fd, const void *data, size_t size, off64_t at), fd, data, size, at)
OUTSIDE_IO(int, fsync, (int fd), fd)
OUTSIDE_IO(int, fdatasync, (int fd), fd)
OUTSIDE_IO(int, epoll_wait, (int fd, struct epoll_event *events, int count, int ms), fd, events, count, ms)
OUTSIDE_IO(int, epoll_pwait, (int fd, struct epoll_event *events, int count, int ms, const sigset_t *mask),
           fd, events, count, ms, mask)
IO(fd, ssize_t, recv, (int fd, void *data, size_t size, int flags), fd, data, size, flags)
IO(fd, ssize_t, recvmsg, (int fd, struct msghdr *message, int flags), fd, message, flags)
IO(fd, ssize_t, recvfrom, (int fd, void *data, size_t size, int flags, __SOCKADDR_ARG peer, socklen_t *length),
           fd, data, size, flags, peer, length)
WRITE(ssize_t, send, (int fd, const void *data, size_t size, int flags), fd, data, size, flags)
WRITE(ssize_t, sendmsg, (int fd, const struct msghdr *message, int flags), fd, message, flags)
OUTSIDE_IO(int, accept, (int fd, __SOCKADDR_ARG peer, socklen_t *length), fd, peer, length)
OUTSIDE_IO(int, accept4, (int fd, __SOCKADDR_ARG peer, socklen_t *length, int flags), fd, peer, length, flags)
OUTSIDE_IO(int, connect, (int fd, __CONST_SOCKADDR_ARG peer, socklen_t length), fd, peer, length)

HOOK(WAIT_CHILD, result, pid_t, wait, (int *status), status)
HOOK(WAIT_CHILD, result, pid_t, waitpid, (pid_t pid, int *status, int flags), pid, status, flags)
HOOK(WAIT_CHILD, result, pid_t, wait3, (int *status, int flags, struct rusage *usage), status, flags, usage)
HOOK(WAIT_CHILD, result, pid_t, wait4, (pid_t pid, int *status, int flags, struct rusage *usage), pid, status, flags, usage)
HOOK(WAIT_CHILD, result == 0 && info ? info->si_pid : 0, int, waitid, (idtype_t type, id_t id, siginfo_t *info, int flags),
     type, id, info, flags)
/* clang-format on */
