/* What a shim tells the glspy command that started its program, through the pipe that GLSPY_REPORT names. */
#pragma once

#include <limits.h>
#include <stdint.h>

enum report_type {
    REPORT_SAVED,        /* a capture is whole; `text` is its path */
    REPORT_FAILED,       /* a capture or log was lost; the shim has said why */
    REPORT_SUMMARY,      /* the process is ending; `text` is its renderer */
    REPORT_QUIT,         /* the shim ends the process, as it was asked to */
    REPORT_DRAWING,      /* the process has ended its first frame */
    REPORT_BEGUN,        /* a capture is being written; `text` is its path for now */
    REPORT_CHILD_KILLED, /* `signal` has killed its `child`, whose id is 0 if unknown; `text` is its own name */
    REPORT_MESSAGE, /* `text` is for the user, and the process no longer has the standard error that it started with */
};

/* After REPORT_QUIT, how long the program's exit handlers may take, and then a last flush of its streams. */
enum { EXIT_HANDLERS_MS = 2000, LAST_FLUSH_MS = 500 };

enum measure { MEASURE_FRAME, MEASURE_CPU, MEASURE_GPU, MEASURE_COUNT };

static const char *const measure_keys[MEASURE_COUNT] = {"frame_ms", "cpu_ms", "gpu_ms"};

struct measure_summary {
    uint64_t frames; /* for which it is known */
    double median_ms, p95_ms, p99_ms, worst_percent_ms;
};

enum { SLOW_CALLS_KEPT = 3, WORST_FRAMES = 5 };

/* A frame's calls of one kind. */
struct slow_call {
    uint16_t command; /* enum gl_command_id, of the one that took longest */
    uint16_t kind;    /* enum cost_kind */
    uint32_t count;
    int64_t ns;
};

struct worst_frame {
    uint64_t number;
    int64_t ns;
    struct slow_call calls[SLOW_CALLS_KEPT];
};

struct report {
    uint32_t type, pid;
    uint32_t child, signal;
    uint64_t frames;
    uint64_t gpu_method; /* enum gpu_method */
    struct measure_summary measures[MEASURE_COUNT];
    double draws_per_frame;
    struct worst_frame worst[WORST_FRAMES]; /* the slowest first */
    char text[2048];
};

_Static_assert(sizeof(struct report) <= PIPE_BUF, "reports of several processes must not interleave");
