/* Starts a program under the shim, and hears what its processes report. */
#pragma once

#include <sys/types.h>

#include "common/base/array.h"
#include "common/base/message.h"
#include "common/protocol/report.h"

/* Zero it, set `command`, and add variables. */
struct launch {
    char *const *command;
    ARRAY(char *) variables;       /* each is GLSPY_NAME=value */
    ARRAY(const char *) libraries; /* to preload after the shim, by their names beside it */
    bool ends_with_program;        /* even if that is a launcher, and what it started has yet to draw */

    /* Once it has started: */
    struct supervisor *supervisor;
    pid_t pid;
    bool interrupted; /* we got a signal such as SIGINT, and the program has got it too */
    ARRAY(struct report) reports;
    int status;        /* the program's, as a shell gives it; 0 if we ended it */
    bool has_children; /* some processes that it started still run */
    bool ended_by_us;  /* the shim has quit, as for --frames or --exit */
    int signal;        /* that killed it, or 0 */
};

/* Sets GLSPY_`name` for the program. The format must be a string literal. */
#define launch_set(launch, name, format, ...) \
    ((void)(*array_add(&(launch)->variables) = text_format("GLSPY_%s=" format, name, ##__VA_ARGS__)))

/* Returns when the program has ended, or when a shim has quit for --frames or --exit and we have ended the
 * program's other processes. Fails if it cannot be started. */
bool launch_run(struct launch *launch, struct error *error);

/* The next three are launch_run in steps. From start to stop, signals that would end us go to the program instead. */
bool launch_start(struct launch *launch, struct error *error);

/* Waits for a report, a signal, input on `other_fd` (or -1) or the timeout. Returns whether the run goes on. */
bool launch_wait(struct launch *launch, int other_fd, int timeout_ms);

/* With `end_program`, ends what still runs of it, which is then no failure. */
void launch_stop(struct launch *launch, bool end_program);

void launch_finish(struct launch *launch);

/* The frames that GLSPY_FRAMES asked for, if the program has ended before them, or else 0. */
uint64_t launch_unreached_frames(const struct launch *launch);

/* The first report of this type, or NULL. Of summaries, it is that of the process with most frames. */
const struct report *launch_report(const struct launch *launch, enum report_type type);
