/* Each frame's times and counts, which are kept until its GPU time is known, and then logged and summarised. */
#pragma once

#include "interposer/timing/slow_calls.h"
#include "interposer/timing/thread_time.h"

struct frame_row {
    uint64_t number;
    pid_t tid; /* the thread that ended it */
    int64_t end_ns;
    int64_t ns[MEASURE_COUNT]; /* negative if unknown */
    int64_t period_ns;         /* since the frame before, with slow motion and work of ours, but without a pause */
    uint32_t changes;          /* the overrides' bits, and the CHANGE_ bits of report.h */
    struct counters counters;
    struct slow_call slow_calls[SLOW_CALLS_KEPT];
    bool captured;      /* if so, its time is not the program's own */
    uint32_t slowed_by; /* nor with CHANGE_DIAGNOSIS or CHANGE_LEAD_IN */
    bool is_early;      /* it began before GLSPY_COUNT_AFTER */
    enum gpu_note gpu_note;
    int64_t gpu_slack_ns; /* by how much its GPU time may be too long */
    int open_batches;     /* the batches whose GPU time has not come yet */
};

/* Unless noted, these need the shim's lock. */

/* The first call starts frame 0 and returns true. Later ones do nothing. */
bool frames_start(void);

/* Leaves the time since the last frame ended, which was not the program's own, out of this one's frame time. */
void frames_restart_clock(void);

/* Tells how the program was held since the last frame ended. Slow motion lowers the frame rate; a pause does not. */
void frames_note_hold(uint32_t pace_ms, int64_t paused_ns);

/* For a change of the main surface: the frame began at the new one's previous swap, and not at the old one's. */
void frames_begin_no_earlier_than(int64_t start_ns);

/* Subtracts CPU time that the shim spent on its own work from this frame's time. It needs no lock. */
void frames_leave_out(int64_t ns);

/* Subtracts all the time since thread_time_suspend, which gave `start_ns`. It needs no lock. */
void frames_leave_out_since(int64_t start_ns);

/* The time since this frame began. */
int64_t frames_elapsed_ns(void);

/* The time since frame 0 began. */
int64_t frames_run_ns(void);

/* The number of the frame in progress. */
uint64_t frames_current(void);

/* How many frames have ended, without those that began before GLSPY_COUNT_AFTER. */
uint64_t frames_counted(void);

/* Frames over time for about the last two seconds, but not across a change of the overrides or of slow motion. 0 until
 * frame 1 has ended. */
double frames_recent_fps(void);

/* Ends the frame on the thread that drew it. */
void frames_end(struct context *context);

/* Appends the names of a row's changes, with a plus sign between them. */
void frames_name_changes(uint32_t changes, struct bytes *text);

void frames_note_capturing(void);
void frames_note_slowed(uint32_t change);

/* The row of a frame that has ended, or NULL if it is no longer kept. */
const struct frame_row *frames_row(uint64_t number);

/* Makes the current frame, whose number it returns, wait for one batch's GPU time. One of the next two
 * must follow. */
uint64_t frames_expect_gpu_time(void);
void frames_add_gpu_time(uint64_t frame, int64_t ns, int64_t slack_ns);
void frames_add_unknown_gpu_time(uint64_t frame, enum gpu_note why);

/* Adds what the context has counted since last time to the current frame. */
void frames_collect_counters(struct context *context);

void frames_at_exit(void);
void frames_reset_in_child(void);

static inline double frame_rate(uint64_t frames, int64_t ns)
{
    return ns > 0 ? (double)frames * NS_PER_SECOND / (double)ns : 0;
}
