#include "interposer/guest/inherited.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>

#include "interposer/guest/kernel.h"

static atomic_bool is_examined, is_punished[SYSTEM_CALL_COUNT];

/* The dynamic linker has made the first kind, so they are known to be allowed. The others cannot be tried harmlessly,
 * and no program with threads does without them. */
static bool needs_trial(enum system_call call)
{
    return (call < CALL_openat || call > CALL_mprotect) && call < CALL_clone;
}

bool inherited_filters_exist(void)
{
    static const char key[] = "\nSeccomp:\t";
    long fd = KERNEL_CALL(openat, AT_FDCWD, (long)"/proc/self/status", O_RDONLY | O_CLOEXEC), size;
    /* In small pieces, since this may run on a signal's stack. */
    char text[512], mode = '\0';
    size_t matched = 0;
    while (fd >= 0 && !mode && (size = KERNEL_CALL(read, fd, (long)text, sizeof text)) > 0) {
        for (long i = 0; i < size && !mode; i++) {
            if (matched == sizeof key - 1)
                mode = text[i]; /* NOLINT: the kernel has filled it */
            else
                matched = text[i] == key[matched] ? matched + 1 : text[i] == key[0]; /* NOLINT */
        }
    }
    if (fd >= 0)
        KERNEL_CALL(close, fd);
    return mode == '2';
}

/* With the arguments that filters commonly look at as we give them, and the others such that nothing happens. */
static void try_call(enum system_call call)
{
    static const uint64_t all_signals = UINT64_MAX;
    /* The kernel takes a limit of 1 as an order to start no core dump handler either. */
    static const uint64_t no_core[2] = {1, 1};
    switch (call) {
    case CALL_rt_sigprocmask:
        KERNEL_CALL(rt_sigprocmask, SIG_BLOCK, (long)&all_signals, 0, sizeof all_signals);
        break;
    case CALL_prlimit64:
        KERNEL_CALL(prlimit64, 0, RLIMIT_CORE, (long)no_core);
        break;
    case CALL_prctl:
        KERNEL_CALL(prctl, PR_SET_DUMPABLE, 0);
        KERNEL_CALL(prctl, PR_GET_NAME);
        break;
    case CALL_socket:
        KERNEL_CALL(socket, AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC);
        break;
    case CALL_write:
        KERNEL_CALL(write, 2);
        break;
    case CALL_fcntl:
        KERNEL_CALL(fcntl, -1, F_DUPFD_CLOEXEC);
        break;
    case CALL_clock_gettime:
        KERNEL_CALL(clock_gettime, CLOCK_THREAD_CPUTIME_ID);
        break;
    case CALL_poll:
        KERNEL_CALL(poll, 0, 1, 1);
        break;
    case CALL_futex:
        KERNEL_CALL(futex, 0, 129 /* FUTEX_WAKE_PRIVATE */);
        break;
    default:
        kernel_call(system_call_number(call), (const long[SYSTEM_CALL_ARGUMENTS]){-1});
    }
}

/* Each copy goes on until a call kills it, and the next leaves that call out. */
static void run_trials(void)
{
    long mapping = KERNEL_CALL(mmap, 0, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1);
    if (mapping < 0 && mapping > -4096)
        return;
    volatile int *reached = (volatile int *)mapping;
    for (int round = 0; round < SYSTEM_CALL_COUNT && *reached < SYSTEM_CALL_COUNT; round++) {
        long copy = KERNEL_CALL(clone, TRIAL_CLONE_FLAGS);
        if (copy < 0)
            break; /* this filter fails calls, and is not likely to kill for others */
        if (copy == 0) {
            for (*reached = 0; *reached < SYSTEM_CALL_COUNT; ++*reached)
                if (needs_trial(*reached) && !is_punished[*reached])
                    try_call(*reached);
            KERNEL_CALL(exit, 0);
        }
        if (*reached < SYSTEM_CALL_COUNT)
            is_punished[*reached] = true;
        if (*reached > CALL_wait4 && !is_punished[CALL_wait4])
            KERNEL_CALL(wait4, copy, 0, __WALL);
    }
    if (!is_punished[CALL_munmap])
        KERNEL_CALL(munmap, mapping, sizeof(int));
}

/* Two threads may both do this, and come to the same result. */
void inherited_filters_examine(void)
{
    if (is_examined)
        return;
    const char *letters = getenv(SANDBOX_VARIABLE);
    if (letters && strlen(letters) == SYSTEM_CALL_COUNT)
        for (int call = 0; call < SYSTEM_CALL_COUNT; call++)
            is_punished[call] = letters[call] != 'y';
    else if (inherited_filters_exist())
        run_trials();
    is_examined = true;
}

bool inherited_filters_punish(enum system_call call)
{
    if (needs_trial(call))
        inherited_filters_examine();
    return is_punished[call];
}

void inherited_filters_hand_down(bool (*will_allow)(enum system_call call), bool allows_trial)
{
    char letters[SYSTEM_CALL_COUNT + 1] = "";
    if (allows_trial && !getenv(SANDBOX_VARIABLE))
        return;
    for (int call = 0; call < SYSTEM_CALL_COUNT; call++)
        letters[call] = !needs_trial(call) || will_allow(call) ? 'y' : 'n';
    setenv(SANDBOX_VARIABLE, letters, 1);
}
