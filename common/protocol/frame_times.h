/* The times that are measured for each frame. */
#pragma once

/* In a frame, the drawing thread runs, waits for the GPU or the display, or is idle. Those three add up to the frame's
 * time, and the GPU works alongside. */
enum measure { MEASURE_FRAME, MEASURE_CPU, MEASURE_WAIT, MEASURE_IDLE, MEASURE_GPU, MEASURE_COUNT };

static const char *const measure_names[MEASURE_COUNT] = {"frame", "cpu", "wait", "idle", "gpu"};
static const char *const measure_keys[MEASURE_COUNT] = {"frame_ms", "cpu_ms", "wait_ms", "idle_ms", "gpu_ms"};

/* Says that a frame's GPU time is only an upper bound, or why it is unknown. Captures and profiles store these numbers,
 * so new ones go at the end. */
enum gpu_note {
    GPU_NOTE_NONE,
    GPU_NOTE_UPPER_BOUND,
    GPU_NOTE_TIMER_OFF,
    GPU_NOTE_NO_TIMER,
    GPU_NOTE_NO_FENCE,
    GPU_NOTE_DISJOINT,
    GPU_NOTE_BAD_ANSWER,
    GPU_NOTE_LATE,
    GPU_NOTE_COUNT,
};

static const struct {
    const char *name, *text;
} gpu_notes[GPU_NOTE_COUNT] = {
    {"", ""},
    {"upper-bound",
     "the driver does not tell when the work began or ended, so the GPU time may include the CPU's or the "
     "display's"},
    {"timer-off", "GLSPY_GPU_TIMER is none, or names a method that the driver lacks"},
    {"no-timer", "the driver has neither usable timer queries nor fences"},
    {"no-fence", "the driver could not make or signal a fence"},
    {"disjoint", "the GPU's clock was disturbed, as by a change of its speed"},
    {"bad-answer", "the driver gave an impossible time"},
    {"late", "the GPU had not answered yet"},
};
