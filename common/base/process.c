#include "common/base/process.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/files.h"

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum { FIELD_NAME = 2, FIELD_PARENT = 4, FIELD_START = 22 };

bool process_status_read(pid_t pid, struct process_status *status)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    struct bytes line = {0};
    const char *at = file_read(path, &line) ? strrchr(bytes_text(&line), ')') : NULL;
    *status = (struct process_status){.pid = pid};
    for (int field = FIELD_NAME + 1; at && field <= FIELD_START && (at = strchr(at + 1, ' ')); field++) {
        if (field == FIELD_PARENT)
            status->parent = (pid_t)strtol(at, NULL, 10);
        if (field == FIELD_START)
            status->start_ticks = strtoull(at, NULL, 10);
    }
    bool found = at;
    bytes_finish(&line);
    return found;
}

bool process_descends_from(pid_t pid, pid_t ancestor)
{
    struct process_status status = {.parent = pid};
    while (status.parent > 1 && status.parent != ancestor && process_status_read(status.parent, &status))
        continue;
    return pid != ancestor && status.parent == ancestor;
}

char *process_command(pid_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
    struct bytes command = {0};
    file_read(path, &command);
    for (size_t i = 0; i + 1 < command.size; i++)
        command.data[i] = command.data[i] ?: ' ';
    return bytes_text(&command);
}
