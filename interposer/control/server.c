/* The socket and its clients. What they ask for is done in orders.c. */
#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/base/files.h"
#include "interposer/control/client.h"
#include "interposer/control/status.h"
#include "interposer/control/sweep.h"
#include "interposer/guest/sandbox.h"
#include "interposer/lifetime.h"
#include "interposer/kms/page_flips.h"
#include "interposer/override/hooks.h"
#include "interposer/track/objects.h"

struct clients clients;

static struct server {
    struct descriptor listener;
    struct sockaddr_un address;
    bool is_bound, is_sandboxed;
    struct reply latest;
} server;

/* A call that serving needs and that a filter forbids, plus one. */
static _Atomic int forbidden_call;

void server_before_sandbox(bool (*will_allow)(enum system_call call))
{
    static const enum system_call needed[] = {CALL_poll, CALL_accept4, CALL_recvmsg, CALL_sendmsg};
    for (size_t i = 0; i < LENGTH(needed) && !forbidden_call; i++)
        if (!will_allow(needed[i]))
            forbidden_call = (int)needed[i] + 1;
}

static bool open_listener(void)
{
    char name[32];
    snprintf(name, sizeof name, CONTROL_SOCKET_FORMAT, getpid());
    char *path = runtime_path(name);
    if (!path)
        return false;
    snprintf(server.address.sun_path, sizeof server.address.sun_path, "%s", path);
    free(path);
    if (!descriptor_adopt(&server.listener, socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)))
        return false;
    socket_remove(server.address.sun_path);
    server.is_bound = bind(server.listener.fd, (struct sockaddr *)&server.address, sizeof server.address) == 0;
    return server.is_bound && listen(server.listener.fd, MAX_CLIENTS) == 0;
}

/* Also after the program has closed the socket. */
static void start_listening(void)
{
    descriptor_close(&server.listener);
    if (!open_listener()) {
        server.is_sandboxed = sandbox_has_caused(LOSS_CONTROL);
        if (errno == EMFILE)
            message("the program has no descriptor to spare for a control socket; --pid will not reach this process. "
                    "Raise `ulimit -n`");
        else if (!server.is_sandboxed)
            message("cannot open a control socket in %s: %s; --pid will not reach this process. Set GLSPY_RUNTIME_DIR "
                    "to the short, absolute path of a folder that only you can enter",
                    getenv("GLSPY_RUNTIME_DIR") ?: "/tmp/glspy-UID", strerror(errno));
        descriptor_close(&server.listener);
    }
    if (server.is_bound)
        status_open();
}

static struct reply current_status(void)
{
    struct reply reply = server.latest;
    reply.type = REPLY_STATUS;
    reply.frame = frames_current();
    reply.paused = steering.paused;
    reply.fps = steering.paused ? 0 : frames_recent_fps();
    reply.pace_ms = steering.pace_ms;
    reply.edited_programs = edited_program_count;
    reply.overrides = override_choice();
    reply.draws_left_alone = override_draws_left_alone();
    return reply;
}

static void post_status(void)
{
    status_post(&(struct posted_status){current_status(), server.is_sandboxed});
}

void server_start(const struct context *context)
{
    sweep_runtime_folder();
    server = (struct server){.address.sun_family = AF_UNIX, .latest = {.version = CONTROL_VERSION, .ns = {-1, -1, -1}}};
    snprintf(server.latest.text, sizeof server.latest.text, "%s",
             (const char *)context->gl.GetString(GL_RENDERER) ?: "");
    start_listening();
    post_status();
}

static void send_reply(const struct client *client, enum reply_type type, const char *failure,
                       const struct bytes *payload)
{
    struct reply reply = current_status();
    reply.type = type;
    if (type == REPLY_FRAME)
        reply.frame = server.latest.frame;
    if (failure)
        snprintf(reply.text, sizeof reply.text, "%s", failure);
    /* Whoever has this answer must not be shown an older state by `glspy ps`. */
    post_status();
    int fd = descriptor_get(&client->socket);
    if (fd >= 0)
        packet_send(fd, &reply, sizeof reply, payload);
}

void client_answer(struct client *client, const char *failure, const struct bytes *payload)
{
    client->awaits = AWAITS_NOTHING;
    send_reply(client, failure ? REPLY_FAILED : REPLY_STATUS, failure, payload);
}

static struct client take_out(size_t index)
{
    struct client client = clients.items[index];
    memmove(clients.items + index, clients.items + index + 1, (--clients.count - index) * sizeof client);
    return client;
}

/* What the client holds ends with it. */
static void drop(size_t index)
{
    struct client client = take_out(index);
    orders_release(&client);
    descriptor_close(&client.socket);
}

/* The client that has been silent longest gives way, unless something depends on it. */
static bool make_room(void)
{
    for (size_t i = 0; i < clients.count && clients.count == MAX_CLIENTS; i++)
        if (!clients.items[i].holds && !clients.items[i].awaits)
            drop(i);
    return clients.count < MAX_CLIENTS;
}

/* The program goes on as if no client had come. */
static void stop_for_sandbox(enum system_call call)
{
    sandbox_note_refusal(call);
    server.is_sandboxed = true;
    post_status();
    while (clients.count > 0)
        drop(0);
    steering = (struct steering){0};
    descriptor_close(&server.listener);
}

/* How a call fails under a filter that we have not seen. */
static bool is_refusal(int cause)
{
    return cause == EPERM || cause == EACCES || cause == ENOSYS;
}

static void accept_clients(void)
{
    for (int tries = 0; tries < MAX_CLIENTS; tries++) {
        struct client client = {0};
        struct ucred peer;
        if (!descriptor_adopt(&client.socket, accept4(server.listener.fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC))) {
            if (is_refusal(errno))
                stop_for_sandbox(CALL_accept4);
            return;
        }
        if (getsockopt(client.socket.fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
            peer.uid == geteuid() && make_room())
            clients.items[clients.count++] = client;
        else
            descriptor_close(&client.socket);
    }
}

/* Drops the clients and replaces the listener whose descriptors the program has closed or reused. */
static void check_descriptors(void)
{
    if (!server.listener.is_held)
        return;
    if (forbidden_call) {
        stop_for_sandbox(forbidden_call - 1);
        return;
    }
    for (size_t i = clients.count; i-- > 0;)
        if (descriptor_get(&clients.items[i].socket) < 0)
            drop(i);
    if (descriptor_get(&server.listener) < 0)
        start_listening();
}

/* A hang-up is reported whatever the events. */
static struct pollfd interest_in(const struct client *client)
{
    return (struct pollfd){.fd = client->socket.fd, .events = client->awaits ? 0 : POLLIN};
}

/* One request of each, so that no client can hold the frame up. What a client asked before it left is not done. */
static void hear_clients(struct context *context)
{
    for (size_t i = clients.count; i-- > 0;) {
        struct pollfd state = interest_in(&clients.items[i]);
        if (poll(&state, 1, 0) <= 0)
            continue;
        struct client client = take_out(i);
        struct request request;
        struct bytes payload = {0};
        bool is_there = state.revents == POLLIN;
        if (is_there && packet_receive(client.socket.fd, &request, sizeof request, &payload) == sizeof request &&
            request_makes_sense(&request)) {
            clients.items[clients.count++] = client;
            orders_obey(context, &clients.items[clients.count - 1], &request, &payload);
        } else {
            if (is_there)
                client_answer(&client, "it did not understand the request; use the glspy that goes with its shim",
                              NULL);
            orders_release(&client);
            descriptor_close(&client.socket);
        }
        bytes_finish(&payload);
    }
}

/* As poll takes it. */
static int time_to_hold_ms(int64_t frame_end_ns)
{
    if (steering.paused)
        return steering.steps_left ? 0 : -1;
    int64_t left = steering.pace_ms ? steering.pace_ms - (clock_now_ns() - frame_end_ns) / NS_PER_MS : 0;
    return left > 0 ? (int)left : 0;
}

bool server_serve(struct context *context)
{
    bool was_held = false;
    int64_t frame_end_ns = clock_now_ns(), paused_ns = 0;
    shim_lock();
    steering.steps_left -= steering.steps_left > 0;
    orders_after_frame();
    check_descriptors();
    for (int timeout = time_to_hold_ms(frame_end_ns); server.listener.is_held;) {
        struct pollfd watched[MAX_CLIENTS + 1] = {{.fd = server.listener.fd, .events = POLLIN}};
        size_t count = clients.count + 1;
        for (size_t i = 1; i < count; i++)
            watched[i] = interest_in(&clients.items[i - 1]);
        was_held |= timeout != 0;
        if (timeout != 0)
            post_status();
        shim_unlock();
        int ready = poll(watched, count, timeout), cause = errno;
        shim_lock();
        if (timeout < 0)
            paused_ns = clock_now_ns() - frame_end_ns;
        if (ready < 0 && is_refusal(cause))
            stop_for_sandbox(CALL_poll);
        if (ready > 0)
            check_descriptors();
        if (ready > 0 && server.listener.is_held) {
            accept_clients();
            hear_clients(context);
        }
        if ((timeout = time_to_hold_ms(frame_end_ns)) == 0)
            break;
    }
    frames_note_hold(steering.pace_ms, paused_ns);
    post_status();
    bool quits = steering.quits;
    shim_unlock();
    if (quits)
        lifetime_quit();
    return was_held;
}

void server_publish(const struct frame_row *row)
{
    struct reply *latest = &server.latest;
    latest->frame = row->number;
    memcpy(latest->ns, row->ns, sizeof latest->ns);
    latest->gpu_note = row->gpu_note;
    latest->flips_pages = program_flips_pages();
    latest->end_ns = row->end_ns;
    latest->tid = row->tid;
    latest->draws = row->counters.draws;
    latest->primitives = row->counters.primitives;
    latest->state_changes = row->counters.state_changes;
    latest->upload_bytes = row->counters.upload_bytes;
    latest->slowed = row->captured || row->slowed_by;
    for (size_t i = 0; i < clients.count; i++)
        if (clients.items[i].watches)
            send_reply(&clients.items[i], REPLY_FRAME, NULL, NULL);
}

void server_reset_in_child(void)
{
    while (clients.count > 0)
        descriptor_close(&clients.items[--clients.count].socket);
    descriptor_close(&server.listener);
    status_close();
    server = (struct server){0};
    steering = (struct steering){0};
}

void server_stop(void)
{
    if (server.is_bound)
        socket_remove(server.address.sun_path);
    server.is_bound = false;
    descriptor_close(&server.listener);
}
