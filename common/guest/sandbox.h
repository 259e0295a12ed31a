/* Which system calls the program's seccomp filters let our libraries make.
 *
 * The shim knows the filters, and answers for the profiler's libraries too. Code need not ask: each library is linked
 * so that its calls of libc go through guarded_calls.c, where a forbidden one fails with EPERM instead of being made.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What glspy must go without if a call is forbidden. */
enum sandbox_loss {
    LOSS_NOTHING,
    LOSS_FILES,
    LOSS_CONTROL,
    LOSS_CPU_TIME,
    LOSS_THREADS,
    LOSS_SIGNALS,
    LOSS_SLEEP,
    LOSS_PROFILE,
    LOSS_COUNT,
};

/* By their names on x86-64. The order is that in which an inherited filter is tried: the first three keep the trial
 * from running the program's signal handlers and from leaving a core dump. */
/* clang-format off */
#define SYSTEM_CALLS(X) \
    X(rt_sigprocmask, NOTHING) X(prlimit64, NOTHING) X(prctl, NOTHING) X(wait4, NOTHING) \
    X(openat, FILES) X(read, FILES) X(newfstatat, FILES) X(close, NOTHING) X(mmap, NOTHING) X(mprotect, PROFILE) \
    X(write, FILES) X(pread64, FILES) X(pwrite64, FILES) X(lseek, FILES) X(ftruncate, FILES) X(fcntl, NOTHING) \
    X(fstat, FILES) X(access, FILES) X(readlink, NOTHING) X(getcwd, NOTHING) X(getdents64, NOTHING) \
    X(mkdir, NOTHING) X(mknodat, NOTHING) X(rename, FILES) X(unlink, NOTHING) X(unlinkat, NOTHING) \
    X(chmod, NOTHING) X(chown, NOTHING) X(utimensat, NOTHING) X(statfs, NOTHING) \
    X(munmap, NOTHING) X(mremap, NOTHING) X(madvise, NOTHING) X(memfd_create, CONTROL) \
    X(socket, CONTROL) X(bind, CONTROL) X(listen, CONTROL) X(accept4, CONTROL) X(getsockopt, CONTROL) \
    X(poll, CONTROL) X(sendmsg, CONTROL) X(recvmsg, CONTROL) X(connect, NOTHING) X(writev, NOTHING) \
    X(getpid, NOTHING) X(getppid, NOTHING) X(gettid, NOTHING) X(geteuid, NOTHING) X(kill, NOTHING) \
    X(clock_gettime, CPU_TIME) X(getrusage, CPU_TIME) X(clock_nanosleep, SLEEP) \
    X(rt_sigaction, SIGNALS) X(rt_sigtimedwait, NOTHING) X(rt_tgsigqueueinfo, NOTHING) X(tgkill, NOTHING) \
    X(timer_create, PROFILE) X(timer_settime, PROFILE) X(timer_delete, NOTHING) X(sched_getaffinity, PROFILE) \
    X(sched_setscheduler, NOTHING) X(clone3, THREADS) X(set_robust_list, THREADS) X(rseq, THREADS) \
    X(futex, THREADS) X(clone, THREADS) X(exit, THREADS) X(rt_sigreturn, SIGNALS)

enum system_call {
#define NAME_CALL(name, loss) CALL_##name,
    SYSTEM_CALLS(NAME_CALL)
#undef NAME_CALL
    SYSTEM_CALL_COUNT
};
/* clang-format on */

static inline const char *system_call_name(enum system_call call)
{
#define QUOTE_CALL(name, loss) #name,
    return (const char *const[]){SYSTEM_CALLS(QUOTE_CALL)}[call];
#undef QUOTE_CALL
}

enum { SYSTEM_CALL_ARGUMENTS = 6 };

/* From the mildest to the harshest. A trap counts as fatal, since the program's handler does not expect our calls. */
enum call_verdict { CALL_ALLOWED, CALL_FAILS, CALL_IS_FATAL };

/* Called just before the program installs a filter, while all that was allowed so far still is. */
typedef void sandbox_watcher(bool (*will_allow)(enum system_call call));

struct sandbox {
    /* Safe in a signal handler, and leaves errno alone. */
    enum call_verdict (*judge)(enum system_call call, const long arguments[SYSTEM_CALL_ARGUMENTS]);
    void (*watch)(sandbox_watcher *watcher);
    /* How many threads are between a verdict and the end of its call. A filter for all threads waits for them. */
    _Atomic int *calls_under_way;
};

/* The shim exports it. Its address is NULL in a process without the shim. */
extern const struct sandbox glspy_sandbox __attribute__((weak, visibility("default")));

/* For calls that no guard covers, as those that the kernel or another library makes for us. A refusal is told to
 * sandbox_note_refusal. `arguments` needs only those that a filter can test, which pointers' targets are not. */
bool sandbox_allows(enum system_call call, const long arguments[SYSTEM_CALL_ARGUMENTS]);
#define SANDBOX_ALLOWS(name, ...) sandbox_allows(CALL_##name, (const long[SYSTEM_CALL_ARGUMENTS]){__VA_ARGS__})

/* Each library defines this, to tell the user in its own way. It may be called in a signal handler. */
void sandbox_note_refusal(enum system_call call);
