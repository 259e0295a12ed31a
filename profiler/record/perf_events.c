/* Opens perf events, one for each pair of CPU and thread, because the kernel cannot map an inherited event that
 * covers all CPUs. The events of one CPU all write to one ring buffer. */
#include "profiler/record/parts.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/files.h"

enum {
    LARGEST_RING = 16 << 20,
    ALL_RINGS = 256 << 20,
    SMALLEST_RING = 64 << 10,
    LARGEST_STACK = 65528, /* the kernel's limit */
    LEAST_SAMPLES_IN_RING = 16,
    THIS_THREAD = 0,
};

static int open_event(struct perf_event_attr *attributes, pid_t tid, int cpu)
{
    return (int)syscall(SYS_perf_event_open, attributes, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool may_open(bool with_kernel, pid_t tid, int cpu)
{
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .type = PERF_TYPE_SOFTWARE,
                                         .config = PERF_COUNT_SW_TASK_CLOCK,
                                         .disabled = true,
                                         .exclude_kernel = !with_kernel};
    int fd = open_event(&attributes, tid, cpu);
    return fd >= 0 && close(fd) == 0;
}

bool perf_is_allowed(void)
{
    return perf_register_mask && may_open(false, THIS_THREAD, -1);
}

void perf_explain_refusal(int cause, struct error *error)
{
    struct bytes setting = {0};
    long level =
        file_read("/proc/sys/kernel/perf_event_paranoid", &setting) ? strtol(bytes_text(&setting), NULL, 10) : 0;
    bytes_finish(&setting);
    if (cause == EMFILE)
        error_set(error, "there are too many threads for the limit on open files; raise it with `ulimit -n`");
    else if (cause == ENOMEM)
        error_set(error, "perf events get too little locked memory; raise kernel.perf_event_mlock_kb or `ulimit -l`");
    else if (level > 2)
        error_set(error,
                  "this system refuses perf events, since kernel.perf_event_paranoid is %ld; "
                  "`sudo sysctl kernel.perf_event_paranoid=2` allows them",
                  level);
    else
        error_set(error,
                  "this system refuses perf events (%s), though kernel.perf_event_paranoid is %ld; in a container, "
                  "allow perf_event_open with --cap-add PERFMON or its seccomp profile",
                  strerror(cause), level);
}

bool recorder_check_perf(bool *sees_kernel, struct error *error)
{
    *sees_kernel = may_open(true, THIS_THREAD, -1);
    if (perf_is_allowed())
        return true;
    perf_explain_refusal(errno, error);
    return false;
}

static void choose_attributes(struct recorder *recorder, pid_t tid, bool from_exec)
{
    struct run *run = &recorder->profile->run;
    run->sees_kernel = may_open(true, THIS_THREAD, -1);
    run->has_switches = recorder->options.waits;
    recorder->perf.attributes = (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = PERF_TYPE_SOFTWARE,
        .config = tid == ALL_PROCESSES ? PERF_COUNT_SW_CPU_CLOCK : PERF_COUNT_SW_TASK_CLOCK,
        .sample_period = run->period_ns,
        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
        .sample_regs_user = perf_register_mask,
        .sample_stack_user = MIN(LARGEST_STACK, recorder->perf.ring_size / LEAST_SAMPLES_IN_RING),
        .disabled = from_exec,
        .enable_on_exec = from_exec,
        .inherit = tid != ALL_PROCESSES,
        .exclude_kernel = !run->sees_kernel,
        .exclude_hv = true,
        .exclude_idle = true,
        .mmap = true,
        .mmap2 = true,
        .comm = true,
        .comm_exec = true,
        .task = true,
        .context_switch = run->has_switches,
        .sample_id_all = true,
        .use_clockid = true,
        .clockid = CLOCK_MONOTONIC,
    };
}

static bool add_sampler(struct perf *perf, const struct perf_ring *ring)
{
    struct perf_event_attr attributes = perf->attributes;
    attributes.mmap = attributes.mmap2 = attributes.comm = attributes.comm_exec = attributes.task =
        attributes.context_switch = false;
    int fd = open_event(&attributes, THIS_THREAD, ring->cpu);
    if (fd >= 0)
        *array_add(&perf->samplers) = *array_add(&perf->events) = fd;
    return fd >= 0 && ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) == 0;
}

static bool open_rings_of_size(struct perf *perf, pid_t tid)
{
    struct perf_event_attr attributes = perf->attributes;
    if (attributes.context_switch)
        attributes.config = PERF_COUNT_SW_DUMMY;
    for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
        int fd = open_event(&attributes, tid, cpu);
        if (fd < 0 && errno == ENODEV) /* it is offline */
            continue;
        if (fd < 0)
            return false;
        *array_add(&perf->events) = fd;
        void *page = mmap(NULL, perf->ring_size + getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        if (page == MAP_FAILED) {
            errno = ENOMEM;
            return false;
        }
        *array_add(&perf->rings) = (struct perf_ring){cpu, fd, page};
        if (attributes.context_switch && !add_sampler(perf, array_last(&perf->rings)))
            return false;
    }
    return perf->rings.count > 0;
}

/* Opens the largest ring buffers that the limit on locked memory allows. */
static bool open_rings(struct recorder *recorder, pid_t tid, bool from_exec)
{
    struct perf *perf = &recorder->perf;
    size_t size = LARGEST_RING;
    while (size > SMALLEST_RING && size * sysconf(_SC_NPROCESSORS_ONLN) > ALL_RINGS)
        size /= 2;
    for (errno = ENOMEM; errno == ENOMEM && size >= SMALLEST_RING; size /= 2) {
        perf->ring_size = size;
        choose_attributes(recorder, tid, from_exec);
        if (open_rings_of_size(perf, tid))
            return true;
        int cause = errno;
        perf_finish(perf);
        errno = cause;
    }
    return false;
}

/* The events are enabled at exec, so they sample the programs that we start but not glspy itself. */
bool perf_follow_children(struct recorder *recorder)
{
    return perf_is_allowed() && open_rings(recorder, THIS_THREAD, true);
}

static bool attach_thread(struct perf *perf, pid_t tid)
{
    struct perf_event_attr attributes = perf->attributes;
    attributes.enable_on_exec = false;
    array_for_each(ring, &perf->rings) {
        int fd = open_event(&attributes, tid, ring->cpu);
        if (fd < 0)
            return false;
        *array_add(&perf->events) = fd;
        if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) != 0 || ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) != 0)
            return false;
    }
    return true;
}

/* Returns 0, or an errno. */
static int attach_process(struct recorder *recorder, pid_t pid)
{
    id_list threads = {0}, later = {0};
    int cause = ESRCH;
    threads_list(pid, &threads);
    array_for_each(tid, &threads) {
        if (attach_thread(&recorder->perf, *tid)) {
            cause = 0;
        } else if (errno != ESRCH) {
            cause = errno;
            break;
        }
    }
    threads_list(pid, &later);
    if (!cause && later.count && *array_last(&later) != *array_last(&threads))
        profile_note(recorder->profile, "process %d started or ended threads while glspy attached; one may be missing",
                     pid);
    if (!cause)
        tasks_adopt(recorder, pid, &threads);
    array_finish(&threads);
    array_finish(&later);
    return cause;
}

static bool attach_all(struct recorder *recorder, struct error *error)
{
    id_list processes = {0};
    bool sees_all = open_rings(recorder, ALL_PROCESSES, false);
    int cause = sees_all || open_rings(recorder, THIS_THREAD, true) ? 0 : errno, refused = 0;
    processes_list(&processes);
    for (size_t i = 0; i < processes.count && !cause; i++) {
        pid_t pid = processes.items[i];
        int failure = sees_all || pid == getpid() ? 0 : attach_process(recorder, pid);
        if (sees_all)
            space_read_maps(recorder, space_of(recorder, pid));
        refused += failure == EACCES || failure == EPERM;
        cause = failure == EMFILE ? failure : 0;
    }
    array_finish(&processes);
    if (refused)
        profile_note(recorder->profile,
                     "%d processes of other users, or that forbid tracing, were not sampled; run as root, or set "
                     "kernel.perf_event_paranoid=0",
                     refused);
    if (cause)
        perf_explain_refusal(cause, error);
    return !cause;
}

bool perf_attach(struct recorder *recorder, pid_t pid, struct error *error)
{
    struct process_status status;
    if (pid != ALL_PROCESSES && (!process_status_read(pid, &status) || (kill(pid, 0) != 0 && errno == ESRCH)))
        return fail(error, "there is no process %d; it may have ended. See `ps`", pid);
    if (!perf_is_allowed() || (pid != ALL_PROCESSES && !open_rings(recorder, THIS_THREAD, true))) {
        perf_explain_refusal(errno, error);
        return false;
    }
    if (pid == ALL_PROCESSES)
        return attach_all(recorder, error);
    int cause = attach_process(recorder, pid);
    if (cause == ESRCH)
        return fail(error, "process %d has ended; see `ps`", pid);
    if (cause == EACCES || cause == EPERM)
        return fail(error, "process %d is another user's, or forbids tracing; run glspy as that user, or as root", pid);
    if (cause)
        perf_explain_refusal(cause, error);
    return !cause;
}

void perf_set_sampling(struct perf *perf, bool on)
{
    array_for_each(fd, &perf->samplers)
        ioctl(*fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

void perf_stop(struct perf *perf)
{
    array_for_each(fd, &perf->events)
        ioctl(*fd, PERF_EVENT_IOC_DISABLE, 0);
}

void perf_finish(struct perf *perf)
{
    array_for_each(ring, &perf->rings)
        munmap(ring->page, perf->ring_size + getpagesize());
    array_for_each(fd, &perf->events)
        close(*fd);
    array_finish(&perf->rings);
    array_finish(&perf->events);
    array_finish(&perf->samplers);
    bytes_finish(&perf->unwrapped);
}
