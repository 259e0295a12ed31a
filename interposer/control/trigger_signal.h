/* Catches the signal of GLSPY_TRIGGER, whatever the program does with that signal and whenever it does it. The
 * program's own handler still runs, and is what sigaction() and signal() report. */
#pragma once

#include <stdbool.h>

void trigger_signal_start(int number);

/* Returns whether the signal has arrived since the last call. */
bool trigger_signal_take(void);
