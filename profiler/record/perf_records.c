/* Reads the records in the perf ring buffers. perf_event_open(2) describes their layouts. */
#include "profiler/record/parts.h"

#include <unistd.h>

#if defined(__x86_64__)
/* ax, bx, cx, dx, si, di, bp, sp, ip and r8 to r15. */
const uint64_t perf_register_mask = 0xff01ff;
static const uint8_t dwarf_numbers[REGISTER_COUNT] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15};
#define DWARF_NUMBER(index) dwarf_numbers[index]
#elif defined(__aarch64__)
const uint64_t perf_register_mask = (UINT64_C(1) << REGISTER_COUNT) - 1;
#define DWARF_NUMBER(index) (index)
#else
const uint64_t perf_register_mask = 0;
#define DWARF_NUMBER(index) (index)
#endif

/* These fields are at the start of a sample record, and at the end of every other record. */
struct origin {
    uint32_t pid, tid;
    int64_t time_ns;
};

static const uint8_t *ring_at(const struct perf *perf, const struct perf_ring *ring, uint64_t position)
{
    return (const uint8_t *)ring->page + getpagesize() + (position & (perf->ring_size - 1));
}

static bool peek(struct recorder *recorder, struct feed *feed, int64_t *time_ns)
{
    const struct perf_ring *ring = &recorder->perf.rings.items[feed->index];
    uint64_t tail = ring->page->data_tail;
    if (tail == __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE))
        return false;
    const struct perf_event_header *header = (const void *)ring_at(&recorder->perf, ring, tail);
    size_t origin = header->type == PERF_RECORD_SAMPLE ? sizeof *header : header->size - sizeof(struct origin);
    *time_ns = *(const int64_t *)ring_at(&recorder->perf, ring, tail + origin + offsetof(struct origin, time_ns));
    return true;
}

static void take_sample(struct recorder *recorder, struct task *task, int64_t time_ns, bool is_in_kernel,
                        struct reader *reader)
{
    struct profile *profile = recorder->profile;
    struct stack_copy copy = {.is_sample = true};
    uint64_t abi = reader_integer(reader, sizeof(uint64_t));
    for (int i = 0; abi != PERF_SAMPLE_REGS_ABI_NONE && i < REGISTER_COUNT; i++)
        copy.registers.values[DWARF_NUMBER(i)] = reader_integer(reader, sizeof(uint64_t));
    uint64_t room = reader_integer(reader, sizeof(uint64_t));
    copy.memory = reader_take(reader, room);
    copy.size = room ? reader_integer(reader, sizeof(uint64_t)) : 0;
    bool is_guessed = false;
    uint32_t node = 0;
    if (abi == PERF_SAMPLE_REGS_ABI_32)
        node = profile_node(profile, profile_node(profile, 0, LOCATION_CUT),
                            space_location(recorder, task->space, copy.registers.values[REGISTER_PC]));
    else if (abi == PERF_SAMPLE_REGS_ABI_64 && (copy.size || !is_in_kernel)) /* no stack: it is in exec or exit */
        node = unwind(recorder, task->space, &copy, &is_guessed);
    if (is_in_kernel || !node)
        node = profile_node(profile, node, LOCATION_KERNEL);
    recorder_add_sample(recorder, task, time_ns, node, 1, is_guessed);
}

static void take_mapping(struct recorder *recorder, const void *body)
{
    const struct {
        uint32_t pid, tid;
        uint64_t start, size, offset;
        uint32_t major, minor;
        uint64_t inode, generation;
        uint32_t protection, flags;
        char path[];
    } *map = body;
    space_map(recorder, space_of(recorder, (pid_t)map->pid),
              &(struct mapped_file){map->start, map->start + map->size, map->offset, map->inode, map->path});
}

static void take_name(struct recorder *recorder, const struct perf_event_header *header, int64_t time_ns)
{
    const struct {
        uint32_t pid, tid;
        char name[];
    } *named = (const void *)(header + 1);
    struct task *task = task_of(recorder, (pid_t)named->pid, (pid_t)named->tid, time_ns);
    task_rename(recorder, task, named->name, TRACE_NAME_SIZE);
    if (header->misc & PERF_RECORD_MISC_COMM_EXEC)
        task->space->mappings.count = 0;
}

static void take_fork_or_exit(struct recorder *recorder, const struct perf_event_header *header, int64_t time_ns)
{
    const struct {
        int32_t pid, parent_pid, tid, parent_tid;
    } *ids = (const void *)(header + 1);
    if (header->type == PERF_RECORD_FORK) {
        task_fork(recorder, task_of(recorder, ids->parent_pid, ids->parent_tid, time_ns), ids->pid, ids->tid, time_ns);
    } else {
        uint32_t thread = task_of(recorder, ids->pid, ids->tid, time_ns)->thread;
        recorder->profile->threads.items[thread].end_ns = time_ns - recorder->start_ns;
    }
}

static enum event_type switch_type(const struct perf_event_header *header)
{
    if (!(header->misc & PERF_RECORD_MISC_SWITCH_OUT))
        return EVENT_RUN;
    return header->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? EVENT_PREEMPT : EVENT_BLOCK;
}

static void take_record(struct recorder *recorder, const struct perf_event_header *header)
{
    struct reader reader = {.data = (const uint8_t *)(header + 1), .size = header->size - sizeof *header};
    const struct origin *origin = header->type == PERF_RECORD_SAMPLE
                                      ? reader_take(&reader, sizeof *origin)
                                      : (const void *)(reader.data + reader.size - sizeof *origin);
    bool has_thread = (pid_t)origin->tid > 0; /* it is neither the idle task nor a reaped thread */
    /* Drop unwanted samples: exec re-enables samplers that we turned off, and enabling them samples glspy too. */
    bool is_stray = header->type == PERF_RECORD_SAMPLE && recorder->options.waits &&
                    (recorder->pace.uses_timer || (pid_t)origin->pid == getpid());
    if (header->type == PERF_RECORD_SAMPLE && has_thread && !is_stray)
        take_sample(recorder, task_of(recorder, (pid_t)origin->pid, (pid_t)origin->tid, origin->time_ns),
                    origin->time_ns, (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER, &reader);
    else if (header->type == PERF_RECORD_SWITCH && has_thread)
        recorder_add_event(recorder, task_of(recorder, (pid_t)origin->pid, (pid_t)origin->tid, origin->time_ns),
                           &(struct trace_event){.type = switch_type(header), .time_ns = origin->time_ns}, 0);
    else if (header->type == PERF_RECORD_MMAP2)
        take_mapping(recorder, header + 1);
    else if (header->type == PERF_RECORD_COMM)
        take_name(recorder, header, origin->time_ns);
    else if (header->type == PERF_RECORD_FORK || header->type == PERF_RECORD_EXIT)
        take_fork_or_exit(recorder, header, origin->time_ns);
    else if (header->type == PERF_RECORD_LOST)
        recorder->profile->run.lost_samples += ((const uint64_t *)(header + 1))[1];
    else if (header->type == PERF_RECORD_THROTTLE)
        profile_note(recorder->profile, "the kernel throttled sampling, so times are too low; give a lower --rate, or "
                                        "raise kernel.perf_event_max_sample_rate");
}

static void take(struct recorder *recorder, struct feed *feed)
{
    struct perf *perf = &recorder->perf;
    struct perf_ring *ring = &perf->rings.items[feed->index];
    uint64_t tail = ring->page->data_tail;
    const struct perf_event_header *header = (const void *)ring_at(perf, ring, tail);
    size_t size = header->size, to_end = perf->ring_size - (tail & (perf->ring_size - 1));
    if (size > to_end) {
        perf->unwrapped.size = 0;
        bytes_append(&perf->unwrapped, header, to_end);
        bytes_append(&perf->unwrapped, ring_at(perf, ring, 0), size - to_end);
        header = (const void *)perf->unwrapped.data;
    }
    take_record(recorder, header);
    __atomic_store_n(&ring->page->data_tail, tail + size, __ATOMIC_RELEASE);
}

void perf_add_feeds(struct recorder *recorder, feed_list *feeds)
{
    for (uint32_t i = 0; i < recorder->perf.rings.count; i++)
        *array_add(feeds) = (struct feed){.peek = peek, .take = take, .index = i};
}
