/* How code inside a profiled program tells the recorder what happens: through one piece of shared memory, which all
 * its processes map. What is written there outlives a crash, and writing takes no lock and no system call.
 *
 * It holds a header, then the counters of calls, then one ring of events for each thread and library that writes. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/protocol/frame_times.h"

#include "common/base/registers.h"

#define TRACE_VARIABLE "GLSPY_TRACE"

enum {
    TRACE_VERSION = 2,
    TRACE_SLOTS = 1024,
    TRACE_ARCS = 1 << 21,
    TRACE_RING_SIZE = 2 << 20,
    TRACE_HEADER_SIZE = 256 << 10,
    TRACE_MAX_STACK = 64 << 10,
    TRACE_NAME_SIZE = 16,
};

/* The numbers of these three are also those in the file. */
enum event_type {
    EVENT_PADDING,
    EVENT_SAMPLE,     /* `other` periods; `object` and `detail` hold the thread's name */
    EVENT_MAPS,       /* the text of /proc/self/maps follows */
    EVENT_FRAME,      /* `object` is its number and `other` its length; a struct trace_frame follows */
    EVENT_GPU_SUBMIT, /* a batch of context `object` */
    EVENT_GPU_DONE,   /* the oldest batch of context `object` took `other`, which is negative if unknown */
    EVENT_GL_CALL,    /* `other` is its length; its name follows, and in the file is the string `object` */
    EVENT_CREATE,     /* `object` is a token for the thread to come */
    EVENT_START,      /* `object` is that token, `detail` the pthread_t, and `other` a new process's parent */
    EVENT_END,        /* `object` and `detail` hold the thread's name */
    EVENT_EXIT,       /* the same, for the thread that ends its process */
    EVENT_WAIT,       /* on `object`; `detail` is the id of the thread that holds it, or a condition's mutex */
    EVENT_WAITED,     /* that wait has ended, with the result `detail` */
    EVENT_LATE_WAIT,  /* both in one, for a wait that has lasted `other` */
    EVENT_WAKE,       /* `object` was released while others waited; `detail` is 1 if that ends one wait at most */
    EVENT_HOLD,       /* `object` was taken while others waited */
    EVENT_READS,      /* the thread goes into its wait with the read lock `object` */
    EVENT_RUN,        /* these three are the scheduler's */
    EVENT_PREEMPT,
    EVENT_BLOCK,
};

enum wait_kind {
    WAIT_MUTEX,
    WAIT_RWLOCK,
    WAIT_CONDITION,
    WAIT_SEMAPHORE,
    WAIT_BARRIER,
    WAIT_FUTEX,
    WAIT_JOIN,  /* the object is the pthread_t */
    WAIT_CHILD, /* the object is the id of the process */
    WAIT_SLEEP,
    WAIT_IO,     /* the object stands for a pipe or event counter, or is 0 */
    WAIT_SOCKET, /* a thread that sends on it "wakes" the one that receives the reply */
    WAIT_GPU,
    WAIT_SWAP,
    WAIT_UNATTRIBUTED, /* only the scheduler saw it */
    WAIT_KIND_COUNT,
};

enum wait_result { RESULT_WOKEN, RESULT_GAVE_UP, RESULT_NO_WAIT };

struct trace_event {
    uint32_t size; /* with what follows, a multiple of 8 */
    uint8_t type, kind;
    uint16_t has_stack; /* struct registers follow, and the memory from the stack pointer up */
    int64_t time_ns;    /* CLOCK_MONOTONIC */
    uint64_t object, detail;
    int64_t other;
};

struct trace_frame {
    int64_t tid, gpu_note;
    int64_t ns[MEASURE_COUNT];
};

struct trace_slot {
    _Alignas(64) _Atomic uint32_t tid; /* 0 while it is free; only the recorder frees it */
    uint32_t pid;
    _Atomic uint64_t head;
    _Atomic int64_t io_since_ns; /* the thread is in a call that may wait for I/O, or 0 */
    _Alignas(64) _Atomic uint64_t tail;
};

/* One thread's calls from one place to one function. */
struct trace_arc {
    _Alignas(64) uint64_t site; /* in the function, just after the call of our hook */
    uint64_t from;              /* the function's return address */
    uint64_t count;
    struct trace_arc *next;
    uint64_t function; /* its address, if the hook is told */
    uint32_t pid, tid;
    _Atomic int64_t time_ns; /* set last */
};

/* Set in `site` once that code has been unloaded. */
#define TRACE_ARC_RETIRED (UINT64_C(1) << 63)

struct trace_header {
    uint32_t version;
    bool wants_waits, wants_gl_calls;
    int64_t period_ns;
    atomic_bool paused;      /* also once the recorder has finished */
    atomic_bool timer_rests; /* while perf events take the samples */
    _Atomic uint64_t dropped_events, dropped_samples, uncounted_calls;
    _Atomic uint32_t slots_used, arcs_used;
    atomic_bool refused_calls[128]; /* by enum system_call: those that a sandbox has kept our libraries from */
    _Alignas(64) _Atomic uint32_t io_waiters;
    struct trace_slot slots[TRACE_SLOTS];
};

_Static_assert(sizeof(struct trace_header) <= TRACE_HEADER_SIZE, "the header fits");

#define TRACE_RINGS_OFFSET (TRACE_HEADER_SIZE + (uint64_t)TRACE_ARCS * sizeof(struct trace_arc))
#define TRACE_SIZE (TRACE_RINGS_OFFSET + (uint64_t)TRACE_SLOTS * TRACE_RING_SIZE)
