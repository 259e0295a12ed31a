/* What /proc tells of processes. Any of them may have gone by the time that the answer is used. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/base/array.h"

struct process_status {
    pid_t pid, parent;
    char name[16];
    char state;            /* as ps shows it */
    uint64_t kernel_ticks; /* of the thread, if it was asked for as one */
    uint64_t start_ticks;  /* with the id, tells a process from all others since the machine started */
};

/* Its command line with spaces between the words, or "". A program whose path has spaces is in double quotes.
 * The caller frees it. */
char *process_command(pid_t pid);

/* The program's name in such a line, which may be NULL: no folder, and none of the arguments, which can hold
 * passwords. The caller frees it. */
char *command_program_name(const char *command);

/* A process is not its own descendant. */
bool process_descends_from(pid_t pid, pid_t ancestor);

/* Returns false if the process has gone. */
bool process_status_read(pid_t pid, struct process_status *status);
bool thread_status_read(pid_t pid, pid_t tid, struct process_status *status);

typedef ARRAY(pid_t) id_list;

/* Add the ids of all processes, or of one's threads. */
void processes_list(id_list *ids);
void threads_list(pid_t pid, id_list *ids);
