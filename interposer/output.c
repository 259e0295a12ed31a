#include "interposer/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/memory.h"
#include "common/base/process.h"
#include "common/format/file.h"
#include "interposer/shim.h"

static bool started_with(pid_t pid, const char *variable)
{
    char path[40];
    snprintf(path, sizeof path, "/proc/%d/environ", pid);
    struct bytes environment = {0};
    char *entry = text_format("%s=", variable);
    bool found = false;
    if (file_read(path, &environment))
        for (struct reader reader = {environment.data, environment.size, 0, false}; !found && reader_has_more(&reader);)
            found = strncmp(reader_string(&reader), entry, strlen(entry)) == 0;
    free(entry);
    bytes_finish(&environment);
    return found;
}

/* The name of a file that stands for this path in this run. A run is what the glspy command started, or else the
 * oldest ancestor that was started with the variable, and all that descends from it. */
static char *claim_file(const char *path, const char *variable)
{
    uint64_t hash = hash_bytes(path, strlen(path));
    if (settings.report_path)
        return text_format("%s.%" PRIx64, settings.report_path, hash);
    char *folder = runtime_path("");
    if (!folder)
        return NULL;
    struct process_status root = {.pid = getpid()};
    while (process_status_read(root.pid, &root) && root.parent > 0 && started_with(root.parent, variable))
        root.pid = root.parent;
    char *name = text_format("%s%d-%" PRIu64 "-%" PRIx64 ".claim", folder, root.pid, root.start_ticks, hash);
    free(folder);
    return name;
}

static bool is_first_to_claim(const char *path, const char *variable)
{
    char *name = claim_file(path, variable);
    bool taken = name && mknod(name, S_IFREG | 0600, 0) != 0 && errno == EEXIST;
    free(name);
    return !taken;
}

static char *path_with_pid(const char *path)
{
    char pid[16];
    snprintf(pid, sizeof pid, "%d", getpid());
    return path_with_infix(path, pid);
}

/* Takes the path, and moves an older file of that name aside. */
static void take(struct output *output, const char *path)
{
    output->path = realpath(path, NULL) ?: text_copy(path);
    output->older = text_format(OLDER_FILE_FORMAT, output->path, getpid());
    if (access(output->path, W_OK) != 0 || rename(output->path, output->older) != 0) {
        free(output->older);
        output->older = NULL;
    }
}

int output_open(struct output *output, const char *path, const char *variable, bool claims_later)
{
    struct stat status;
    *output = (struct output){.is_regular = stat(path, &status) != 0 || S_ISREG(status.st_mode), .variable = variable};
    if (!output->is_regular) {
        output->path = text_copy(path);
    } else if (variable && (claims_later || !is_first_to_claim(path, variable))) {
        output->path = path_with_pid(path);
        output->wanted = claims_later ? text_copy(path) : NULL;
    } else {
        take(output, path);
    }
    int fd = open(output->path, O_WRONLY | O_CREAT | O_CLOEXEC | (output->is_regular ? O_TRUNC : O_APPEND), 0666);
    output->is_regular &= fd >= 0;
    return fd;
}

bool output_claim(struct output *output)
{
    char *wanted = output->wanted, *own = output->path;
    bool is_first = !wanted || is_first_to_claim(wanted, output->variable);
    output->wanted = NULL;
    if (wanted && is_first) {
        take(output, wanted);
        if (rename(own, output->path) != 0) {
            output->is_regular = false; /* so that only the older file is touched */
            output_discard(output);
            *output = (struct output){.path = text_copy(own), .is_regular = true};
        }
        free(own);
    }
    free(wanted);
    return is_first;
}

int output_error(const struct output *output)
{
    return output->is_regular && access(output->path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR)
               ? OUTPUT_REMOVED
               : 0;
}

static void finish(struct output *output)
{
    free(output->path);
    free(output->older);
    free(output->wanted);
    *output = (struct output){0};
}

void output_keep(struct output *output)
{
    if (output->older)
        unlink(output->older);
    finish(output);
}

void output_discard(struct output *output)
{
    if (output->older)
        rename(output->older, output->path);
    else if (output->is_regular)
        unlink(output->path);
    finish(output);
}
