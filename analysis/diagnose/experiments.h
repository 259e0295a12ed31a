/* The experiments, and what they have measured so far. Times are ratios to the baseline's frame time. On a window the
 * baseline has vsync off, and so has every experiment but those about it. */
#pragma once

#include "common/stats/estimate.h"
#include "common/protocol/experiment.h"

enum experiment_id {
    /* Each takes away more than the one before. */
    EXPERIMENT_NO_PIXELS,
    EXPERIMENT_NO_GEOMETRY,
    EXPERIMENT_FLOOR,
    EXPERIMENT_NO_DRAWS,

    EXPERIMENT_PROFILE,
    EXPERIMENT_VSYNC,
    EXPERIMENT_VSYNC_FLOOR,
    EXPERIMENT_VSYNC_DELAY, /* makes each frame just miss its refresh, which shows how far apart refreshes are */
    EXPERIMENT_DELAY,
    EXPERIMENT_OTHERS_DELAY,
    EXPERIMENT_LONG_DELAY, /* shows how much of a paced frame is work, even if the program waits by spinning */

    /* These time the drawing that a paced program never waits for. */
    EXPERIMENT_DRAINED,
    EXPERIMENT_DRAINED_NO_PIXELS,
    EXPERIMENT_DRAINED_FLOOR,

    EXPERIMENT_NULL_FS,
    EXPERIMENT_TEX2X2,
    EXPERIMENT_NO_BLEND,
    EXPERIMENT_HALF_VIEWPORT,
    EXPERIMENT_NO_FILTER,
    EXPERIMENT_ONE_PRIMITIVE,
    EXPERIMENT_NO_UPLOADS,
    EXPERIMENT_DOUBLE_UPLOADS,
    EXPERIMENT_REPEAT, /* what the others are compared with in a program that we attached to; see inference.h */
    EXPERIMENT_NOTHING,
    EXPERIMENT_COUNT,
};

/* What EXPERIMENT_DELAY and EXPERIMENT_OTHERS_DELAY sleep in each frame. */
#define DELAY_SHARE 0.25

extern const struct experiment {
    const char *name, *summary;
    uint32_t overrides, probes;
    bool is_hidden; /* it only serves other figures, so the answer has no row for it */
} experiments[EXPERIMENT_COUNT];

/* What is known of the program without experiments. */
struct facts {
    double frame_ns, draws, upload_bytes; /* of a baseline frame */
    double calls, waits, mid_frame_waits;
    double round_trip_ns; /* of a draw that does nothing, and the wait for it */
    bool has_window, flips_pages, is_attached, is_replay;
    int swap_interval;
    uint32_t gl_threads, busiest_tid; /* as in struct block_result */
    struct sampled_textures textures; /* of the costliest draws, weighted by their times so that `texels` is 1, or 0 */
};

/* The experiment as it runs on this program. */
struct experiment experiment_for(enum experiment_id id, const struct facts *facts);

struct series {
    sample_list log_ratios, spent[ACTIVITY_COUNT], other_threads;
    uint64_t missed_draws; /* the most in a block */
};

struct measurements {
    struct facts facts;
    sample_list baseline_ns;
    double baseline_cpu_ns;         /* of a frame in the latest baseline block */
    sample_list delayed_cpu_ratios; /* to that, in EXPERIMENT_DELAY's blocks */
    struct series series[EXPERIMENT_COUNT];
};

void measurements_finish(struct measurements *measurements);

/* Adds an experiment's block, which ran between two of the baseline. */
void measurements_add(struct measurements *measurements, enum experiment_id id, const struct block_result *result,
                      double before_ns, double after_ns);

struct estimates {
    struct estimate log_ratio[EXPERIMENT_COUNT], spent[EXPERIMENT_COUNT][ACTIVITY_COUNT];
    struct estimate delayed_cpu_ratio;
    double other_threads; /* the CPU time of threads that call no GL, when nothing is drawn */
    double round_trips;   /* the share of the frame that its waits would take with nothing drawn */
    bool null_fs_missed, is_attached;
};

/* One value for each estimate. An experiment that has not run changes nothing. */
struct readings {
    double ratio[EXPERIMENT_COUNT], spent[EXPERIMENT_COUNT][ACTIVITY_COUNT], other_threads;
    double delayed_cpu_ratio; /* 0 if it is unknown */
    unsigned has_run;         /* a bit for each experiment */
    bool null_fs_missed;
};

void estimates_make(struct estimates *estimates, const struct measurements *measurements);

/* The likeliest values, or with a seed, others that the noise allows. */
void readings_take(struct readings *readings, const struct estimates *estimates, unsigned short *seed);
