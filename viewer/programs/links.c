#include "viewer/programs/links.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/process.h"
#include "common/json/json.h"
#include "viewer/programs/history.h"

enum { ORDER_TIMEOUT_S = 12 }; /* longer than a frame in the slowest slow motion */
#define STATUS_INTERVAL_NS (250 * NS_PER_MS)

struct link {
    pthread_mutex_t talking; /* guards these: */
    struct control control;
    int awaited; /* the number of replies still to come, which arrive in order */
    int64_t asked_ns;

    pthread_mutex_t lock; /* guards the rest */
    char *command;
    struct reply status;
    bool has_status, ended;
    int64_t heard_ns;
    struct history history;
};

static void link_destroy(struct link *link)
{
    control_close(&link->control);
    free(link->command);
    free(link);
}

void links_finish(struct links *links)
{
    array_for_each(link, &links->all)
        link_destroy(*link);
    array_finish(&links->all);
    array_finish(&links->side_sockets);
}

bool links_open_side(struct links *links, struct control *control, pid_t pid, double timeout_s, struct error *error)
{
    bool opened = control_open(control, pid, timeout_s, error);
    MUTEX_GUARD(&links->lock);
    *array_add(&links->side_sockets) = control->fd;
    return opened;
}

void links_close_side(struct links *links, struct control *control)
{
    MUTEX_GUARD(&links->lock);
    array_for_each(socket, &links->side_sockets)
        if (*socket == control->fd)
            array_remove(&links->side_sockets, socket);
    control_close(control);
}

void links_hang_up(struct links *links)
{
    MUTEX_GUARD(&links->lock);
    array_for_each(link, &links->all)
        shutdown((*link)->control.fd, SHUT_RDWR);
    array_for_each(socket, &links->side_sockets)
        shutdown(*socket, SHUT_RDWR);
}

static void send_request(struct link *link, struct request request)
{
    control_send(&link->control, request, NULL);
    link->awaited++;
    link->asked_ns = clock_now_ns();
}

static struct link *link_create(pid_t pid, struct error *error)
{
    struct link *link = NEW(struct link);
    pthread_mutex_init(&link->talking, NULL);
    pthread_mutex_init(&link->lock, NULL);
    if (!control_open(&link->control, pid, ORDER_TIMEOUT_S, error)) {
        link_destroy(link);
        return NULL;
    }
    link->command = process_command(pid);
    link->heard_ns = clock_now_ns();
    send_request(link, (struct request){.type = REQUEST_WATCH});
    return link;
}

static bool has_ended(struct link *link)
{
    MUTEX_GUARD(&link->lock);
    return link->ended;
}

/* An ended link stays, with its last frames, unless the process answers again after an exec or its id is reused. */
struct link *links_get(struct links *links, pid_t pid, struct error *error)
{
    struct link *found = NULL;
    MUTEX_GUARD(&links->lock);
    array_for_each(link, &links->all)
        if ((*link)->control.pid == pid)
            found = *link;
    struct link *created = !found || has_ended(found) ? link_create(pid, error) : NULL;
    if (created)
        *array_add(&links->all) = created;
    return created ?: found;
}

static void mark_overrides(struct link *link, const struct reply *reply)
{
    AUTO_FREE struct bytes text = {0};
    for (int i = 0; i < OVERRIDE_COUNT; i++)
        if ((link->status.overrides.active ^ reply->overrides.active) >> i & 1)
            bytes_printf(&text, "%s%s %s", text.size ? ", " : "", override_names[i],
                         reply->overrides.active >> i & 1 ? "on" : "off");
    if (text.size)
        history_add_mark(&link->history, reply->frame, bytes_text(&text));
}

static bool receive(struct link *link, struct error *error)
{
    struct reply reply = {0};
    bool received = control_receive(&link->control, &reply, error);
    bool is_frame = received && reply.type == REPLY_FRAME;
    link->awaited -= received ? !is_frame : reply.type == REPLY_FAILED;
    MUTEX_GUARD(&link->lock);
    link->ended = !received && !link->control.timed_out && reply.type != REPLY_FAILED;
    if (received)
        link->heard_ns = clock_now_ns();
    if (is_frame)
        history_add_frame(&link->history, &reply);
    if (received && !is_frame) {
        if (link->has_status)
            mark_overrides(link, &reply);
        link->status = reply;
        link->has_status = true;
    }
    return received;
}

/* The status is asked for again and again, since `ctl` may change it too. */
static void link_listen(struct link *link)
{
    struct error error;
    if (pthread_mutex_trylock(&link->talking) != 0)
        return;
    while (!has_ended(link) && poll(&(struct pollfd){.fd = link->control.fd, .events = POLLIN}, 1, 0) > 0)
        receive(link, &error);
    if (has_ended(link))
        control_close(&link->control);
    else if (link->awaited == 0 && clock_now_ns() - link->asked_ns > STATUS_INTERVAL_NS)
        send_request(link, (struct request){.type = REQUEST_STATUS});
    pthread_mutex_unlock(&link->talking);
}

void links_listen(struct links *links)
{
    MUTEX_GUARD(&links->lock);
    array_for_each(link, &links->all)
        link_listen(*link);
}

bool link_order(struct link *link, struct request request, struct bytes *payload, struct error *error)
{
    MUTEX_GUARD(&link->talking);
    bool done = !has_ended(link) || fail(error, "process %d has ended", link->control.pid);
    request.while_connected = true;
    if (done)
        send_request(link, request);
    while (done && link->awaited > 0)
        done = receive(link, error);
    if (done && payload)
        bytes_append(payload, link->control.payload.data, link->control.payload.size);
    return done;
}

void link_mark(struct link *link, uint64_t frame, const char *text)
{
    MUTEX_GUARD(&link->lock);
    history_add_mark(&link->history, frame, text);
}

static uint64_t resident_bytes(pid_t pid)
{
    AUTO_FREE struct bytes text = {0};
    AUTO_FREE char *path = text_format("/proc/%d/statm", pid);
    const char *second = file_read(path, &text) ? strchr(bytes_text(&text), ' ') : NULL;
    return second ? strtoull(second, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

cJSON *link_describe(struct link *link, uint64_t since)
{
    MUTEX_GUARD(&link->lock);
    cJSON *answer = control_describe_status(link->control.pid, &link->status);
    cJSON_ReplaceItemInObject(answer, "command", json_text(link->command));
    cJSON_AddBoolToObject(answer, "ended", link->ended);
    cJSON_AddNumberToObject(answer, "silent_s", seconds_since(link->heard_ns));
    if (!link->ended)
        json_add_count(answer, "resident_bytes", resident_bytes(link->control.pid));
    history_describe(&link->history, since, answer);
    return answer;
}
