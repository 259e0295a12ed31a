/* Declarations that are private to the recorder. Times here are from CLOCK_MONOTONIC. */
#pragma once

#include <linux/perf_event.h>

#include "common/base/bytes.h"
#include "common/base/process.h"
#include "common/symbols/image.h"
#include "profiler/file/file.h"
#include "profiler/record/recorder.h"

struct binary {
    struct image *image; /* or NULL */
    uint32_t module;
};

struct mapping {
    uint64_t start, end;
    uint64_t bias; /* subtract this from an address in memory to get the address in the ELF file */
    const struct binary *binary;
};

/* A process's address space: which code is mapped where. */
struct space {
    pid_t pid;
    uint32_t process;
    ARRAY(struct mapping) mappings; /* sorted, without overlaps */
    struct binary *jit;
    uint64_t revision;      /* counts changes to the mappings */
    uint64_t round_of_maps; /* the recorder's round in which /proc/PID/maps was last read */
    struct map variables;   /* the addresses that have been looked up */
};

struct task {
    pid_t tid;
    uint32_t thread;
    struct space *space;
    uint64_t kernel_ticks; /* as last read from /proc */
    bool is_active;        /* it has had an event since that read */
};

/* A source of events in time order: a perf ring, a thread's trace ring, or the table of call arcs. */
struct feed {
    /* Gives the time of the next event. Returns false if there is none. */
    bool (*peek)(struct recorder *recorder, struct feed *feed, int64_t *time_ns);
    void (*take)(struct recorder *recorder, struct feed *feed);
    uint32_t index;
    int64_t next_ns;
};

typedef ARRAY(struct feed) feed_list;

struct perf_ring {
    int cpu, fd;
    struct perf_event_mmap_page *page;
};

struct perf {
    ARRAY(struct perf_ring) rings;
    ARRAY(int) events;
    ARRAY(int) samplers; /* the subset of `events` that only take samples */
    struct perf_event_attr attributes;
    size_t ring_size;
    struct bytes unwrapped;
};

struct channel {
    int fd;
    char path[48];
    struct trace_header *header;
    uint32_t arcs_taken;
    ARRAY(uint32_t) arc_indices; /* for each of the profile's arcs, its index in the shared table */
    struct map creations;        /* maps a new thread's token to its creator */
};

struct code_address {
    const struct binary *binary; /* or NULL */
    uint64_t address;
    uint64_t return_slot; /* the stack address of its return address, or 0 */
};

struct recorder {
    struct recorder_options options;
    struct profile *profile;
    struct profile_writer *writer;
    int64_t start_ns, polled_ns, flushed_ns;
    uint64_t round, samples;
    struct {
        int64_t since_ns;
        uint64_t blocks;
        bool uses_timer;
    } pace; /* see choose_sampler */
    uint64_t busy_ticks, all_ticks;
    struct perf perf;
    struct channel channel;
    struct map tasks, spaces, binaries; /* by tid, by pid (the latest to have that id), and by a hash of the file */
    ARRAY(struct space *) all_spaces;
    ARRAY(struct code_address) frames; /* of the stack being unwound */
    struct map known_stacks;
};

/* tasks.c */

struct space *space_of(struct recorder *recorder, pid_t pid);
struct task *task_of(struct recorder *recorder, pid_t pid, pid_t tid, int64_t time_ns);

/* Adds a thread that `parent` created. If `pid` is not the parent's, it is a new process. */
void task_fork(struct recorder *recorder, struct task *parent, pid_t pid, pid_t tid, int64_t time_ns);
void task_rename(struct recorder *recorder, struct task *task, const char *name, size_t size);

/* Adds a process that is already running, with its current mappings and these threads. */
void tasks_adopt(struct recorder *recorder, pid_t pid, const id_list *threads);

/* Reads the names and kernel times of the active threads, or of all, and the machine's load. */
void tasks_poll(struct recorder *recorder, bool all);
void tasks_finish(struct recorder *recorder);

/* spaces.c */

struct mapped_file {
    uint64_t start, end, offset, inode;
    const char *path;
};

void space_map(struct recorder *recorder, struct space *space, const struct mapped_file *file);

/* Adds the mappings in the text of /proc/PID/maps that are not yet known. Modifies `text`. */
void space_add_maps(struct recorder *recorder, struct space *space, char *text);
void space_read_maps(struct recorder *recorder, struct space *space);

/* Returns NULL if no code is mapped at the address. */
const struct mapping *space_find(const struct space *space, uint64_t address);

/* Like space_find, but reads /proc/PID/maps again before giving up. */
const struct mapping *space_look_up(struct recorder *recorder, struct space *space, uint64_t address);
uint32_t space_location(struct recorder *recorder, struct space *space, uint64_t address);

/* Adds a row of `variables` if the address is in a module's data. */
void space_note_variable(struct recorder *recorder, struct space *space, uint64_t address);
void binaries_finish(struct recorder *recorder);

/* unwind.c */

struct stack_copy {
    struct registers registers;
    const uint8_t *memory; /* from the stack pointer up */
    size_t size;
    bool is_sample;
};

static inline bool stack_copy_read(const struct stack_copy *copy, uint64_t address, uint64_t *word)
{
    uint64_t offset = address - copy->registers.values[REGISTER_SP];
    if (copy->size < sizeof *word || offset > copy->size - sizeof *word)
        return false;
    memcpy(word, copy->memory + offset, sizeof *word);
    return true;
}

/* Returns the stack's node. */
uint32_t unwind(struct recorder *recorder, struct space *space, const struct stack_copy *copy, bool *is_guessed);

/* known_stacks.c: a stack with the same registers and return addresses as an earlier one need not be unwound. */

bool known_stacks_find(const struct recorder *recorder, const struct space *space, const struct stack_copy *copy,
                       uint32_t *node);

/* Remembers the stack that was just unwound. It must be complete, with no guessed frames. */
void known_stacks_add(struct recorder *recorder, const struct space *space, const struct stack_copy *copy,
                      uint32_t node);
void known_stacks_forget(struct recorder *recorder);

/* recorder.c */

void recorder_add_sample(struct recorder *recorder, struct task *task, int64_t time_ns, uint32_t node, uint32_t weight,
                         bool is_guessed);
void recorder_add_event(struct recorder *recorder, struct task *task, const struct trace_event *event, uint32_t node);

/* perf_events.c. A failure leaves its cause in errno. */

/* Samples every program that this thread starts from now on. */
bool perf_follow_children(struct recorder *recorder);
bool perf_is_allowed(void);
bool perf_attach(struct recorder *recorder, pid_t pid, struct error *error);
void perf_explain_refusal(int cause, struct error *error);

/* Turns the samples on or off, while context switches are still recorded. Works only with the option `waits`. */
void perf_set_sampling(struct perf *perf, bool on);
void perf_stop(struct perf *perf);
void perf_finish(struct perf *perf);

/* perf_records.c */

extern const uint64_t perf_register_mask;
void perf_add_feeds(struct recorder *recorder, feed_list *feeds);

/* channel.c: the recorder's side of the shared memory that common/protocol/trace.h describes. */

bool channel_create(struct recorder *recorder, struct error *error);
void channel_add_feeds(struct recorder *recorder, feed_list *feeds);

/* Frees the slots of threads that have gone. */
void channel_sweep(struct recorder *recorder);

/* Call after the last drain. Collects the call counts and the waits that never ended. */
void channel_settle(struct recorder *recorder);
void channel_finish(struct channel *channel);
