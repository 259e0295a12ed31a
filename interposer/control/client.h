/* The control socket's clients, as the files of this folder share them. All of it needs the shim's lock. */
#pragma once

#include "common/guest/descriptor.h"
#include "common/protocol/control.h"
#include "interposer/control/server.h"

enum { MAX_CLIENTS = 16 };

enum awaited { AWAITS_NOTHING, AWAITS_PAUSE, AWAITS_CAPTURE, AWAITS_HITCH, AWAITS_PREVIEW, AWAITS_BLOCK };

/* What ends when the client leaves. */
enum hold { HOLDS_PAUSE = 1 << 0, HOLDS_OVERRIDES = 1 << 1, HOLDS_PACE = 1 << 2, HOLDS_EXPERIMENTS = 1 << 3 };

struct client {
    struct descriptor socket;
    bool watches;
    enum awaited awaits;
    unsigned holds;
    uint32_t picture_size; /* of the preview that goes with its answer, or 0 */
};

/* The one heard from last is last. */
extern struct clients {
    struct client items[MAX_CLIENTS];
    size_t count;
} clients;

extern struct steering {
    bool paused, quits;
    uint64_t steps_left;
    uint32_t pace_ms;
} steering;

/* server.c: a client that does not read loses replies; the program never waits for it. */

/* Sends the status, or the failure if that is not NULL. The client then awaits nothing. */
void client_answer(struct client *client, const char *failure, const struct bytes *payload);

/* orders.c */

void orders_obey(struct context *context, struct client *client, const struct request *request, struct bytes *payload);

/* Answers those who waited for the frame that has just ended. */
void orders_after_frame(void);
void orders_release(const struct client *client);

/* preview.c */

/* The picture that preview_take got of the frame that has just ended, which may be empty. */
const struct bytes *preview_payload(void);
void preview_discard(void);

/* shader_edits.c */

void shader_edits_list(struct context *context, struct bytes *payload);

/* `source` is NULL to revert. `notes` gets the driver's log on failure, and warnings otherwise. */
bool shader_edits_apply(struct context *context, const struct shader_choice *choice, const char *source,
                        struct bytes *notes, struct error *error);
