/* The client's side of a shim's control socket. */
#pragma once

#include <cjson/cJSON.h>
#include <sys/types.h>

#include "common/protocol/control.h"

struct control {
    pid_t pid;
    int fd;
    double timeout_s; /* for each reply */
    bool timed_out, ended;
    struct bytes payload; /* of the latest reply */
};

/* Call control_close even if this fails. */
bool control_open(struct control *control, pid_t pid, double timeout_s, struct error *error);
void control_close(struct control *control);

/* Sends the request and waits for its answer. */
bool control_ask(struct control *control, struct request request, struct reply *reply, struct error *error);

/* These two are control_ask in steps. `payload` may be NULL. A failure to send shows as the end of the replies. */
void control_send(struct control *control, struct request request, const struct bytes *payload);
bool control_await(struct control *control, struct reply *reply, struct error *error);

/* Waits for the next reply. Fails for a REPLY_FAILED too. */
bool control_receive(struct control *control, struct reply *reply, struct error *error);

/* A frame's number as `frame`, its times and its counters. */
cJSON *control_describe_frame(const struct reply *reply);

/* That, with `pid`, `command`, `renderer`, `paused`, `pace_ms`, `edited_programs`, `overrides`, and `draws_overridden`
 * and `program` if they narrow those. */
cJSON *control_describe_status(pid_t pid, const struct reply *reply);

/* `programs`: the status of each of this user's programs under the shim, with `sandboxed`, and `drawing` if it ends a
 * frame within the time. No program is asked to do anything. One that hides its memory has only `pid`, `command` and a
 * `drawing` of null. Unless `ancestor` is NULL, each also has `started`: whether it descends from that process. */
cJSON *control_list(double timeout_s, const pid_t *ancestor);
