/* Carries out the clients' requests. */
#include "interposer/capture/capture.h"
#include "interposer/capture/hitch.h"
#include "interposer/control/client.h"
#include "interposer/experiment/block.h"
#include "interposer/override/hooks.h"

#define CAPTURE_IS_RUNNING "another capture is running; try again when it has ended"

struct steering steering;
static struct override_choice lasting_overrides; /* from before a client that holds them */

static bool is_held(enum hold hold)
{
    for (size_t i = 0; i < clients.count; i++)
        if (clients.items[i].holds & hold)
            return true;
    return false;
}

/* The latest word counts, whoever held the setting before. */
static void take_over(struct client *client, enum hold hold, bool while_connected)
{
    for (size_t i = 0; i < clients.count; i++)
        clients.items[i].holds &= ~hold;
    client->holds |= while_connected ? hold : 0;
}

static void set_pause(struct client *client, const struct request *request)
{
    steering.paused = request->type != REQUEST_RESUME;
    steering.steps_left = request->type == REQUEST_STEP ? request->frames : 0;
    take_over(client, HOLDS_PAUSE, request->while_connected && steering.paused);
    if (request->type == REQUEST_STEP) {
        client->awaits = AWAITS_PAUSE;
        return;
    }
    orders_after_frame(); /* what others wait for may not come now */
}

static void set_overrides(struct client *client, const struct request *request)
{
    if (!is_held(HOLDS_OVERRIDES))
        lasting_overrides = override_choice();
    take_over(client, HOLDS_OVERRIDES, request->while_connected);
    override_choose(&request->overrides);
}

/* These return the failure, or NULL. One that comes later is sent by whoever meets it. */

static const char *start_capture(struct client *client, const struct request *request)
{
    if (capture_is_busy())
        return CAPTURE_IS_RUNNING;
    client->awaits = AWAITS_CAPTURE;
    if (capture_start_frames(request->path, request->frames, !steering.paused) && steering.paused)
        steering.steps_left = request->frames;
    return NULL;
}

static const char *start_hitch(struct client *client, const struct request *request)
{
    if (capture_is_busy() || hitch_is_busy())
        return CAPTURE_IS_RUNNING;
    client->awaits = AWAITS_HITCH;
    hitch_watch(request->path, NULL, request->slower_than_ns);
    return NULL;
}

static const char *start_block(struct context *context, struct client *client, const struct request *request)
{
    if (!(client->holds & HOLDS_EXPERIMENTS) && is_held(HOLDS_EXPERIMENTS))
        return "another diagnosis is running; try again when it has ended";
    if (steering.paused || steering.pace_ms)
        return "it is paused or in slow motion; let it run first, with `glspy ctl --resume`";
    if (hitch_is_busy())
        return "it is waiting for a slow frame to capture; end that first";
    client->holds |= HOLDS_EXPERIMENTS;
    client->awaits = AWAITS_BLOCK;
    block_start(context, &request->block);
    return NULL;
}

void orders_obey(struct context *context, struct client *client, const struct request *request, struct bytes *payload)
{
    struct bytes answer = {0};
    struct error error;
    const char *failure = NULL;
    bool answers_later = false;
    client->picture_size = request->picture_size;
    switch (request->type) {
    case REQUEST_OVERRIDE:
        set_overrides(client, request);
        break;
    case REQUEST_PAUSE:
    case REQUEST_RESUME:
    case REQUEST_STEP:
        set_pause(client, request);
        answers_later = request->type == REQUEST_STEP;
        break;
    case REQUEST_PACE:
        steering.pace_ms = request->pace_ms;
        take_over(client, HOLDS_PACE, request->while_connected && request->pace_ms);
        break;
    case REQUEST_QUIT:
        steering = (struct steering){.quits = true};
        break;
    case REQUEST_WATCH:
        client->watches = true;
        break;
    case REQUEST_CAPTURE:
        answers_later = !(failure = capture_refusal(context) ?: start_capture(client, request));
        break;
    case REQUEST_HITCH:
        answers_later = !(failure = capture_refusal(context) ?: start_hitch(client, request));
        break;
    case REQUEST_BLOCK:
        answers_later = !(failure = start_block(context, client, request));
        break;
    case REQUEST_PREVIEW:
        failure = steering.paused ? "it is paused, so no picture will come; step it" : NULL;
        client->awaits = AWAITS_PREVIEW;
        answers_later = !failure;
        break;
    case REQUEST_PROGRAMS:
        shader_edits_list(context, &answer);
        break;
    case REQUEST_EDIT:
        if (!shader_edits_apply(context, &request->shader, payload->size ? bytes_text(payload) : NULL, &answer, &error))
            failure = error.text;
        break;
    }
    if (!answers_later)
        client_answer(client, failure, &answer);
    bytes_finish(&answer);
}

void orders_after_frame(void)
{
    for (struct client *client = clients.items; client < clients.items + clients.count; client++)
        if ((client->awaits == AWAITS_PAUSE && steering.steps_left == 0) || client->awaits == AWAITS_PREVIEW)
            client_answer(client, NULL, client->picture_size ? preview_payload() : NULL);
    preview_discard();
}

void orders_release(const struct client *client)
{
    if (client->holds & HOLDS_PAUSE)
        steering = (struct steering){.quits = steering.quits, .pace_ms = steering.pace_ms};
    if (client->holds & HOLDS_PACE)
        steering.pace_ms = 0;
    if (client->holds & HOLDS_OVERRIDES)
        override_choose(&lasting_overrides);
    if (client->holds & HOLDS_EXPERIMENTS)
        blocks_end();
    if (client->awaits == AWAITS_HITCH)
        hitch_cancel();
}

static void answer_all(enum awaited awaited, const char *failure, const struct bytes *payload)
{
    for (struct client *client = clients.items; client < clients.items + clients.count; client++)
        if (client->awaits == awaited)
            client_answer(client, failure, payload);
}

void server_capture_ended(const char *failure)
{
    answer_all(AWAITS_CAPTURE, failure, NULL);
}

void server_hitch_ended(const char *failure)
{
    answer_all(AWAITS_HITCH, failure, NULL);
}

void server_block_ended(const struct bytes *payload)
{
    answer_all(AWAITS_BLOCK, NULL, payload);
}
