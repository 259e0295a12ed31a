/* Adds call arcs to the threads' hash tables. Once the trace is open, this code must not change the upper halves of
 * the vector registers, which may hold the counted function's arguments. So it cannot call libc's string functions. */
#include "profiler/runtime/counts/counts.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#define BUCKETS_SIZE ((BUCKET_MASK + 1) * sizeof(struct trace_arc *))

static struct trace_arc *no_buckets[BUCKET_MASK + 1];
TRACE_THREAD_LOCAL struct trace_arc **count_buckets = no_buckets;
static TRACE_THREAD_LOCAL uint32_t own_tid;

static struct trace_arc *arcs;
static uint32_t own_pid;
static pthread_key_t ending_key;

static void drop_buckets(void *unused)
{
    (void)unused;
    struct trace_arc **buckets = count_buckets;
    count_buckets = no_buckets;
    if (buckets != no_buckets)
        munmap(buckets, BUCKETS_SIZE);
}

/* A forked child counts its calls separately from its parent. */
static void start_in_child(void)
{
    own_pid = (uint32_t)getpid();
    drop_buckets(NULL);
}

/* Other libraries' constructors can run before ours and be counted, so count_first_call calls this too. */
__attribute__((constructor)) static void start(void)
{
    static atomic_bool started;
    if (atomic_exchange(&started, true))
        return;
    own_pid = (uint32_t)getpid();
    pthread_key_create(&ending_key, drop_buckets);
    pthread_atfork(NULL, NULL, start_in_child);
    arcs = trace_open_arcs();
}

static bool make_buckets(void)
{
    struct trace_arc **buckets = mmap(NULL, BUCKETS_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buckets == MAP_FAILED)
        return false;
    own_tid = (uint32_t)gettid();
    count_buckets = buckets;
    pthread_setspecific(ending_key, buckets);
    return true;
}

static bool add_arc(uint64_t site, uint64_t from, uint64_t function)
{
    if (trace->arcs_used >= TRACE_ARCS || (count_buckets == no_buckets && !make_buckets()))
        return false;
    uint32_t index = trace->arcs_used++;
    if (index >= TRACE_ARCS)
        return false;
    struct trace_arc *arc = &arcs[index], **bucket = &count_buckets[count_bucket(site, from)];
    arc->site = site;
    arc->from = from;
    arc->function = function;
    arc->count = 1;
    arc->pid = own_pid;
    arc->tid = own_tid;
    arc->time_ns = clock_now_ns();
    /* A signal handler that adds an arc here may lose its link in the chain, but the recorder still has its count. */
    arc->next = *bucket;
    __atomic_store_n(bucket, arc, __ATOMIC_RELEASE);
    return true;
}

void count_first_call(uint64_t site, uint64_t from, uint64_t function)
{
    int saved_errno = errno;
    start();
    if (trace && !(arcs && add_arc(site, from, function)))
        trace->uncounted_calls++;
    errno = saved_errno;
}

static bool is_loaded(uint64_t address)
{
    Dl_info info;
    return dladdr((const void *)(uintptr_t)address, &info);
}

/* Retires the arcs of the unloaded library, because another may later be loaded at the same addresses. */
EXPORT int dlclose(void *library)
{
    int result = NEXT(dlclose)(library);
    uint64_t loaded_page = 0;
    for (uint32_t i = 0; arcs && i < trace->arcs_used && i < TRACE_ARCS; i++) {
        struct trace_arc *arc = &arcs[i];
        if (!arc->time_ns || arc->pid != own_pid || (arc->site & TRACE_ARC_RETIRED))
            continue;
        if ((arc->site >> 12 != loaded_page && !is_loaded(arc->site)) ||
            (arc->from >> 12 != arc->site >> 12 && !is_loaded(arc->from)))
            __atomic_fetch_or(&arc->site, TRACE_ARC_RETIRED, __ATOMIC_RELAXED);
        else
            loaded_page = arc->site >> 12;
    }
    return result;
}
