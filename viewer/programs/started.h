/* The program of `view -- CMD`. A launch takes over its process's signals and children, so it has its own process. */
#pragma once

#include <cjson/cJSON.h>
#include <pthread.h>

#include "analysis/launch.h"

struct started {
    pthread_mutex_t lock;
    pid_t pid; /* of the supervisor, or 0 */
    int socket;
    char *command;
    bool ended;
    int status;
};

/* Call it while there is only one thread. `private_fd` is closed in the supervisor. */
bool started_launch(struct started *started, struct launch *launch, int private_fd, struct error *error);

/* Ends the program. Returns its status if it had ended by itself, or else 0. */
int started_finish(struct started *started);

/* `command`, `ended`, and then `status`. */
cJSON *started_describe(struct started *started);
