#include "common/protocol/trace_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    SLOTS = sizeof(void *) == 8 ? TRACE_SLOTS : 32, /* addresses are scarce with 32 bits */
    SHORT_STACK = 1024,
    START_FRAMES = 1024, /* of libc, above a thread's first function */
    LEAST_PAGE = 4096,
};

struct trace_header *trace;

static TRACE_THREAD_LOCAL struct {
    struct trace_slot *slot;
    uint8_t *ring;
    uintptr_t stack_low, stack_high;
    bool is_writing;
} own;

static void forget_slot(void)
{
    own.slot = NULL;
}

static void map_trace(void)
{
    int saved_errno = errno;
    const char *path = getenv(TRACE_VARIABLE);
    int fd = path ? open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) : -1;
    /* The path outlives its recorder, and may then be anything. */
    bool is_ours = fd >= 0 && fcntl(fd, F_GET_SEALS) > 0 && lseek(fd, 0, SEEK_END) == (off_t)TRACE_SIZE;
    /* Without access until it is needed, so that mlockall does not fill it. */
    size_t size = TRACE_RINGS_OFFSET + (size_t)SLOTS * TRACE_RING_SIZE;
    struct trace_header *header = is_ours ? mmap(NULL, size, PROT_NONE, MAP_SHARED, fd, 0) : MAP_FAILED;
    if (header != MAP_FAILED && mprotect(header, TRACE_HEADER_SIZE, PROT_READ | PROT_WRITE) == 0 &&
        header->version == TRACE_VERSION) {
        madvise(header, size, MADV_DONTDUMP);
        trace = header;
        pthread_atfork(NULL, NULL, forget_slot);
    }
    if (fd >= 0)
        close(fd);
    errno = saved_errno;
}

bool trace_open(void)
{
    static atomic_bool tried;
    if (!atomic_exchange(&tried, true))
        map_trace();
    return trace;
}

static void *allow_access(uint64_t offset, size_t size)
{
    int saved_errno = errno;
    uint8_t *start = (uint8_t *)trace + offset;
    bool allowed = mprotect(start, size, PROT_READ | PROT_WRITE) == 0;
    errno = saved_errno;
    return allowed ? start : NULL;
}

struct trace_arc *trace_open_arcs(void)
{
    return trace_open() ? allow_access(TRACE_HEADER_SIZE, TRACE_ARCS * sizeof(struct trace_arc)) : NULL;
}

void trace_measure_stack(const void *outermost)
{
    int saved_errno = errno;
    pthread_attr_t attributes;
    void *low;
    size_t size;
    if (!own.stack_high && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
        own.stack_low = (uintptr_t)low;
        own.stack_high = own.stack_low + size;
        if (outermost && (uintptr_t)outermost + START_FRAMES < own.stack_high)
            own.stack_high = (uintptr_t)outermost + START_FRAMES;
    }
    errno = saved_errno;
}

struct trace_slot *trace_slot(void)
{
    uint32_t tid = own.slot || !trace ? 0 : (uint32_t)gettid();
    for (uint32_t i = 0; tid && !own.slot && i < SLOTS; i++) {
        uint32_t none = 0, used = trace->slots_used;
        if (trace->slots[i].tid || !atomic_compare_exchange_strong(&trace->slots[i].tid, &none, tid))
            continue;
        while (used <= i && !atomic_compare_exchange_weak(&trace->slots_used, &used, i + 1))
            continue;
        trace->slots[i].pid = (uint32_t)getpid();
        own.ring = allow_access(TRACE_RINGS_OFFSET + (uint64_t)i * TRACE_RING_SIZE, TRACE_RING_SIZE);
        own.slot = &trace->slots[i];
    }
    return own.slot;
}

/* Not memcpy: a sanitizer's would object to the guards between a stack's variables. */
static void copy_unseen(void *to, const void *from, size_t size)
{
#if defined(__x86_64__)
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
#else
    size_t at = 0;
    for (; (uintptr_t)from % sizeof(long) == 0 && at + sizeof(long) <= size; at += sizeof(long))
        *(long *)((char *)to + at) = *(const volatile long *)((const char *)from + at);
    for (; at < size; at++)
        ((char *)to)[at] = ((const volatile char *)from)[at];
#endif
}

static bool put(struct trace_event *event, const struct registers *registers, const void *data, size_t size)
{
    struct trace_slot *slot = trace_slot();
    if (!slot || !own.ring)
        return false;
    uint64_t head = atomic_load_explicit(&slot->head, memory_order_relaxed);
    uint64_t used = head - atomic_load_explicit(&slot->tail, memory_order_acquire);
    /* A short stack is better than a lost event. */
    if (registers && used > TRACE_RING_SIZE / 2 && size > SHORT_STACK)
        size = SHORT_STACK;
    size_t start = sizeof *event + (registers ? sizeof *registers : 0);
    size_t whole = (start + size + 7) & ~(size_t)7, to_end = TRACE_RING_SIZE - head % TRACE_RING_SIZE;
    size_t padding = whole > to_end ? to_end : 0;
    if (used + padding + whole > TRACE_RING_SIZE)
        return false;
    if (padding)
        *(uint64_t *)(own.ring + head % TRACE_RING_SIZE) = padding; /* the size, and EVENT_PADDING */
    uint8_t *at = own.ring + (head + padding) % TRACE_RING_SIZE;
    event->size = (uint32_t)whole;
    event->has_stack = registers != NULL;
    *(uint64_t *)(at + whole - 8) = 0;
    *(struct trace_event *)at = *event;
    if (registers)
        *(struct registers *)(at + sizeof *event) = *registers;
    if (size)
        copy_unseen(at + start, data, size);
    atomic_store_explicit(&slot->head, head + padding + whole, memory_order_release);
    return true;
}

static void write_or_drop(struct trace_event *event, const struct registers *registers, const void *data, size_t size)
{
    if (!trace || (trace->paused && event->type != EVENT_MAPS))
        return;
    bool was_writing = own.is_writing; /* and a signal handler has come in between */
    own.is_writing = true;
    atomic_signal_fence(memory_order_seq_cst);
    if (was_writing || !put(event, registers, data, size)) {
        if (event->type == EVENT_SAMPLE)
            trace->dropped_samples += event->other;
        else
            trace->dropped_events++;
    }
    atomic_signal_fence(memory_order_seq_cst);
    own.is_writing = was_writing;
}

void trace_write(struct trace_event event, const void *data, size_t size)
{
    write_or_drop(&event, NULL, data, size);
}

__attribute__((noinline)) void trace_write_stack(struct trace_event event, const struct registers *registers)
{
    struct registers here = {0};
    if (!registers) {
        registers_take(&here);
        registers = &here;
    }
    uintptr_t low = registers->values[REGISTER_SP];
    /* Of any other stack, such as a coroutine's, only this page is sure to be there. */
    uintptr_t high = low >= own.stack_low && low < own.stack_high ? own.stack_high : (low | (LEAST_PAGE - 1)) + 1;
    size_t size = !low ? 0 : high - low < TRACE_MAX_STACK ? high - low : TRACE_MAX_STACK;
    write_or_drop(&event, registers, (const void *)low, size);
}

void trace_name_thread(struct trace_event *event)
{
    uint64_t name[TRACE_NAME_SIZE / sizeof(uint64_t)] = {0};
    prctl(PR_GET_NAME, name);
    event->object = name[0];
    event->detail = name[1];
}
