/* The viewer's lasting connection to each program that the page has opened. It receives the frames. What the page
 * sets lasts only as long as the connection, so the program runs on as before however the viewer ends. */
#pragma once

#include <pthread.h>

#include "analysis/control.h"
#include "common/base/array.h"

struct link;

struct links {
    pthread_mutex_t lock;
    ARRAY(struct link *) all; /* they stay until the end */
    ARRAY(int) side_sockets;
};

void links_finish(struct links *links);

/* Connects on first use. Returns NULL on failure. */
struct link *links_get(struct links *links, pid_t pid, struct error *error);

/* A second connection, for a slow request that would block the link. Close it even if this fails. */
bool links_open_side(struct links *links, struct control *control, pid_t pid, double timeout_s, struct error *error);
void links_close_side(struct links *links, struct control *control);

/* Ends every wait for a program, which may have stopped drawing. */
void links_hang_up(struct links *links);

/* Takes what the programs have sent, without waiting. */
void links_listen(struct links *links);

/* Sends an order and waits until it is in force. The reply's payload goes to `payload`, unless that is NULL. */
bool link_order(struct link *link, struct request request, struct bytes *payload, struct error *error);

/* Marks the graph at this frame. */
void link_mark(struct link *link, uint64_t frame, const char *text);

/* The keys of control_describe_status and history_describe, with `ended`, `silent_s` and `resident_bytes`. */
cJSON *link_describe(struct link *link, uint64_t since);
