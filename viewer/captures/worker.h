/* A child process that answers about one capture, so that a driver which crashes or hangs takes only it along. */
#pragma once

#include <sys/types.h>

#include "viewer/http/exchange.h"

/* Each way goes a packet with an enum http_status, which only a reply uses. A request's payload is JSON: `ask`, `path`,
 * `force`, `parameters`, and `edits` if they have changed. A reply's is the exchange's body, or its error. */
enum { WORKER_SOCKET = 3 };

/* Zeroed memory is one that has not started. One thread at a time may use it. */
struct worker {
    pid_t pid;
    int socket;
};

/* It borrows the parameters. The caller deletes it. */
cJSON *worker_request(const char *ask, const char *path, bool ignore_needs, cJSON *parameters);

/* Starts it if need be. Fails with HTTP_BAD_GATEWAY, and stops it, if it ends or takes too long.
 * With `ends_with_client` it is also stopped when the exchange's client leaves. */
bool worker_ask(struct worker *worker, const cJSON *request, double timeout_s, bool ends_with_client,
                struct exchange *exchange);

/* Returns its wait status. */
int worker_stop(struct worker *worker);

/* From now on, whoever waits for a worker gives up. */
void workers_abandon(void);

/* Runs `diagnose` in a worker of its own, on a capture or else a process. */
bool worker_diagnose(const char *path, bool ignore_needs, pid_t pid, struct exchange *exchange);

/* The same for `compare`. */
bool worker_compare(const char *before, const char *after, bool ignore_needs, struct exchange *exchange);
