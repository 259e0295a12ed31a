/* Starts a program under the shim, and hears what its processes report. */
#pragma once

#include <sys/types.h>

#include "common/base/array.h"
#include "common/base/message.h"
#include "common/protocol/report.h"

struct launch_variable {
    char *name; /* after GLSPY_ */
    char *value;
};

/* Zero it, set `command`, and add variables. */
struct launch {
    char *const *command;
    ARRAY(struct launch_variable) variables;
    ARRAY(const char *) libraries; /* to preload after the shim, by their names beside it */
    bool ends_with_program;        /* even if that is a launcher, and what it started has yet to draw */

    /* Once it has started: */
    struct supervisor *supervisor;
    pid_t pid;
    bool interrupted; /* we got a signal such as SIGINT, and the program has got it too */
    ARRAY(struct report) reports;
    int status;        /* the program's, as a shell gives it; 0 if we ended it */
    bool has_children; /* that have not ended */
    bool ended_by_us;  /* at the shim's word */
    int signal;        /* that killed it, or 0 */
};

void launch_set(struct launch *launch, const char *name, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Returns when the program has ended, or when a shim has quit for --frames or --exit and we have ended the
 * program's other processes. Fails if it cannot be started. */
bool launch_run(struct launch *launch, struct error *error);

/* launch_run in steps. Between the first and the last, signals that would end us go to the program instead. */
bool launch_start(struct launch *launch, struct error *error);

/* Waits until something happens, `other_fd` (or -1) has input or the time is up, and returns whether the run goes on.
 */
bool launch_wait(struct launch *launch, int other_fd, int timeout_ms);

/* With `end_program`, ends what still runs of it, which is then no failure. */
void launch_stop(struct launch *launch, bool end_program);

void launch_finish(struct launch *launch);

/* The frames that GLSPY_FRAMES asked for, if the program has ended before them, or else 0. */
uint64_t launch_unreached_frames(const struct launch *launch);

/* The first report of this type, or NULL. Of summaries, it is that of the process with most frames. */
const struct report *launch_report(const struct launch *launch, enum report_type type);
