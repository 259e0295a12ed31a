#include "interposer/guest/sandbox.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/clock.h"
#include "interposer/guest/filter.h"
#include "interposer/guest/inherited.h"
#include "interposer/guest/kernel.h"
#include "interposer/loader/driver.h"
#include "interposer/shim.h"

/* The kernel allows a thread this many instructions in all. Each preloaded library has one watcher at most. */
enum { MAX_INSTRUCTIONS = 32768, MAX_FILTERS = 256, MAX_WATCHERS = 4 };

struct filter {
    const struct sock_filter *program;
    size_t length;
};

/* Readers take no lock: a filter is whole before it is counted. No memory is allocated, which takes system calls. */
static struct sock_filter instructions[MAX_INSTRUCTIONS];
static struct filter filters[MAX_FILTERS], coming;
static _Atomic size_t filter_count;
static size_t instruction_count;
static atomic_bool lost_count_of_filters;
static pthread_mutex_t install_lock = PTHREAD_MUTEX_INITIALIZER;

static _Atomic int calls_under_way;
static sandbox_watcher *_Atomic watchers[MAX_WATCHERS];

static enum call_verdict judge(enum system_call call, const long arguments[SYSTEM_CALL_ARGUMENTS])
{
    enum call_verdict harshest = lost_count_of_filters || inherited_filters_punish(call) ? CALL_IS_FATAL : CALL_ALLOWED;
    for (size_t i = filter_count; i-- > 0 && harshest != CALL_IS_FATAL;) {
        enum call_verdict verdict =
            filter_judge(filters[i].program, filters[i].length, system_call_number(call), arguments);
        harshest = verdict > harshest ? verdict : harshest;
    }
    return harshest;
}

static void watch(sandbox_watcher *watcher)
{
    static _Atomic size_t count;
    size_t place = count++;
    if (place < MAX_WATCHERS)
        watchers[place] = watcher;
}

SHIM_EXPORT const struct sandbox glspy_sandbox = {judge, watch, &calls_under_way};

/* Telling the user */

static atomic_bool tells;
static _Atomic int causes[LOSS_COUNT]; /* the first call refused, plus one */

static void tell(enum sandbox_loss loss)
{
    static const char *const losses[LOSS_COUNT] = {
        [LOSS_FILES] = "a capture or log that needs it cannot be written",
        [LOSS_CONTROL] = "commands with --pid cannot reach it",
        [LOSS_CPU_TIME] = "its CPU times include waiting",
        [LOSS_THREADS] = "glspy can start no thread, which captures and the fence timer need",
        [LOSS_SIGNALS] = "glspy cannot catch a crash or a trigger signal",
        [LOSS_SLEEP] = "glspy's tests of the timer and the frame's pace are unreliable",
        [LOSS_PROFILE] = "a profile lacks some of its events",
    };
    message("the sandbox of process %d forbids %s, so %s; run it without its sandbox if you need that", getpid(),
            system_call_name(causes[loss] - 1), losses[loss]);
}

void sandbox_note_refusal(enum system_call call)
{
#define LOSS_OF_CALL(name, loss) LOSS_##loss,
    static const uint8_t losses[] = {SYSTEM_CALLS(LOSS_OF_CALL)};
    enum sandbox_loss loss = losses[call];
    if (loss != LOSS_NOTHING && atomic_compare_exchange_strong(&causes[loss], &(int){0}, call + 1) && tells)
        tell(loss);
}

bool sandbox_has_caused(enum sandbox_loss loss)
{
    return causes[loss] != 0;
}

void sandbox_start_telling(void)
{
    if (atomic_exchange(&tells, true))
        return;
    for (enum sandbox_loss loss = 0; loss < LOSS_COUNT; loss++)
        if (causes[loss])
            tell(loss);
}

/* Seeing filters go in */

static bool coming_allows(long number, long first_argument)
{
    return filter_judge(coming.program, coming.length, number, (long[SYSTEM_CALL_ARGUMENTS]){first_argument}) ==
           CALL_ALLOWED;
}

static bool will_allow(enum system_call call)
{
    long first = call == CALL_socket ? 1 /* AF_UNIX */ : call == CALL_write || call == CALL_fstat ? STDERR_FILENO : 0;
    return judge(call, (long[SYSTEM_CALL_ARGUMENTS]){first}) == CALL_ALLOWED &&
           coming_allows(system_call_number(call), first);
}

static bool is_known(struct filter filter)
{
    for (size_t i = 0; i < filter_count; i++)
        if (filters[i].length == filter.length &&
            memcmp(filters[i].program, filter.program, filter.length * sizeof *filter.program) == 0)
            return true;
    return false;
}

/* Returns false if there is no room. */
static bool keep(struct filter filter)
{
    if (filter_count == MAX_FILTERS || filter.length > MAX_INSTRUCTIONS - instruction_count)
        return false;
    filter.program = memcpy(instructions + instruction_count, filter.program, filter.length * sizeof *filter.program);
    instruction_count += filter.length;
    filters[filter_count] = filter;
    filter_count++;
    return true;
}

static void prepare_for(struct filter filter)
{
    int saved_errno = errno;
    coming = filter;
    inherited_filters_examine();
    for (size_t i = 0; i < MAX_WATCHERS && watchers[i]; i++)
        watchers[i](will_allow);
    if (coming_allows(SYS_execve, 0))
        inherited_filters_hand_down(will_allow, coming_allows(SYS_clone, TRIAL_CLONE_FLAGS));
    errno = saved_errno;
}

/* What SECCOMP_MODE_STRICT allows. */
static struct filter strict_filter(void)
{
#define ALLOW(number) BPF_JUMP(BPF_JMP | BPF_JEQ, number, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)
    static const struct sock_filter program[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                                 ALLOW(SYS_read), ALLOW(SYS_write), ALLOW(SYS_exit),
                                                 ALLOW(SYS_rt_sigreturn)};
    return (struct filter){program, LENGTH(program)};
}

/* Has no program if the call installs nothing. Programs pass NULL to ask whether the kernel has seccomp. */
static struct filter filter_in(long number, const long arguments[SYSTEM_CALL_ARGUMENTS])
{
    bool is_prctl = number == SYS_prctl && (int)arguments[0] == PR_SET_SECCOMP, is_seccomp = number == SYS_seccomp;
    const struct sock_fprog *given = (const struct sock_fprog *)arguments[2];
    int mode = (int)arguments[is_prctl];
    if (is_prctl ? mode == SECCOMP_MODE_STRICT : is_seccomp && mode == SECCOMP_SET_MODE_STRICT && !(int)arguments[1])
        return strict_filter();
    if ((is_prctl ? mode == SECCOMP_MODE_FILTER : is_seccomp && mode == SECCOMP_SET_MODE_FILTER) && given &&
        given->len > 0 && given->len <= BPF_MAXINSNS)
        return (struct filter){given->filter, given->len};
    return (struct filter){0};
}

static long as_libc_returns(long result)
{
    if (result >= 0 || result < -4095)
        return result;
    errno = (int)-result;
    return -1;
}

/* One that takes longer is blocked inside the kernel, where no filter reaches it any more. */
static void await_calls_under_way(void)
{
    enum { PATIENCE_MS = 100 };
    for (int64_t end_ns = clock_now_ns() + PATIENCE_MS * NS_PER_MS; calls_under_way > 0 && clock_now_ns() < end_ns;)
        continue;
}

/* The filter counts from before the kernel has it, since it may reach other threads at once. */
static long install(struct filter filter, long number, const long arguments[SYSTEM_CALL_ARGUMENTS])
{
    pthread_mutex_lock(&install_lock);
    bool is_new = !is_known(filter), had_lost_count = lost_count_of_filters;
    if (is_new)
        prepare_for(filter);
    bool is_kept = is_new && keep(filter);
    lost_count_of_filters = had_lost_count || (is_new && !is_kept);
    if (number == SYS_seccomp && (arguments[1] & SECCOMP_FILTER_FLAG_TSYNC))
        await_calls_under_way();
    long result = kernel_call(number, arguments);
    if (result < 0) {
        filter_count -= is_kept;
        lost_count_of_filters = had_lost_count;
    }
    pthread_mutex_unlock(&install_lock);
    return as_libc_returns(result);
}

/* NULL until the shim has started. An allocator may call syscall before it can serve a lookup. */
static long (*next_syscall)(long number, ...);
static int (*next_prctl)(int option, ...);

__attribute__((constructor)) static void start(void)
{
    next_syscall = real_dlsym(RTLD_NEXT, "syscall");
    next_prctl = real_dlsym(RTLD_NEXT, "prctl");
}

__attribute__((noinline)) static long make_call(long number, long a, long b, long c, long d, long e, long f)
{
    const long arguments[SYSTEM_CALL_ARGUMENTS] = {a, b, c, d, e, f};
    struct filter filter = filter_in(number, arguments);
    return filter.program ? install(filter, number, arguments) : as_libc_returns(kernel_call(number, arguments));
}

/* These two are variadic in libc. On our processors, integers are passed alike either way, and this form lets the
 * compiler leave by a jump, so that we show in no stack. */
SHIM_EXPORT long hook_syscall(long number, long a, long b, long c, long d, long e, long f) __asm__("syscall");
SHIM_EXPORT long hook_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    if (next_syscall && number != SYS_seccomp && number != SYS_prctl)
        return next_syscall(number, a, b, c, d, e, f);
    return make_call(number, a, b, c, d, e, f);
}

SHIM_EXPORT int hook_prctl(int option, long a, long b, long c, long d) __asm__("prctl");
SHIM_EXPORT int hook_prctl(int option, long a, long b, long c, long d)
{
    if (option == PR_SET_SECCOMP || !next_prctl)
        return (int)make_call(SYS_prctl, option, a, b, c, d, 0);
    return next_prctl(option, a, b, c, d);
}

#if __TIMESIZE == 32
SHIM_EXPORT int hook_prctl_time64(int option, long a, long b, long c, long d) __asm__("__prctl_time64")
    __attribute__((alias("prctl")));
#endif
