/* Only a process's parent hears how it ended, so the shim listens in on the functions that wait for a child, and tells
 * the glspy command of each that a signal has killed. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "interposer/loader/driver.h"
#include "interposer/shim.h"

/* A handler of SIGCHLD calls these, where a lookup is not safe. */
#define WAITING_FUNCTIONS(X) X(wait) X(waitpid) X(wait3) X(wait4) X(waitid) X(system) X(pclose)

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    WAITING_FUNCTIONS(DECLARE)
} next;

__attribute__((constructor)) static void look_up(void)
{
#define LOOK_UP(name) next.name = real_dlsym(RTLD_NEXT, #name);
    WAITING_FUNCTIONS(LOOK_UP)
}

/* Another library's constructor may come before ours. */
#define NEXT(name) (next.name ?: (look_up(), next.name))

/* `child` is 0 if its id is not known. */
static void note_death(pid_t child, int signal)
{
    int saved_errno = errno;
    struct report report = {.type = REPORT_CHILD_KILLED, .child = child, .signal = signal};
    memcpy(report.text, program_invocation_short_name, strnlen(program_invocation_short_name, NAME_MAX));
    report_send(&report);
    errno = saved_errno;
}

static int note_status(pid_t child, int status)
{
    if (status != -1 && WIFSIGNALED(status) && settings.report_path)
        note_death(child, WTERMSIG(status));
    return status;
}

/* `call` passes `status`, which is never NULL there. */
#define WAIT_AND_NOTE(call)          \
    int own_status;                  \
    status = status ?: &own_status;  \
    pid_t child = (call);            \
    if (child > 0)                   \
        note_status(child, *status); \
    return child;

SHIM_EXPORT pid_t wait(int *status){WAIT_AND_NOTE(NEXT(wait)(status))}

SHIM_EXPORT pid_t waitpid(pid_t pid, int *status, int flags){WAIT_AND_NOTE(NEXT(waitpid)(pid, status, flags))}

#if !defined(__USE_TIME_BITS64) || __TIMESIZE == 64 /* otherwise libc has two of each, for two kinds of rusage */
SHIM_EXPORT pid_t wait3(int *status, int flags, struct rusage *usage){WAIT_AND_NOTE(NEXT(wait3)(status, flags, usage))}

SHIM_EXPORT pid_t wait4(pid_t pid, int *status, int flags,
                        struct rusage *usage){WAIT_AND_NOTE(NEXT(wait4)(pid, status, flags, usage))}
#endif

SHIM_EXPORT int waitid(idtype_t type, id_t id, siginfo_t *info, int flags)
{
    int result = NEXT(waitid)(type, id, info, flags);
    if (result == 0 && info && info->si_pid && !(flags & WNOWAIT) &&
        (info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED))
        note_status(info->si_pid, W_EXITCODE(0, info->si_status));
    return result;
}

SHIM_EXPORT int system(const char *command)
{
    int status = NEXT(system)(command);
    return command ? note_status(0, status) : status;
}

SHIM_EXPORT int pclose(FILE *stream)
{
    return note_status(0, NEXT(pclose)(stream));
}
