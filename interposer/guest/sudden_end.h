/* Saves the summary, the log's last rows and a running capture when the program ends without its exit handlers: by
 * Ctrl-C, SIGTERM or SIGHUP, or through _exit. It still ends in the same way. */
#pragma once

/* Call when the process starts to draw. */
void sudden_end_watch(void);
