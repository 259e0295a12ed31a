#include "analysis/control.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/process.h"
#include "common/json/frame_times.h"

static bool stopped_drawing(struct control *control, struct error *error)
{
    control->timed_out = true;
    return fail(error,
                "process %d finished no frame in %g s, and it answers only between frames; make it draw, or give a "
                "longer --timeout",
                control->pid, control->timeout_s);
}

/* Reads it through /proc, without the process's help. That fails for a process that has made itself undumpable. */
static bool read_posted_status(pid_t pid, struct posted_status *status)
{
    static const char wanted[] = "/memfd:" POSTED_STATUS_NAME " (deleted)";
    char path[32], target[sizeof wanted];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    DIR *entries = opendir(path);
    int fd = -1;
    for (const struct dirent *entry; entries && fd < 0 && (entry = readdir(entries));)
        if (readlinkat(dirfd(entries), entry->d_name, target, sizeof target) == sizeof wanted - 1 &&
            memcmp(target, wanted, sizeof wanted - 1) == 0)
            fd = openat(dirfd(entries), entry->d_name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool is_read = fd >= 0 && read(fd, status, sizeof *status) == sizeof *status;
    if (fd >= 0)
        close(fd);
    if (entries)
        closedir(entries);
    status->reply.text[sizeof status->reply.text - 1] = '\0';
    return is_read && status->reply.version == CONTROL_VERSION;
}

/* If the process is sandboxed, this also sets the error. */
static bool is_sandboxed(pid_t pid, struct error *error)
{
    struct posted_status status;
    if (!read_posted_status(pid, &status) || !status.is_sandboxed)
        return false;
    error_set(error,
              "process %d has a sandbox that forbids it to answer glspy; start it under glspy with the options "
              "that you need, or without its sandbox",
              pid);
    return true;
}

bool control_open(struct control *control, pid_t pid, double timeout_s, struct error *error)
{
    AUTO_FREE char *name = text_format(CONTROL_SOCKET_FORMAT, pid);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    AUTO_FREE char *path = runtime_path(name);
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path ?: "");
    *control = (struct control){
        .pid = pid, .fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), .timeout_s = timeout_s};
    if (is_sandboxed(pid, error))
        return false;
    if (connect(control->fd, (struct sockaddr *)&address, sizeof address) == 0)
        return true;
    if (errno == EAGAIN)
        return stopped_drawing(control, error);
    if (kill(pid, 0) == 0)
        return fail(error, "process %d does not draw under the shim; start it with `glspy run`, or see `glspy ps`",
                    pid);
    if (errno == EPERM)
        return fail(error, "process %d belongs to another user; run glspy as that user", pid);
    return fail(error, "there is no process %d; see `glspy ps`", pid);
}

void control_close(struct control *control)
{
    if (control->fd >= 0)
        close(control->fd);
    control->fd = -1;
    bytes_finish(&control->payload);
}

void control_send(struct control *control, struct request request, const struct bytes *payload)
{
    request.version = CONTROL_VERSION;
    packet_send(control->fd, &request, sizeof request, payload);
}

bool control_receive(struct control *control, struct reply *reply, struct error *error)
{
    control->timed_out = false;
    if (poll(&(struct pollfd){.fd = control->fd, .events = POLLIN}, 1,
             (int)fmin(ceil(control->timeout_s * 1000), INT_MAX)) <= 0)
        return stopped_drawing(control, error);
    control->payload.size = 0;
    ptrdiff_t size = packet_receive(control->fd, reply, sizeof *reply, &control->payload);
    control->ended = size <= 0;
    if (control->ended)
        return !is_sandboxed(control->pid, error) &&
               fail(error, "process %d has ended, or has closed the connection; see `glspy ps`", control->pid);
    if (size != sizeof *reply || reply->version != CONTROL_VERSION)
        return fail(error, "process %d has another version of the shim; use the glspy of that version", control->pid);
    reply->text[sizeof reply->text - 1] = '\0';
    return reply->type != REPLY_FAILED || fail(error, "process %d: %s", control->pid, reply->text);
}

bool control_await(struct control *control, struct reply *reply, struct error *error)
{
    while (control_receive(control, reply, error))
        if (reply->type != REPLY_FRAME)
            return true;
    return false;
}

bool control_ask(struct control *control, struct request request, struct reply *reply, struct error *error)
{
    control_send(control, request, NULL);
    return control_await(control, reply, error);
}

cJSON *control_describe_frame(const struct reply *reply)
{
    cJSON *item = cJSON_CreateObject();
    json_add_count(item, "frame", reply->frame);
    json_add_frame_times(item, reply->ns, reply->gpu_note);
    json_add_count(item, "draws", reply->draws);
    json_add_count(item, "primitives", reply->primitives);
    json_add_count(item, "state_changes", reply->state_changes);
    json_add_count(item, "upload_bytes", reply->upload_bytes);
    return item;
}

static cJSON *add_process(cJSON *item, pid_t pid)
{
    AUTO_FREE char *command = process_command(pid);
    json_add_count(item, "pid", pid);
    json_add_text(item, "command", command);
    return item;
}

cJSON *control_describe_status(pid_t pid, const struct reply *reply)
{
    const struct override_choice *choice = &reply->overrides;
    cJSON *item = add_process(control_describe_frame(reply), pid);
    json_add_text(item, "renderer", reply->text);
    cJSON_AddBoolToObject(item, "paused", reply->paused != 0);
    cJSON_AddNumberToObject(item, "fps", reply->fps);
    cJSON_AddBoolToObject(item, "flips_pages", reply->flips_pages != 0);
    json_add_count(item, "pace_ms", reply->pace_ms);
    json_add_count(item, "edited_programs", reply->edited_programs);
    json_add_count(item, "draws_left_alone", reply->draws_left_alone);
    cJSON *names = cJSON_AddArrayToObject(item, "overrides");
    for (int i = 0; i < OVERRIDE_COUNT; i++)
        if (choice->active >> i & 1)
            cJSON_AddItemToArray(names, cJSON_CreateString(override_names[i]));
    if (choice->active && choice->draws.last != UINT64_MAX)
        cJSON_AddItemToObject(
            item, "draws_overridden",
            cJSON_CreateDoubleArray((double[]){(double)choice->draws.first, (double)choice->draws.last}, 2));
    if (choice->active && choice->program)
        json_add_count(item, "program", choice->program);
    return item;
}

struct listed_program {
    pid_t pid;
    bool is_known, is_drawing;
    struct posted_status status;
};

/* A socket may have been left by a killed process whose id another one has now. The kernel lists those in use. */
static bool is_listening(const char *folder, const char *name)
{
    AUTO_FREE struct bytes sockets = {0};
    AUTO_FREE char *line_end = text_format(" %s%s\n", folder, name);
    return file_read("/proc/net/unix", &sockets) && strstr(bytes_text(&sockets), line_end);
}

/* Reads the program's status again. Returns true while we still cannot tell whether it draws. */
static bool look_again(struct listed_program *program)
{
    struct posted_status now;
    if (!program->is_known || program->is_drawing || !read_posted_status(program->pid, &now))
        return false;
    program->is_drawing = !now.reply.paused && now.reply.frame != program->status.reply.frame;
    program->status = now;
    return !program->is_drawing && !now.reply.paused;
}

static cJSON *describe_listed(const struct listed_program *program, const pid_t *ancestor)
{
    cJSON *item = program->is_known ? control_describe_status(program->pid, &program->status.reply)
                                    : add_process(cJSON_CreateObject(), program->pid);
    cJSON_AddItemToObject(item, "drawing",
                          program->is_known ? cJSON_CreateBool(program->is_drawing) : cJSON_CreateNull());
    if (program->is_known)
        cJSON_AddBoolToObject(item, "sandboxed", program->status.is_sandboxed != 0);
    if (ancestor)
        cJSON_AddBoolToObject(item, "started", *ancestor && process_descends_from(program->pid, *ancestor));
    return item;
}

cJSON *control_list(double timeout_s, const pid_t *ancestor)
{
    enum { LOOK_EVERY_MS = 10 };
    AUTO_FREE ARRAY(struct listed_program) programs = {0};
    struct dirent **entries = NULL;
    AUTO_FREE char *folder = runtime_path("");
    int count = folder ? scandir(folder, &entries, NULL, versionsort) : 0;
    for (int i = 0; i < count; free(entries[i++])) {
        char *suffix;
        struct listed_program program = {.pid = (pid_t)strtol(entries[i]->d_name, &suffix, 10)};
        if (program.pid <= 0 || strcmp(suffix, CONTROL_SOCKET_SUFFIX) != 0 || kill(program.pid, 0) != 0)
            continue;
        program.is_known = read_posted_status(program.pid, &program.status);
        if (program.is_known || is_listening(folder, entries[i]->d_name))
            *array_add(&programs) = program;
    }
    int64_t deadline_ns = clock_now_ns() + (int64_t)(timeout_s * NS_PER_SECOND);
    for (bool is_undecided = programs.count > 0; is_undecided && clock_now_ns() < deadline_ns;) {
        poll(NULL, 0, LOOK_EVERY_MS);
        is_undecided = false;
        array_for_each(program, &programs)
            is_undecided |= look_again(program);
    }
    cJSON *answer = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(answer, "programs");
    array_for_each(program, &programs)
        cJSON_AddItemToArray(list, describe_listed(program, ancestor));
    free(entries);
    return answer;
}
