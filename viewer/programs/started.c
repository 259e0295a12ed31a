#include "viewer/programs/started.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/json/json.h"

static bool has_closed(int socket)
{
    return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, 0) > 0;
}

/* Sends the viewer an error, which is empty if the program started. Ends the program when the viewer has gone. */
static int supervise(struct launch *launch, int socket)
{
    struct error error = {0};
    bool runs = launch_start(launch, &error);
    send(socket, &error, sizeof error, MSG_NOSIGNAL);
    while (runs && launch_wait(launch, socket, -1) && !has_closed(socket))
        continue;
    int status = launch->interrupted ? 0 : launch->status;
    launch_stop(launch, launch->interrupted || has_closed(socket));
    return status;
}

bool started_launch(struct started *started, struct launch *launch, int private_fd, struct error *error)
{
    int sockets[2];
    fflush(NULL);
    pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) == 0 ? fork() : -1;
    if (pid < 0)
        return fail(error, "cannot start %s: %s", launch->command[0], strerror(errno));
    if (pid == 0) {
        close(private_fd);
        close(sockets[0]);
        _exit(supervise(launch, sockets[1]));
    }
    close(sockets[1]);
    started->pid = pid;
    started->socket = sockets[0];
    started->command = text_copy(launch->command[0]);
    if (recv(sockets[0], error, sizeof *error, 0) != sizeof *error)
        return fail(error, "cannot start %s", launch->command[0]);
    return !error->text[0];
}

static void reap(struct started *started, int flags)
{
    int status;
    if (!started->ended && waitpid(started->pid, &status, flags) == started->pid) {
        started->ended = true;
        started->status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    }
}

int started_finish(struct started *started)
{
    if (started->pid) {
        close(started->socket);
        reap(started, 0);
    }
    free(started->command);
    return started->status;
}

cJSON *started_describe(struct started *started)
{
    cJSON *item = cJSON_CreateObject();
    MUTEX_GUARD(&started->lock);
    reap(started, WNOHANG);
    json_add_text(item, "command", started->command);
    cJSON_AddBoolToObject(item, "ended", started->ended);
    if (started->ended)
        json_add_count(item, "status", started->status);
    return item;
}
