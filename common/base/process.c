#include "common/base/process.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/files.h"

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum { FIELD_NAME = 2, FIELD_STATE, FIELD_PARENT, FIELD_KERNEL_TIME = 15, FIELD_START = 22 };

static bool read_status(const char *path, pid_t id, struct process_status *status)
{
    AUTO_FREE struct bytes line = {0};
    const char *name = file_read(path, &line) ? strchr(bytes_text(&line), '(') : NULL;
    const char *at = name ? strrchr(name, ')') : NULL;
    *status = (struct process_status){.pid = id};
    if (at)
        snprintf(status->name, sizeof status->name, "%.*s", (int)(at - name - 1), name + 1);
    for (int field = FIELD_NAME + 1; at && field <= FIELD_START && (at = strchr(at + 1, ' ')); field++) {
        if (field == FIELD_STATE)
            status->state = at[1];
        if (field == FIELD_KERNEL_TIME)
            status->kernel_ticks = strtoull(at, NULL, 10);
        if (field == FIELD_PARENT)
            status->parent = (pid_t)strtol(at, NULL, 10);
        if (field == FIELD_START)
            status->start_ticks = strtoull(at, NULL, 10);
    }
    return at;
}

bool process_status_read(pid_t pid, struct process_status *status)
{
    AUTO_FREE char *path = text_format("/proc/%d/stat", pid);
    return read_status(path, pid, status);
}

bool thread_status_read(pid_t pid, pid_t tid, struct process_status *status)
{
    AUTO_FREE char *path = text_format("/proc/%d/task/%d/stat", pid, tid);
    return read_status(path, tid, status);
}

static void list_ids(const char *folder, id_list *ids)
{
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id > 0)
            *array_add(ids) = id;
    }
    if (entries)
        closedir(entries);
}

void processes_list(id_list *ids)
{
    list_ids("/proc", ids);
}

void threads_list(pid_t pid, id_list *ids)
{
    AUTO_FREE char *path = text_format("/proc/%d/task", pid);
    list_ids(path, ids);
}

bool process_descends_from(pid_t pid, pid_t ancestor)
{
    struct process_status status = {.parent = pid};
    while (status.parent > 1 && status.parent != ancestor && process_status_read(status.parent, &status))
        continue;
    return pid != ancestor && status.parent == ancestor;
}

/* Some programs, such as Chromium, rewrite their whole command line as one word, which then names no file. */
static bool is_path_with_spaces(pid_t pid, const char *word)
{
    AUTO_FREE char *path = word[0] == '/' ? text_copy(word) : text_format("/proc/%d/cwd/%s", pid, word);
    return strchr(word, ' ') && file_is_regular(path);
}

char *process_command(pid_t pid)
{
    AUTO_FREE char *path = text_format("/proc/%d/cmdline", pid);
    AUTO_FREE struct bytes command = {0};
    file_read(path, &command);
    const char *program = bytes_text(&command);
    size_t quoted = is_path_with_spaces(pid, program) ? strlen(program) : 0;
    struct bytes line = {0};
    for (size_t i = 0; i < quoted; i++)
        bytes_printf(&line, "%s%s%c%s", i ? "" : "\"", strchr("\"\\", program[i]) ? "\\" : "", program[i],
                     i + 1 < quoted ? "" : "\"");
    for (size_t i = quoted; i + 1 < command.size; i++)
        command.data[i] = command.data[i] ?: ' ';
    bytes_printf(&line, "%s", program + quoted);
    return bytes_text(&line);
}

char *command_program_name(const char *command)
{
    struct bytes name = {0};
    bool is_quoted = command && command[0] == '"';
    for (const char *at = (command ?: "") + is_quoted; *at && *at != (is_quoted ? '"' : ' '); at++) {
        at += is_quoted && at[0] == '\\' && at[1];
        if (*at == '/')
            name.size = 0;
        else
            bytes_append(&name, at, 1);
    }
    return bytes_text(&name);
}
