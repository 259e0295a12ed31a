/* What a shim tells the glspy command that started its program, through the pipe that GLSPY_REPORT names. */
#pragma once

#include <limits.h>
#include <stdint.h>

#include "common/options/override.h"
#include "common/protocol/frame_times.h"

enum report_type {
    REPORT_SAVED,        /* a capture is whole; `text` is its path */
    REPORT_FAILED,       /* a capture or log was lost; the shim has said why */
    REPORT_SUMMARY,      /* the process is ending; `text` is its renderer */
    REPORT_QUIT,         /* the shim ends the process, as it was asked to */
    REPORT_DRAWING,      /* the process has ended its first frame */
    REPORT_BEGUN,        /* a capture is being written; `text` is its path for now */
    REPORT_CUT_OFF,      /* the process is ending without finishing its capture */
    REPORT_CHILD_KILLED, /* `signal` has killed its `child`, whose id is 0 if unknown; `text` is its own name */
    REPORT_MESSAGE, /* `text` is for the user, and the process no longer has the standard error that it started with */
};

/* After REPORT_QUIT, how long the program's exit handlers may take, and then a last flush of its streams. */
enum { EXIT_HANDLERS_MS = 2000, LAST_FLUSH_MS = 500 };

struct measure_summary {
    uint64_t frames; /* for which it is known */
    double median_ms, p95_ms, p99_ms, worst_percent_ms;
};

/* What glspy changed about a frame's drawing: the overrides' bits, and these after them. */
enum {
    CHANGE_SOME_DRAWS = 1 << OVERRIDE_COUNT, /* the overrides are narrowed to a range of draws or to a program */
    CHANGE_SHADERS = 2 << OVERRIDE_COUNT,
    CHANGE_DIAGNOSIS = 4 << OVERRIDE_COUNT,
    CHANGE_LEAD_IN = 8 << OVERRIDE_COUNT,  /* other threads were held back for a capture that follows */
    CHANGE_VARIOUS = 16 << OVERRIDE_COUNT, /* for the last group of a summary that has no room for more */
    CHANGE_COUNT = OVERRIDE_COUNT + 5,
};

#define CHANGE_NAME(id, name, description) name,
static const char *const change_names[CHANGE_COUNT] = {OVERRIDES(CHANGE_NAME) "some-draws", "edited-shaders",
                                                       "diagnose", "lead-in", "various"};

/* The frames that were drawn with the same changes. */
struct frame_group {
    uint64_t changes;
    double fps, low_fps; /* frames over time: of all, and of the slowest 1% */
    struct measure_summary measures[MEASURE_COUNT];
    uint32_t frames_by_gpu_note[GPU_NOTE_COUNT];
};

enum { FRAME_GROUPS = 6, SLOW_CALLS_KEPT = 3, WORST_FRAMES = 5 };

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
    struct frame_group
        groups[FRAME_GROUPS]; /* the first has no changes since the start; the fields below are about it */
    double draws_per_frame;
    struct worst_frame worst[WORST_FRAMES]; /* the slowest first */
    char text[2048];
};

_Static_assert(sizeof(struct report) <= PIPE_BUF, "reports of several processes must not interleave");
