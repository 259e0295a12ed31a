/* The start and end of the process and of its drawing threads. */
#pragma once

/* Loads the settings, once. A library that starts before the shim may already call EGL. */
void lifetime_start(void);

/* Call when this thread makes a context current, so that its work is settled while the driver is still alive. */
void lifetime_watch_thread(void);

/* Ends the process for --frames and --exit, with all files whole. */
_Noreturn void lifetime_quit(void);
