/* What every part of the shim shares: its lock, its settings, and its line to the glspy command. */
#pragma once

#include "common/gl/timer/gpu_timer.h"
#include "common/options/settings.h"
#include "common/protocol/report.h"

#define SHIM_EXPORT __attribute__((visibility("default")))
#define SHIM_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* Guards all that threads share. It is recursive, and no bind, uniform or draw takes it unless capturing. */
void shim_lock(void);
void shim_unlock(void);

/* Gives up after a moment, and then returns false. */
bool shim_lock_soon(void);

/* For the thread that holds the lock, however often, and will not return to its callers. */
void shim_unlock_fully(void);

/* For a forked child, in which the thread that held the lock has another id. */
void shim_lock_reset(void);

struct shim_settings {
    struct override_choice overrides; /* `glspy ctl` changes them */
    struct trigger trigger;
    double capture_after_s; /* with `captures`: the capture starts no sooner */
    double slower_than_ms;  /* with `captures`: the first frame that takes longer, unless this is 0 */
    bool captures;
    struct range capture_frames;
    char *capture_path, *log_path, *report_path; /* absolute, or NULL */
    enum frame_end frame_end;
    struct surface_choice surface;
    double count_after_s;       /* frames that begin sooner count in no figure, nor for `quit_after_frames` */
    uint64_t quit_after_frames; /* 0: never */
    bool quit_after_capture, refuse_binaries, quiet, hud, stacks, all_objects;
    bool forces_gpu_method;
    enum gpu_method gpu_method;
};

extern struct shim_settings settings;

/* Reads the GLSPY_* variables. A mistake is kept for settings_complain, and that variable is ignored. */
void settings_load(void);

/* Names the mistakes, once. Only a process that uses GL calls it, so that launchers stay silent. */
void settings_complain(void);

/* Does nothing unless the glspy command started this program. */
void report_send(struct report *report);
void report_event(enum report_type type, const char *text);

/* So that reports still arrive once the program can open no more files. */
void report_keep_pipe_open(void);

/* From now on, a message that does not belong on descriptor 2 goes to the glspy command, if there is one. */
void messages_start(void);
bool standard_error_is_for_messages(void);
