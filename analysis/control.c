#include "analysis/control.h"

#include <dirent.h>
#include <errno.h>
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
#include "common/json/json.h"

static bool stopped_drawing(struct control *control, struct error *error)
{
    control->timed_out = true;
    return fail(error,
                "process %d ended no frame in %g s, so it could not answer; make it draw, or give a longer --timeout",
                control->pid, control->timeout_s);
}

bool control_open(struct control *control, pid_t pid, double timeout_s, struct error *error)
{
    char name[32];
    snprintf(name, sizeof name, CONTROL_SOCKET_FORMAT, pid);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    char *path = runtime_path(name);
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path ?: "");
    free(path);
    *control = (struct control){
        .pid = pid, .fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), .timeout_s = timeout_s};
    if (connect(control->fd, (struct sockaddr *)&address, sizeof address) == 0)
        return true;
    if (errno == EAGAIN)
        return stopped_drawing(control, error);
    if (kill(pid, 0) == 0)
        return fail(error, "process %d does not draw under the shim; start it with `glspy run`, or see `glspy ps`",
                    pid);
    if (errno == EPERM)
        return fail(error, "process %d is another user's; run glspy as that user", pid);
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
        return fail(error, "process %d has ended; see `glspy ps`", control->pid);
    if (size != sizeof *reply || reply->version != CONTROL_VERSION)
        return fail(error, "process %d has another version of the shim; use the glspy that goes with it", control->pid);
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
    for (int i = 0; i < MEASURE_COUNT; i++)
        json_add_time(item, measure_keys[i], reply->ns[i]);
    json_add_count(item, "draws", reply->draws);
    json_add_count(item, "primitives", reply->primitives);
    json_add_count(item, "state_changes", reply->state_changes);
    json_add_count(item, "upload_bytes", reply->upload_bytes);
    return item;
}

static cJSON *add_process(cJSON *item, pid_t pid)
{
    char *command = process_command(pid);
    json_add_count(item, "pid", pid);
    json_add_text(item, "command", command);
    free(command);
    return item;
}

cJSON *control_describe_status(pid_t pid, const struct reply *reply)
{
    const struct override_choice *choice = &reply->overrides;
    cJSON *item = add_process(control_describe_frame(reply), pid);
    json_add_text(item, "renderer", reply->text);
    cJSON_AddBoolToObject(item, "paused", reply->paused != 0);
    json_add_count(item, "pace_ms", reply->pace_ms);
    json_add_count(item, "edited_programs", reply->edited_programs);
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

cJSON *control_list(double timeout_s)
{
    cJSON *answer = cJSON_CreateObject(), *programs = cJSON_AddArrayToObject(answer, "programs");
    ARRAY(struct control) controls = {0};
    struct error error;
    struct dirent **entries = NULL;
    char *folder = runtime_path("");
    int count = folder ? scandir(folder, &entries, NULL, versionsort) : 0;
    for (int i = 0; i < count; free(entries[i++])) {
        struct control control = {.fd = -1};
        pid_t pid = (pid_t)strtol(entries[i]->d_name, NULL, 10);
        if (pid > 0 && strstr(entries[i]->d_name, CONTROL_SOCKET_SUFFIX) &&
            (control_open(&control, pid, timeout_s, &error) || control.timed_out)) {
            control_send(&control, (struct request){.type = REQUEST_STATUS}, NULL);
            *array_add(&controls) = control;
        } else {
            control_close(&control);
        }
    }
    int64_t start = clock_now_ns();
    array_for_each(control, &controls) {
        struct reply reply;
        control->timeout_s = fmax(0, timeout_s - (double)(clock_now_ns() - start) / NS_PER_SECOND);
        bool answered = !control->timed_out && control_receive(control, &reply, &error);
        control_close(control);
        if (control->ended)
            continue;
        cJSON *item =
            answered ? control_describe_status(control->pid, &reply) : add_process(cJSON_CreateObject(), control->pid);
        cJSON_AddBoolToObject(item, "drawing", answered && !reply.paused);
        cJSON_AddItemToArray(programs, item);
    }
    array_finish(&controls);
    free(entries);
    free(folder);
    return answer;
}
