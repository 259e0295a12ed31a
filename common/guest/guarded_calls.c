/* Stands between our preloaded libraries and each function of libc that makes system calls for them. The linker's
 * --wrap sends their calls of NAME to __wrap_NAME here; the Makefile gives it every such name that this file defines.
 */
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "common/base/thread.h"
#include "common/guest/sandbox.h"

static enum call_verdict judge(enum system_call call, const long arguments[SYSTEM_CALL_ARGUMENTS])
{
    return &glspy_sandbox ? glspy_sandbox.judge(call, arguments) : CALL_ALLOWED;
}

bool sandbox_allows(enum system_call call, const long arguments[SYSTEM_CALL_ARGUMENTS])
{
    if (judge(call, arguments) == CALL_ALLOWED)
        return true;
    sandbox_note_refusal(call);
    errno = EPERM;
    return false;
}

#define MAY SANDBOX_ALLOWS
#define VERDICT(name, ...) judge(CALL_##name, (const long[SYSTEM_CALL_ARGUMENTS]){__VA_ARGS__})
/* For a call whose failure libc copes with. */
#define SURVIVES(name, ...) (VERDICT(name, __VA_ARGS__) != CALL_IS_FATAL || MAY(name, __VA_ARGS__))

/* Some functions have other symbols where a 32-bit system has a 64-bit time_t. */
#if defined(__USE_TIME_BITS64) && __TIMESIZE == 32
#define TIME64(usual, wide) wide
#else
#define TIME64(usual, wide) usual
#endif

static bool begin_call(void)
{
    if (&glspy_sandbox)
        ++*glspy_sandbox.calls_under_way;
    return true;
}

static void end_call(const bool *has_begun)
{
    if (&glspy_sandbox && *has_begun)
        --*glspy_sandbox.calls_under_way;
}

/* Defines a guard, in whose body `real` is libc's function. `uses_kernel` may look at the parameters. */
#define WRAP_EXPANDED(uses_kernel, type, symbol, parameters, ...)                                  \
    type __real_##symbol parameters;                                                               \
    type __wrap_##symbol parameters;                                                               \
    type __wrap_##symbol parameters                                                                \
    {                                                                                              \
        __attribute__((cleanup(end_call), unused)) bool has_begun = (uses_kernel) && begin_call(); \
        type(*real) parameters = __real_##symbol;                                                  \
        __VA_ARGS__                                                                                \
    }
#define WRAP_IF(...) WRAP_EXPANDED(__VA_ARGS__)
#define WRAP(...) WRAP_IF(true, __VA_ARGS__)
#define GUARD_OR(refused, type, symbol, parameters, arguments, allowed) \
    WRAP(type, symbol, parameters, return (allowed) ? real arguments : (refused);)
#define GUARD(...) GUARD_OR(-1, __VA_ARGS__)

/* glibc keeps each thread's id, and gives it without the kernel as part of the id of the thread's clock. */
static pid_t remembered_tid(void)
{
    clockid_t clock = 0;
    pthread_getcpuclockid(pthread_self(), &clock);
    return ~(clock >> 3);
}

static pid_t remembered_pid;

static void remember_pid(void)
{
    remembered_pid = remembered_tid();
}

__attribute__((constructor(101))) static void start(void)
{
    remember_pid();
    pthread_atfork(NULL, NULL, remember_pid);
}

static bool may_stat(void)
{
    return MAY(newfstatat, AT_FDCWD);
}

static bool may_read_files(void)
{
    return MAY(openat, AT_FDCWD, 0, O_RDONLY | O_CLOEXEC) && may_stat() && MAY(read, 0) && MAY(close, 0);
}

static bool may_load_libraries(void)
{
    return may_read_files() && MAY(pread64, 0) && MAY(mmap, 0, 0, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_DENYWRITE) &&
           MAY(mprotect, 0, 0, PROT_READ);
}

static int has_name(struct dl_phdr_info *library, size_t size, void *name)
{
    (void)size;
    return strcmp(library->dlpi_name, name) == 0 || strcmp(basename(library->dlpi_name), name) == 0;
}

/* A library that is loaded already is found without the kernel. Even asking for any other opens files. */
static bool may_open_library(const char *name, int flags)
{
    if (!name || dl_iterate_phdr(has_name, (void *)name))
        return true;
    if (flags & RTLD_NOLOAD)
        return VERDICT(openat, AT_FDCWD, 0, O_RDONLY | O_CLOEXEC) == CALL_ALLOWED && may_read_files();
    return may_load_libraries();
}

static bool may_end_thread(void)
{
    return SURVIVES(rt_sigprocmask, SIG_BLOCK) && SURVIVES(madvise, 0, 0, MADV_DONTNEED) && SURVIVES(munmap, 0) &&
           MAY(exit, 0);
}

/* glibc falls back from clone3 to clone. */
static bool may_start_thread(void)
{
    enum {
        FLAGS = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM | CLONE_SETTLS |
                CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID
    };
    return SURVIVES(clone3, 0) && (VERDICT(clone3, 0) == CALL_ALLOWED || MAY(clone, FLAGS)) &&
           MAY(mmap, 0, 0, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1) &&
           MAY(mprotect, 0, 0, PROT_READ | PROT_WRITE) && SURVIVES(set_robust_list, 0) && MAY(rseq, 0) &&
           MAY(futex, 0) && may_end_thread();
}

/* A thread of ours that a later filter forbids to end waits for ever instead, and then counts as joined. */
struct own_thread {
    void *(*run)(void *), *argument;
    pthread_t id;
    struct own_thread *next_parked;
};

static struct own_thread *_Atomic parked_threads;

static void *run_own_thread(void *given)
{
    struct own_thread own = *(struct own_thread *)given;
    free(given);
    end_call(&(bool){true}); /* glibc's calls that start a thread have been made */
    void *result = own.run(own.argument);
    if (may_end_thread())
        return result;
    own.id = pthread_self();
    own.next_parked = parked_threads;
    while (!atomic_compare_exchange_weak(&parked_threads, &own.next_parked, &own))
        continue;
    for (sem_t never; sem_init(&never, 0, 0) == 0;)
        sem_wait(&never);
    return result;
}

static int guarded_create(__typeof__(pthread_create) *real, pthread_t *thread, const pthread_attr_t *attributes,
                          struct own_thread own)
{
    struct own_thread *given = may_start_thread() ? malloc(sizeof *given) : NULL;
    if (!given)
        return EPERM;
    *given = own;
    begin_call();
    int cause = real(thread, attributes, run_own_thread, given);
    end_call(&(bool){cause != 0});
    if (cause)
        free(given);
    return cause;
}

static int guarded_join(__typeof__(pthread_join) *real, pthread_t thread, void **result)
{
    if (may_end_thread())
        return real(thread, result);
    for (;;) {
        struct timespec soon = time_in_ms(1);
        if (pthread_timedjoin_np(thread, result, &soon) == 0)
            return 0;
        for (const struct own_thread *own = parked_threads; own; own = own->next_parked)
            if (pthread_equal(own->id, thread))
                return 0;
    }
}

/* glibc has used both calls for fstat, and browsers allow only the older one. */
static int guarded_fstat(int (*real)(int, struct stat *), int fd, struct stat *status)
{
    bool has_newer = VERDICT(newfstatat, fd, 0, 0, AT_EMPTY_PATH) == CALL_ALLOWED;
#if defined(__LP64__)
    bool is_newer_in_libc = __GLIBC__ == 2 && __GLIBC_MINOR__ >= 33 && __GLIBC_MINOR__ <= 38;
    if (has_newer && (is_newer_in_libc || VERDICT(fstat, fd) == CALL_ALLOWED))
        return real(fd, status);
    if (has_newer)
        return (int)syscall(SYS_newfstatat, fd, "", status, AT_EMPTY_PATH);
    return MAY(fstat, fd) ? (int)syscall(SYS_fstat, fd, status) : -1;
#else
    return has_newer || may_stat() ? real(fd, status) : -1;
#endif
}

/* The others are read without the kernel. */
static bool is_cpu_clock(clockid_t clock)
{
    return clock != CLOCK_MONOTONIC && clock != CLOCK_REALTIME;
}

/* Without these clocks, a thread seems never to wait. */
static int guarded_cpu_clock(int (*real)(clockid_t, struct timespec *), clockid_t clock, struct timespec *time)
{
    if (!MAY(clock_gettime, clock))
        return real(CLOCK_MONOTONIC, time);
    if (real(clock, time) == 0)
        return 0;
    sandbox_note_refusal(CALL_clock_gettime);
    return real(CLOCK_MONOTONIC, time);
}

/* Before version 2.37, glibc's qsort asks the kernel how much memory the machine has. This is a Shell sort. */
void __wrap_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void __wrap_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    for (size_t gap = count; gap > 1;) {
        gap = gap / 3 + 1;
        for (size_t i = gap; i < count; i++) {
            char *later = (char *)items + i * size;
            for (size_t at = i; at >= gap && compare(later - gap * size, later) > 0; at -= gap, later -= gap * size) {
                for (char *a = later - gap * size, *b = later; b < later + size; a++, b++) {
                    char kept = *a;
                    *a = *b;
                    *b = kept;
                }
            }
        }
    }
}

/* Reads the one further argument that some calls of a function have. */
#define ARGUMENT_AFTER(last, type)         \
    ({                                     \
        va_list list_;                     \
        va_start(list_, last);             \
        type value_ = va_arg(list_, type); \
        va_end(list_);                     \
        value_;                            \
    })

/* clang-format off */
WRAP(int, open64, (const char *path, int flags, ...),
     return MAY(openat, AT_FDCWD, 0, flags) ? real(path, flags, ARGUMENT_AFTER(flags, int)) : -1;)
WRAP(int, TIME64(fcntl64, __fcntl_time64), (int fd, int command, ...),
     long value = ARGUMENT_AFTER(command, long); return MAY(fcntl, fd, command, value) ? real(fd, command, value) : -1;)
WRAP(int, TIME64(prctl, __prctl_time64), (int option, ...),
     return MAY(prctl, option) ? real(option, ARGUMENT_AFTER(option, long), 0L, 0L, 0L) : -1;)
WRAP(void *, mremap, (void *at, size_t size, size_t new_size, int flags, ...),
     return MAY(mremap, 0, 0, 0, flags) ? real(at, size, new_size, flags) : MAP_FAILED;)
WRAP(int, TIME64(fstat64, __fstat64_time64), (int fd, struct stat *status), return guarded_fstat(real, fd, status);)
WRAP_IF(is_cpu_clock(clock), int, TIME64(clock_gettime, __clock_gettime64), (clockid_t clock, struct timespec *time),
        return is_cpu_clock(clock) ? guarded_cpu_clock(real, clock, time) : real(clock, time);)

GUARD(int, close, (int fd), (fd), MAY(close, fd))
GUARD(ssize_t, read, (int fd, void *data, size_t size), (fd, data, size), MAY(read, fd))
GUARD(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size), MAY(write, fd))
GUARD(ssize_t, pread64, (int fd, void *data, size_t size, off_t at), (fd, data, size, at), MAY(pread64, fd))
GUARD(ssize_t, pwrite64, (int fd, const void *data, size_t size, off_t at), (fd, data, size, at), MAY(pwrite64, fd))
GUARD(off_t, lseek64, (int fd, off_t at, int from), (fd, at, from), MAY(lseek, fd))
GUARD(int, ftruncate64, (int fd, off_t size), (fd, size), MAY(ftruncate, fd))
GUARD(int, memfd_create, (const char *name, unsigned flags), (name, flags), MAY(memfd_create, 0, flags))

GUARD(int, TIME64(stat64, __stat64_time64), (const char *path, struct stat *status), (path, status), may_stat())
GUARD(int, TIME64(lstat64, __lstat64_time64), (const char *path, struct stat *status), (path, status), may_stat())
GUARD(int, TIME64(fstatat64, __fstatat64_time64), (int folder, const char *path, struct stat *status, int flags),
      (folder, path, status, flags), may_stat())
GUARD(int, TIME64(utimensat, __utimensat64), (int folder, const char *path, const struct timespec *times, int flags),
      (folder, path, times, flags), MAY(utimensat, folder))
GUARD(int, access, (const char *path, int mode), (path, mode), MAY(access, 0))
GUARD(int, statfs64, (const char *path, struct statfs *status), (path, status), MAY(statfs, 0))
GUARD(int, chmod, (const char *path, mode_t mode), (path, mode), MAY(chmod, 0))
GUARD(int, chown, (const char *path, uid_t user, gid_t group), (path, user, group), MAY(chown, 0))
GUARD(int, mkdir, (const char *path, mode_t mode), (path, mode), MAY(mkdir, 0))
GUARD(int, mknod, (const char *path, mode_t mode, dev_t device), (path, mode, device), MAY(mknodat, AT_FDCWD, 0, mode))
GUARD(int, rename, (const char *from, const char *to), (from, to), MAY(rename, 0))
GUARD(int, unlink, (const char *path), (path), MAY(unlink, 0))
GUARD(int, unlinkat, (int folder, const char *path, int flags), (folder, path, flags), MAY(unlinkat, folder, 0, flags))
GUARD(ssize_t, readlink, (const char *path, char *text, size_t size), (path, text, size), MAY(readlink, 0))
GUARD_OR(NULL, char *, getcwd, (char *text, size_t size), (text, size), MAY(getcwd, 0))
GUARD_OR(NULL, char *, realpath, (const char *path, char *text), (path, text),
         MAY(getcwd, 0) && MAY(readlink, 0) && may_stat())
GUARD_OR(NULL, DIR *, opendir, (const char *path), (path), may_read_files() && MAY(getdents64, 0))
GUARD_OR(NULL, FILE *, fopen64, (const char *path, const char *mode), (path, mode), may_read_files())
GUARD_OR(NULL, void *, dlopen, (const char *name, int flags), (name, flags), may_open_library(name, flags))

GUARD_OR(MAP_FAILED, void *, mmap64, (void *at, size_t size, int access, int flags, int fd, off_t offset),
         (at, size, access, flags, fd, offset), MAY(mmap, 0, (long)size, access, flags, fd))
GUARD(int, munmap, (void *at, size_t size), (at, size), MAY(munmap, 0))
GUARD(int, mprotect, (void *at, size_t size, int access), (at, size, access), MAY(mprotect, 0, (long)size, access))
GUARD(int, madvise, (void *at, size_t size, int advice), (at, size, advice), MAY(madvise, 0, (long)size, advice))

GUARD(int, socket, (int family, int type, int protocol), (family, type, protocol), MAY(socket, family, type, protocol))
GUARD(int, bind, (int fd, const void *address, socklen_t size), (fd, address, size), MAY(bind, fd))
GUARD(int, connect, (int fd, const void *address, socklen_t size), (fd, address, size), MAY(connect, fd))
GUARD(int, listen, (int fd, int backlog), (fd, backlog), MAY(listen, fd))
GUARD(int, accept4, (int fd, void *address, socklen_t *size, int flags), (fd, address, size, flags),
      MAY(accept4, fd, 0, 0, flags))
GUARD(int, TIME64(getsockopt, __getsockopt64), (int fd, int level, int name, void *value, socklen_t *size),
      (fd, level, name, value, size), MAY(getsockopt, fd, level, name))
GUARD(ssize_t, TIME64(sendmsg, __sendmsg64), (int fd, const struct msghdr *message, int flags), (fd, message, flags),
      MAY(sendmsg, fd, 0, flags))
GUARD(ssize_t, TIME64(recvmsg, __recvmsg64), (int fd, struct msghdr *message, int flags), (fd, message, flags),
      MAY(recvmsg, fd, 0, flags))
GUARD(int, poll, (struct pollfd *watched, nfds_t count, int ms), (watched, count, ms), MAY(poll, 0, (long)count, ms))

GUARD_OR(remembered_pid, pid_t, getpid, (void), (), MAY(getpid, 0))
GUARD_OR(remembered_tid(), pid_t, gettid, (void), (), MAY(gettid, 0))
GUARD_OR(0, pid_t, getppid, (void), (), MAY(getppid, 0))
GUARD_OR((uid_t)getauxval(AT_EUID), uid_t, geteuid, (void), (), MAY(geteuid, 0))
GUARD(int, getrlimit64, (int resource, struct rlimit *limit), (resource, limit), MAY(prlimit64, 0, resource))
WRAP(int, TIME64(getrusage, __getrusage64), (int who, struct rusage *usage),
     *usage = (struct rusage){0}; return MAY(getrusage, who) ? real(who, usage) : -1;)
GUARD(int, TIME64(nanosleep, __nanosleep64), (const struct timespec *length, struct timespec *left), (length, left),
      MAY(clock_nanosleep, CLOCK_REALTIME))

GUARD(int, kill, (pid_t pid, int number), (pid, number), MAY(kill, pid, number))
GUARD(int, raise, (int number), (number), MAY(gettid, 0) && MAY(getpid, 0) && MAY(tgkill, remembered_pid, 0, number))
/* A handler of ours must also be able to return. */
WRAP(int, sigaction, (int number, const struct sigaction *action, struct sigaction *old),
     if (MAY(rt_sigaction, number) && MAY(rt_sigreturn, 0))
         return real(number, action, old);
     if (old)
         *old = (struct sigaction){0};
     return -1;)
GUARD_OR(EPERM, int, pthread_sigmask, (int how, const sigset_t *set, sigset_t *old), (how, set, old),
         MAY(rt_sigprocmask, SIG_BLOCK) && MAY(rt_sigprocmask, SIG_SETMASK))
GUARD(int, TIME64(sigtimedwait, __sigtimedwait64), (const sigset_t *set, siginfo_t *info, const struct timespec *limit),
      (set, info, limit), MAY(rt_sigtimedwait, 0))
GUARD(int, timer_create, (clockid_t clock, struct sigevent *event, timer_t *timer), (clock, event, timer),
      MAY(timer_create, clock))
GUARD(int, TIME64(timer_settime, __timer_settime64),
      (timer_t timer, int flags, const struct itimerspec *value, struct itimerspec *old), (timer, flags, value, old),
      MAY(timer_settime, 0))
GUARD(int, timer_delete, (timer_t timer), (timer), MAY(timer_delete, 0))

WRAP(int, pthread_create, (pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
     return guarded_create(real, thread, attributes, (struct own_thread){.run = run, .argument = argument});)
WRAP(int, pthread_join, (pthread_t thread, void **result), return guarded_join(real, thread, result);)
/* Another thread's name is set through /proc. */
GUARD_OR(EPERM, int, pthread_setname_np, (pthread_t thread, const char *name), (thread, name),
         VERDICT(openat, AT_FDCWD, 0, O_RDWR) == CALL_ALLOWED && MAY(write, 3) && MAY(close, 3) && MAY(prctl, PR_SET_NAME))
GUARD_OR(EPERM, int, pthread_setschedparam, (pthread_t thread, int policy, const struct sched_param *priority),
         (thread, policy, priority), MAY(sched_setscheduler, remembered_tid(), policy))
/* The first thread's stack is looked up in /proc. */
GUARD_OR(EPERM, int, pthread_getattr_np, (pthread_t thread, pthread_attr_t *attributes), (thread, attributes),
         MAY(sched_getaffinity, remembered_tid()) &&
         (remembered_tid() != remembered_pid || (may_read_files() && MAY(prlimit64, 0, RLIMIT_STACK))))
/* Its first use loads libgcc. */
WRAP(int, backtrace, (void **addresses, int count),
     static bool is_loaded; is_loaded = is_loaded || may_load_libraries(); return is_loaded ? real(addresses, count) : 0;)
/* clang-format on */
