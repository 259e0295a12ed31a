/* The start and end of the process and of its drawing threads. */
#pragma once

#include <stdbool.h>

/* Loads the settings, once. A library that starts before the shim may already call EGL. */
void lifetime_start(void);

/* Call when this thread makes a context current, so that its work is settled while the driver is still alive. */
void lifetime_watch_thread(void);

/* Call when the process first makes an OpenGL ES context current. */
void lifetime_start_drawing(void);

/* Ends the process for --frames and --exit, with our files whole and the program's flushed. It returns only if the
 * process is being ended already. */
void lifetime_quit(void);

/* Whether the process is being ended. Frames that its exit handlers and other threads still draw do not count. */
bool lifetime_is_over(void);
