#include "interposer/control/server.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/format/control.h"
#include "interposer/capture/capture.h"
#include "interposer/override_hooks.h"

/* When more come, the one that has been silent longest gives way. */
enum { MAX_CLIENTS = 16 };

struct client {
    int fd;
    bool watches, awaits_pause, awaits_capture;
};

static struct server {
    bool listening, paused;
    int listener;
    struct sockaddr_un address;
    struct client clients[MAX_CLIENTS]; /* the one heard from last is last */
    int client_count;
    uint64_t steps_left;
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

/* A client that does not read loses replies; the program never waits for it. */
static void send_reply(const struct client *client, enum reply_type type, const char *failure)
{
    struct reply reply = server.latest;
    reply.type = type;
    reply.frame = type == REPLY_FRAME ? reply.frame : frames_current();
    reply.paused = server.paused;
    reply.overrides = override_choice();
    if (failure)
        snprintf(reply.text, sizeof reply.text, "%s", failure);
    send(client->fd, &reply, sizeof reply, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static struct client take_out(int index)
{
    struct client client = server.clients[index];
    memmove(server.clients + index, server.clients + index + 1, (--server.client_count - index) * sizeof client);
    return client;
}

static void accept_clients(void)
{
    for (int tries = 0, fd;
         tries < MAX_CLIENTS && (fd = accept4(server.listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;
         tries++) {
        struct ucred peer;
        if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0 || peer.uid != geteuid()) {
            close(fd);
            continue;
        }
        if (server.client_count == MAX_CLIENTS)
            close(take_out(0).fd);
        server.clients[server.client_count++] = (struct client){.fd = fd};
    }
}

static void start_capture(struct client *client, const struct request *request)
{
    if (capture_serial()) {
        send_reply(client, REPLY_FAILED, "another capture is running; try again when it has ended");
        return;
    }
    client->awaits_capture = true;
    if (capture_start_frames(request->path, request->frames) && server.paused)
        server.steps_left = request->frames;
}

static bool makes_sense(const struct request *request)
{
    bool counts_frames = request->type == REQUEST_STEP || request->type == REQUEST_CAPTURE;
    return request->version == CONTROL_VERSION && request->type < REQUEST_COUNT &&
           (!counts_frames || (request->frames > 0 && request->frames <= UINT32_MAX)) &&
           request->overrides.active < 1u << OVERRIDE_COUNT && memchr(request->path, '\0', sizeof request->path) &&
           (request->type != REQUEST_CAPTURE || request->path[0] == '/');
}

static void obey(struct client *client, const struct request *request)
{
    if (request->type == REQUEST_CAPTURE) {
        start_capture(client, request);
        return;
    }
    if (request->type == REQUEST_OVERRIDE)
        override_choose(&request->overrides);
    if (request->type == REQUEST_PAUSE || request->type == REQUEST_RESUME || request->type == REQUEST_STEP) {
        server.paused = request->type != REQUEST_RESUME;
        server.steps_left = request->type == REQUEST_STEP ? request->frames : 0;
    }
    client->watches |= request->type == REQUEST_WATCH;
    client->awaits_pause = request->type == REQUEST_STEP;
    if (!client->awaits_pause)
        send_reply(client, REPLY_STATUS, NULL);
}

/* One request of each, so that no client can hold the frame up. What a client asked before it left is not done. */
static void hear_clients(void)
{
    for (int i = server.client_count; i-- > 0;) {
        struct pollfd state = {.fd = server.clients[i].fd, .events = POLLIN};
        if (poll(&state, 1, 0) <= 0)
            continue;
        struct client client = take_out(i);
        struct request request;
        bool stays = state.revents == POLLIN;
        if (stays && recv(client.fd, &request, sizeof request, MSG_DONTWAIT | MSG_TRUNC) == sizeof request &&
            makes_sense(&request)) {
            server.clients[server.client_count++] = client;
            obey(&server.clients[server.client_count - 1], &request);
            continue;
        }
        if (stays)
            send_reply(&client, REPLY_FAILED,
                       "it did not understand the request; use the glspy that goes with its shim");
        if (!(state.revents & POLLNVAL))
            close(client.fd);
    }
}

static bool is_held(void)
{
    return server.listening && server.paused && server.steps_left == 0;
}

static void answer_steps(void)
{
    for (struct client *client = server.clients; client < server.clients + server.client_count; client++) {
        if (client->awaits_pause && server.steps_left == 0) {
            client->awaits_pause = false;
            send_reply(client, REPLY_STATUS, NULL);
        }
    }
}

bool server_serve(void)
{
    bool was_held = false;
    shim_lock();
    server.steps_left -= server.steps_left > 0;
    while (server.listening) {
        struct pollfd watched[MAX_CLIENTS + 1] = {{.fd = server.listener, .events = POLLIN}};
        int count = server.client_count + 1, timeout = is_held() ? -1 : 0;
        for (int i = 1; i < count; i++)
            watched[i] = (struct pollfd){.fd = server.clients[i - 1].fd, .events = POLLIN};
        was_held |= is_held();
        answer_steps();
        shim_unlock();
        int ready = poll(watched, count, timeout);
        shim_lock();
        /* The program has closed descriptors that were not its own. */
        server.listening &= !(watched[0].revents & ~POLLIN);
        if (ready > 0 && server.listening) {
            accept_clients();
            hear_clients();
        }
        if (!is_held())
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
    latest->draws = row->counters.draws;
    latest->primitives = row->counters.primitives;
    latest->state_changes = row->counters.state_changes;
    latest->upload_bytes = row->counters.upload_bytes;
    for (int i = 0; i < server.client_count; i++)
        if (server.clients[i].watches)
            send_reply(&server.clients[i], REPLY_FRAME, NULL);
}

void server_capture_ended(const char *failure)
{
    for (struct client *client = server.clients; client < server.clients + server.client_count; client++) {
        if (client->awaits_capture)
            send_reply(client, failure ? REPLY_FAILED : REPLY_STATUS, failure);
        client->awaits_capture = false;
    }
}

void server_reset_in_child(void)
{
    while (server.client_count > 0)
        close(take_out(0).fd);
    if (server.listening)
        close(server.listener);
    server = (struct server){0};
}

void server_stop(void)
{
    if (server.listening)
        unlink(server.address.sun_path);
    server.listening = false;
}
