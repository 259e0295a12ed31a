/* A child process that answers questions about one input, so that a driver which crashes or hangs ends only that
 * process. It knows no question by name: analysis/questions.h has them. */
#pragma once

#include <sys/types.h>

#include "common/options/question.h"
#include "viewer/http/exchange.h"

/* A packet each way has this header, which only a reply fills in. A request's payload is a worker_job as JSON. A
 * reply's is the exchange's body, or its error. */
struct worker_header {
    uint32_t status;       /* an enum http_status */
    uint32_t check_failed; /* see struct asking */
};

enum { WORKER_SOCKET = 3 };

/* A question and what it is about. Its options are the parameters of the exchange. */
struct worker_job {
    const struct question *question; /* NULL to try the edits, and to get the answer of edits_question for them */
    const char *edits;               /* a JSON array of those that must be in force, or NULL if they do not matter */
    const char *path, *second_path;  /* either may be NULL */
    pid_t pid;
    bool ignore_needs;
    const struct options *view_options; /* for --source-map, which the page may not give; or NULL */
};

/* Zeroed memory is a worker that has not started. One thread at a time may use it. */
struct worker {
    pid_t pid;
    int socket;
    bool check_failed; /* in its latest answer */
};

/* Starts the worker if need be. If it ends or takes too long, this stops it and fails with HTTP_BAD_GATEWAY.
 * With `ends_with_client` it is also stopped when the exchange's client disconnects. */
bool worker_ask(struct worker *worker, const struct worker_job *job, double timeout_s, bool ends_with_client,
                struct exchange *exchange);

/* The same in a new worker that ends afterwards, without a time limit. */
bool worker_ask_once(const struct worker_job *job, struct exchange *exchange);

/* Returns its wait status. */
int worker_stop(struct worker *worker);

/* From now on, every wait for a worker fails at once. */
void workers_abandon(void);
