#include "common/base/process.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/files.h"

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum { FIELD_NAME = 2, FIELD_STATE, FIELD_PARENT, FIELD_KERNEL_TIME = 15, FIELD_START = 22 };

static bool read_status(const char *path, pid_t id, struct process_status *status)
{
    struct bytes line = {0};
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
    bool found = at;
    bytes_finish(&line);
    return found;
}

bool process_status_read(pid_t pid, struct process_status *status)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    return read_status(path, pid, status);
}

bool thread_status_read(pid_t pid, pid_t tid, struct process_status *status)
{
    char path[48];
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", pid, tid);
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
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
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
    char *path = word[0] == '/' ? text_copy(word) : text_format("/proc/%d/cwd/%s", pid, word);
    bool is_path = strchr(word, ' ') && file_is_regular(path);
    free(path);
    return is_path;
}

char *process_command(pid_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
    struct bytes command = {0};
    file_read(path, &command);
    int quoted = is_path_with_spaces(pid, bytes_text(&command)) ? (int)strlen(bytes_text(&command)) : 0;
    for (size_t i = 0; i + 1 < command.size; i++)
        command.data[i] = command.data[i] ?: ' ';
    char *words = bytes_text(&command);
    char *line = quoted ? text_format("\"%.*s\"%s", quoted, words, words + quoted) : text_copy(words);
    bytes_finish(&command);
    return line;
}

char *command_program_name(const char *command)
{
    command = command ?: "";
    const char *closing = command[0] == '"' ? strchr(command + 1, '"') : NULL;
    const char *start = closing ? command + 1 : command, *end = closing ?: strchrnul(command, ' ');
    const char *slash = memrchr(start, '/', end - start);
    start = slash ? slash + 1 : start;
    return text_format("%.*s", (int)(end - start), start);
}
