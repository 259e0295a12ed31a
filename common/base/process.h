#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct process_status {
    pid_t pid, parent;
    uint64_t start_ticks; /* with the id, tells a process from all others since the machine started */
};

/* Its command line with spaces between the words, or "". The caller frees it. */
char *process_command(pid_t pid);

/* A process is not its own descendant. */
bool process_descends_from(pid_t pid, pid_t ancestor);

/* Returns false if the process has gone. */
bool process_status_read(pid_t pid, struct process_status *status);
