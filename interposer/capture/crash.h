/* Writes what a capture still holds in memory when the program crashes, and then lets the signal do what it would
 * have done. Our handlers are in place only while a capture runs. */
#pragma once

#include "interposer/context.h"

/* Puts our handlers before the program's. The capture's path must last until crash_unwatch. Both need the shim's lock.
 */
void crash_watch(const char *path);
void crash_unwatch(void);

/* For a process that is about to end in another way: writes what a running capture holds in memory, with a mark that
 * says that the program `event`, such as "called _exit". Safe in a signal handler. */
void crash_salvage(const char *event);

/* For a program whose own handler ends it by exit(): records the call that this thread is in, if any. */
void crash_record_unfinished_call(void);
