#include "viewer/captures/worker.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/json/json.h"
#include "common/protocol/control.h"
#include "viewer/viewer.h"

enum { GRACE_MS = 1500, POLL_MS = 100 };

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

/* A worker ends by itself when its socket closes, and ends the processes that it started. */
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
        poll(sources, LENGTH(sources), POLL_MS);
        if (sources[0].revents)
            return true;
        if (sources[1].revents || abandoned)
            return fail(error, "the browser no longer waits for this answer");
        if (seconds_since(start_ns) > timeout_s)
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

/* The caller frees it. Paths are any bytes, which cJSON passes through. */
static char *request_text(const struct worker_job *job, cJSON *parameters)
{
    AUTO_JSON cJSON *request = cJSON_CreateObject();
    cJSON *maps = cJSON_AddArrayToObject(request, "source_maps");
    const char *map;
    const char *const texts[][2] = {{"ask", job->question ? job->question->name : NULL},
                                    {"edits", job->edits},
                                    {"path", job->path},
                                    {"second_path", job->second_path}};
    for (size_t i = 0; i < LENGTH(texts); i++)
        if (texts[i][1])
            cJSON_AddStringToObject(request, texts[i][0], texts[i][1]);
    cJSON_AddNumberToObject(request, "pid", job->pid);
    cJSON_AddBoolToObject(request, "force", job->ignore_needs);
    cJSON_AddItemReferenceToObject(request, "parameters", parameters);
    for (int i = 0; job->view_options && (map = options_nth(job->view_options, "source-map", i)); i++)
        cJSON_AddItemToArray(maps, cJSON_CreateString(map));
    return cJSON_PrintUnformatted(request);
}

bool worker_ask(struct worker *worker, const struct worker_job *job, double timeout_s, bool ends_with_client,
                struct exchange *exchange)
{
    struct worker_header header = {0};
    exchange->status = HTTP_BAD_GATEWAY;
    if (!worker->pid && !start(worker, &exchange->error))
        return false;
    AUTO_FREE char *text = request_text(job, exchange->parameters);
    packet_send(worker->socket, &header, sizeof header, &(struct bytes){.data = (uint8_t *)text, .size = strlen(text)});
    if (!await_reply(worker, timeout_s, ends_with_client ? exchange->socket : -1, &exchange->error)) {
        worker_stop(worker);
        return false;
    }
    exchange->body.size = 0;
    if (packet_receive(worker->socket, &header, sizeof header, &exchange->body) != sizeof header)
        return describe_end(worker_stop(worker), exchange);
    worker->check_failed = header.check_failed;
    return header.status == HTTP_OK || exchange_refuse(exchange, header.status, "%s", bytes_text(&exchange->body));
}

bool worker_ask_once(const struct worker_job *job, struct exchange *exchange)
{
    struct worker worker = {0};
    bool answered = worker_ask(&worker, job, INFINITY, true, exchange);
    worker_stop(&worker);
    return answered;
}
