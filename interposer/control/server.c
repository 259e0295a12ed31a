/* The socket and its clients. What they ask for is done in orders.c. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/base/files.h"
#include "interposer/control/client.h"
#include "interposer/override_hooks.h"
#include "interposer/track/objects.h"

struct clients clients;

static struct server {
    bool listening;
    int listener;
    struct sockaddr_un address;
    struct reply latest;
} server;

void server_start(const struct context *context)
{
    char name[32];
    snprintf(name, sizeof name, CONTROL_SOCKET_FORMAT, getpid());
    runtime_sweep();
    char *path = runtime_path(name);
    server = (struct server){.address.sun_family = AF_UNIX, .latest = {.version = CONTROL_VERSION, .ns = {-1, -1, -1}}};
    snprintf(server.latest.text, sizeof server.latest.text, "%s",
             (const char *)context->gl.GetString(GL_RENDERER) ?: "");
    server.listener = path ? socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0) : -1;
    if (server.listener >= 0) {
        snprintf(server.address.sun_path, sizeof server.address.sun_path, "%s", path);
        unlink(path);
        server.listening = bind(server.listener, (struct sockaddr *)&server.address, sizeof server.address) == 0 &&
                           listen(server.listener, MAX_CLIENTS) == 0;
    }
    if (!server.listening)
        message("cannot open a control socket in %s: %s; --pid will not reach this process. Set GLSPY_RUNTIME_DIR to "
                "the short, absolute path of a folder that only you can enter",
                getenv("GLSPY_RUNTIME_DIR") ?: "/tmp/glspy-UID", strerror(errno));
    if (!server.listening && server.listener >= 0)
        close(server.listener);
    free(path);
}

static void send_reply(const struct client *client, enum reply_type type, const char *failure,
                       const struct bytes *payload)
{
    struct reply reply = server.latest;
    reply.type = type;
    reply.frame = type == REPLY_FRAME ? reply.frame : frames_current();
    reply.paused = steering.paused;
    reply.pace_ms = steering.pace_ms;
    reply.edited_programs = edited_program_count;
    reply.overrides = override_choice();
    if (failure)
        snprintf(reply.text, sizeof reply.text, "%s", failure);
    packet_send(client->fd, &reply, sizeof reply, payload);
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

/* The client that has been silent longest gives way, unless something depends on it. */
static bool make_room(void)
{
    for (size_t i = 0; i < clients.count && clients.count == MAX_CLIENTS; i++)
        if (!clients.items[i].holds && !clients.items[i].awaits)
            close(take_out(i).fd);
    return clients.count < MAX_CLIENTS;
}

static void accept_clients(void)
{
    for (int tries = 0, fd;
         tries < MAX_CLIENTS && (fd = accept4(server.listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;
         tries++) {
        struct ucred peer;
        if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 && peer.uid == geteuid() &&
            make_room())
            clients.items[clients.count++] = (struct client){.fd = fd};
        else
            close(fd);
    }
}

/* A hang-up is reported whatever the events. */
static struct pollfd interest_in(const struct client *client)
{
    return (struct pollfd){.fd = client->fd, .events = client->awaits ? 0 : POLLIN};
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
        if (is_there && packet_receive(client.fd, &request, sizeof request, &payload) == sizeof request &&
            request_makes_sense(&request)) {
            clients.items[clients.count++] = client;
            orders_obey(context, &clients.items[clients.count - 1], &request, &payload);
        } else {
            if (is_there)
                client_answer(&client, "it did not understand the request; use the glspy that goes with its shim",
                              NULL);
            orders_release(&client);
            if (!(state.revents & POLLNVAL))
                close(client.fd);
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

/* The program has closed descriptors that were not its own. */
static void give_up(void)
{
    server.listening = false;
    while (clients.count > 0) {
        struct client client = take_out(0);
        orders_release(&client);
    }
}

bool server_serve(struct context *context)
{
    bool was_held = false;
    int64_t frame_end_ns = clock_now_ns();
    shim_lock();
    steering.steps_left -= steering.steps_left > 0;
    orders_after_frame();
    for (int timeout = time_to_hold_ms(frame_end_ns); server.listening;) {
        struct pollfd watched[MAX_CLIENTS + 1] = {{.fd = server.listener, .events = POLLIN}};
        size_t count = clients.count + 1;
        for (size_t i = 1; i < count; i++)
            watched[i] = interest_in(&clients.items[i - 1]);
        was_held |= timeout != 0;
        shim_unlock();
        int ready = poll(watched, count, timeout);
        shim_lock();
        if (watched[0].revents & ~POLLIN) {
            give_up();
        } else if (ready > 0) {
            accept_clients();
            hear_clients(context);
        }
        if ((timeout = time_to_hold_ms(frame_end_ns)) == 0)
            break;
    }
    shim_unlock();
    return was_held;
}

void server_publish(const struct frame_row *row)
{
    struct reply *latest = &server.latest;
    latest->frame = row->number;
    memcpy(latest->ns, row->ns, sizeof latest->ns);
    latest->end_ns = row->end_ns;
    latest->tid = row->tid;
    latest->draws = row->counters.draws;
    latest->primitives = row->counters.primitives;
    latest->state_changes = row->counters.state_changes;
    latest->upload_bytes = row->counters.upload_bytes;
    latest->slowed = row->captured || row->in_experiment;
    for (size_t i = 0; i < clients.count; i++)
        if (clients.items[i].watches)
            send_reply(&clients.items[i], REPLY_FRAME, NULL, NULL);
}

void server_reset_in_child(void)
{
    while (clients.count > 0)
        close(take_out(0).fd);
    if (server.listening)
        close(server.listener);
    server = (struct server){0};
    steering = (struct steering){0};
}

void server_stop(void)
{
    if (server.listening)
        unlink(server.address.sun_path);
    server.listening = false;
}
