#include "viewer/captures/worker.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/protocol/control.h"
#include "viewer/viewer.h"

enum { GRACE_MS = 1500, PATIENCE_MS = 100 };

static atomic_bool abandoned;

static bool start(struct worker *worker, struct error *error)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail(error, "cannot start the replay: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, sockets[1], WORKER_SOCKET);
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause = posix_spawn(&worker->pid, "/proc/self/exe", &actions, &attributes,
                            (char *[]){"glspy", WORKER_WORD, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(sockets[1]);
    worker->socket = sockets[0];
    if (!cause)
        return true;
    close(sockets[0]);
    worker->pid = 0;
    return fail(error, "cannot start the replay: %s", strerror(cause));
}

/* It ends by itself when the socket closes, and takes along what it has started. */
int worker_stop(struct worker *worker)
{
    int status = 0;
    if (!worker->pid)
        return status;
    close(worker->socket);
    for (int waited_ms = 0; waitpid(worker->pid, &status, WNOHANG) == 0; waited_ms++) {
        if (waited_ms == GRACE_MS)
            kill(worker->pid, SIGKILL);
        poll(NULL, 0, 1);
    }
    worker->pid = 0;
    return status;
}

void workers_abandon(void)
{
    abandoned = true;
}

static bool await_reply(const struct worker *worker, double timeout_s, int client, struct error *error)
{
    int64_t start_ns = clock_now_ns();
    for (;;) {
        struct pollfd sources[] = {{worker->socket, POLLIN, 0}, {client, POLLRDHUP, 0}};
        poll(sources, LENGTH(sources), PATIENCE_MS);
        if (sources[0].revents)
            return true;
        if (sources[1].revents || abandoned)
            return fail(error, "the question was given up");
        if ((double)(clock_now_ns() - start_ns) / NS_PER_SECOND > timeout_s)
            return fail(error,
                        "the replay gave no answer in %g s, so it was stopped. If the driver did not hang, "
                        "give `glspy view` a longer --timeout",
                        timeout_s);
    }
}

static bool describe_end(int status, struct exchange *exchange)
{
    if (WIFSIGNALED(status))
        return exchange_refuse(exchange, HTTP_BAD_GATEWAY,
                               "the replay crashed with signal %d (%s). The next question starts a new one",
                               WTERMSIG(status), strsignal(WTERMSIG(status)));
    return exchange_refuse(exchange, HTTP_BAD_GATEWAY,
                           "the replay ended with status %d; see the terminal. The next question starts a new one",
                           WEXITSTATUS(status));
}

cJSON *worker_request(const char *ask, const char *path, bool ignore_needs, cJSON *parameters)
{
    cJSON *request = cJSON_CreateObject();
    cJSON_AddStringToObject(request, "ask", ask);
    cJSON_AddStringToObject(request, "path", path);
    cJSON_AddBoolToObject(request, "force", ignore_needs);
    cJSON_AddItemReferenceToObject(request, "parameters", parameters);
    return request;
}

bool worker_ask(struct worker *worker, const cJSON *request, double timeout_s, bool ends_with_client,
                struct exchange *exchange)
{
    enum http_status status = HTTP_OK;
    exchange->status = HTTP_BAD_GATEWAY;
    if (!worker->pid && !start(worker, &exchange->error))
        return false;
    char *text = cJSON_PrintUnformatted(request);
    packet_send(worker->socket, &status, sizeof status,
                &(struct bytes){.data = (uint8_t *)text, .size = text ? strlen(text) : 0});
    free(text);
    if (!await_reply(worker, timeout_s, ends_with_client ? exchange->socket : -1, &exchange->error)) {
        worker_stop(worker);
        return false;
    }
    exchange->body.size = 0;
    if (packet_receive(worker->socket, &status, sizeof status, &exchange->body) != sizeof status)
        return describe_end(worker_stop(worker), exchange);
    return status == HTTP_OK || exchange_refuse(exchange, status, "%s", bytes_text(&exchange->body));
}

/* Deletes the request. */
static bool ask_once(cJSON *request, struct exchange *exchange)
{
    struct worker worker = {0};
    bool answered = worker_ask(&worker, request, INFINITY, true, exchange);
    worker_stop(&worker);
    cJSON_Delete(request);
    return answered;
}

bool worker_diagnose(const char *path, bool ignore_needs, pid_t pid, struct exchange *exchange)
{
    cJSON *request = worker_request("diagnose", path ?: "", ignore_needs, exchange->parameters);
    cJSON_AddNumberToObject(request, "pid", pid);
    return ask_once(request, exchange);
}

bool worker_compare(const char *before, const char *after, bool ignore_needs, struct exchange *exchange)
{
    cJSON *request = worker_request("compare", before, ignore_needs, exchange->parameters);
    cJSON_AddStringToObject(request, "after", after);
    return ask_once(request, exchange);
}
