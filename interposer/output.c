#include "interposer/output.h"

#include <errno.h>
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
#include "common/base/output/inputs.h"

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

static unsigned flags_for(bool is_default_name)
{
    return OUTPUT_IN_PLACE | (is_default_name ? OUTPUT_DEFAULT_NAME : 0);
}

/* The file is as private as the one at the path that was asked for. */
static int open_with_pid(struct output *output, const char *path)
{
    struct stat older;
    bool is_private = stat(path, &older) == 0 && !(older.st_mode & S_IROTH);
    char *own = path_with_pid(path);
    int fd = output_file_open(&output->file, own, NULL, flags_for(true) | (is_private ? OUTPUT_PRIVATE : 0));
    free(own);
    return fd;
}

int output_open(struct output *output, const char *path, struct output_request request)
{
    *output = (struct output){.request = request};
    /* A program that names the path itself, through glspy.h, may well have taken it from its arguments. */
    if (request.variable)
        inputs_add_process(getpid());
    else
        inputs_remove(path);
    bool is_shared =
        request.variable && !output_is_stream(path) && output_file_check(path, request.media_type, &(struct error){0});
    if (!is_shared || (!request.claims_later && is_first_to_claim(path, request.variable)))
        return output_file_open(&output->file, path, request.media_type, flags_for(request.is_default_name));
    output->wanted = request.claims_later ? text_copy(path) : NULL;
    return open_with_pid(output, path);
}

bool output_claim(struct output *output)
{
    bool is_first = !output->wanted || is_first_to_claim(output->wanted, output->request.variable);
    if (output->wanted && is_first)
        output_file_move(&output->file, output->wanted, output->request.media_type,
                         flags_for(output->request.is_default_name));
    free(output->wanted);
    output->wanted = NULL;
    return is_first;
}

int output_error(const struct output *output)
{
    const char *path = output->file.unfinished;
    return path && access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR) ? OUTPUT_REMOVED : 0;
}

void output_keep(struct output *output)
{
    output_file_commit(&output->file);
    free(output->wanted);
    *output = (struct output){0};
}

void output_discard(struct output *output)
{
    output_file_discard(&output->file);
    free(output->wanted);
    *output = (struct output){0};
}
