/* A block: a few frames that a shim runs under one experiment and times, for `diagnose`. */
#pragma once

#include "common/options/settings.h"

/* What a block can do besides the overrides. */
enum probe {
    PROBE_HALF_VIEWPORT = 1 << 0,  /* a quarter of the pixels for the same primitives */
    PROBE_DOUBLE_UPLOADS = 1 << 1, /* each upload is made twice, which changes no contents */
    PROBE_PROFILE = 1 << 2,        /* fills `spent_ns` */
    PROBE_TIME_DRAWS = 1 << 3,     /* a struct draw_cost follows the result for each group of the last frame */
    PROBE_REPEAT = 1 << 4,         /* the overrides and the half viewport apply to repeats of the draws, not to them */
    PROBE_BLEND_REPEATS = 1 << 5,  /* only the repeats of blended draws have pixels, which they blend with no weight */
    PROBE_DRAIN = 1 << 6,          /* the GPU is waited for before each wait or flush, as ACTIVITY_DRAINING */
    PROBE_KEEP_PASSES = 1 << 7,    /* the GPU is never waited for in a pass whose picture that could change */
    PROBE_DELAY_OTHERS = 1 << 8,   /* the other drawing threads work for `delay_ns`, and no thread sleeps */
    PROBE_ALL = (1 << 9) - 1,
};

enum { MAX_DRAW_GROUPS = 512, MAX_BLOCK_FRAMES = 100000 };
#define MAX_BLOCK_DELAY_NS INT64_C(2000000000)

struct block_order {
    uint32_t overrides, probes;
    uint32_t warm_frames; /* untimed frames at the start; if 0, each frame ends with glFinish instead */
    uint32_t frames;      /* at least this many frames are timed, */
    int64_t min_ns;       /* and for at least this long */
    int64_t delay_ns;     /* slept at each frame's start */
    struct range draws;   /* for PROBE_TIME_DRAWS, which times them in groups of `group_size` */
    uint64_t group_size;
};

/* Where the time of a thread that calls GL goes. */
enum activity {
    ACTIVITY_OWN,         /* running outside GL */
    ACTIVITY_ASLEEP,      /* blocked outside GL */
    ACTIVITY_CALLS,       /* draws, state and all other calls */
    ACTIVITY_UPLOADS,     /* also writing to a mapping */
    ACTIVITY_WAITS,       /* in calls by which the program waits for the GPU */
    ACTIVITY_SWAP,        /* in the swap, and waiting for the previous frame */
    ACTIVITY_COMPILES,    /* and links */
    ACTIVITY_UNREACHED,   /* work that no override changes: compute, blits, copies, mipmaps, and unrepeatable draws */
    ACTIVITY_DRAINING,    /* waiting for the drawing so far, with PROBE_DRAIN */
    ACTIVITY_VERTICES,    /* draws that discard their primitives, with PROBE_DRAIN */
    ACTIVITY_SMALL_DRAWS, /* draws of a few vertices in a frame of many draws, with PROBE_REPEAT */
    ACTIVITY_COUNT,
};

/* Totals over the timed frames. */
struct block_result {
    uint64_t frames;
    int64_t ns;
    int64_t cpu_ns;         /* of the thread that ends frames */
    int64_t outstanding_ns; /* the part of `ns` spent waiting for frames that the program left unfinished */
    uint64_t draws, upload_bytes;
    uint64_t missed_draws;
    uint32_t disturbed; /* by a capture, a pause or a pace */
    uint32_t has_window;
    int32_t swap_interval; /* as the program set it */
    uint32_t flips_pages;  /* it waits for the display outside GL, where vsync cannot be turned off */

    /* These need PROBE_PROFILE. The counts are of all threads. */
    int64_t spent_ns[ACTIVITY_COUNT];        /* by the thread that ends frames */
    int64_t others_spent_ns[ACTIVITY_COUNT]; /* by all other threads that call GL */
    int64_t other_threads_ns;                /* the CPU time of all other threads, whether they call GL or not */
    uint64_t calls, waits;
    uint64_t mid_frame_waits; /* that another draw followed */
    uint32_t gl_threads;      /* how many called GL */
    uint32_t busiest_tid;     /* the one of them that spent the most time in its own code */
};

/* The textures that a draw samples. */
struct sampled_textures {
    float texels;                        /* of their base levels; 0 if there are none, or they are unknown */
    float without_mipmaps, uncompressed; /* how many of those texels are in colour textures of that kind */
    float anisotropy;                    /* the highest that is set */
};

/* The time of a group of draws, with the GPU waited for before and after. The other fields describe its first draw. */
struct draw_cost {
    uint64_t draw;
    int64_t ns;
    uint32_t program, framebuffer;
    char call[56];
    struct sampled_textures textures;
};
