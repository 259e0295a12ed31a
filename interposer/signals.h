/* Lets the shim see a signal before the program does, whatever the program does with it and whenever it does it. The
 * program's own handler still runs, and is what sigaction() and signal() report. */
#pragma once

#include <stdbool.h>

struct signal_watcher {
    /* Runs in the signal handler. `is_fatal` says that the program has no handler, and ends when this returns. */
    void (*on_signal)(int number, bool is_fatal);

    /* The signal is meant for the shim: it also arrives if the program ignores it, and it never ends the program. */
    bool consumes;

    /* It needs more room than an alternate signal stack may have. */
    bool needs_full_stack;
};

/* Both need the shim's lock, and may be called again. Unless it is consumed, the signal's default action must be to
 * end the program. */
void signal_watch(int number, const struct signal_watcher *watcher);
void signal_unwatch(int number, const struct signal_watcher *watcher);
