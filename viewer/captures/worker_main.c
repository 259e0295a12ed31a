/* The worker process: it receives questions, asks them and sends the answers back. worker.h has the messages. */
#include <poll.h>
#include <unistd.h>

#include "analysis/questions.h"
#include "common/base/thread.h"
#include "common/protocol/control.h"
#include "viewer/captures/worker.h"
#include "viewer/viewer.h"

enum { PROGRAM_TIMEOUT_S = 10 };

/* Even if the driver hangs, the worker must not outlive the viewer. */
static void *end_with_viewer(void *unused)
{
    while (poll(&(struct pollfd){.fd = WORKER_SOCKET, .events = POLLRDHUP}, 1, -1) < 0)
        continue;
    kill(getpid(), SIGTERM);
    return unused;
}

/* The edits that are in force, as JSON. NULL after a list was refused, since a part of it may have been applied. */
static char *edits_in_force;

static cJSON *replace_edits(struct question_input *input, const char *edits, struct asking *asking, struct error *error)
{
    *asking = (struct asking){.options.specs = edits_question.options};
    asking->options.values[options_find(&asking->options, "replace")] = edits;
    cJSON *outcome = question_ask(&edits_question, input, asking, error);
    free(edits_in_force);
    edits_in_force = outcome && !asking->check_failed ? text_copy(edits) : NULL;
    return outcome;
}

/* Every request to one worker is about the same input, so what an earlier one opened stays valid. */
static bool answer(struct question_input *input, const cJSON *request, struct asking *asking, struct exchange *exchange)
{
    const struct question *question = question_find(json_optional_string(request, "ask"));
    const char *edits = cJSON_GetStringValue(json_at(request, "edits"));
    input->paths[0] = cJSON_GetStringValue(json_at(request, "path"));
    input->paths[1] = cJSON_GetStringValue(json_at(request, "second_path"));
    input->pid = (pid_t)json_number(request, "pid");
    input->ignore_needs = json_bool(request, "force");
    if (edits && (!question || !edits_in_force || strcmp(edits, edits_in_force) != 0)) {
        bool answered = exchange_answer(exchange, replace_edits(input, edits, asking, &exchange->error), NULL);
        if (!answered || !question)
            return answered;
        if (asking->check_failed)
            return fail(&exchange->error, "the edits no longer apply to this capture; revert them");
    }
    if (!exchange_options(exchange, question->options, &asking->options))
        return false;
    int source_map = options_find(&asking->options, "source-map");
    json_for_each(map, request, "source_maps")
        if (source_map >= 0)
            options_give(&asking->options, source_map, map->valuestring, &exchange->error);
    return exchange_answer(exchange, question_ask(question, input, asking, &exchange->error), &asking->attachment) &&
           (exchange->body.size <= MAX_PAYLOAD ||
            fail(&exchange->error, "the answer is over %d MiB; ask for it on the command line", MAX_PAYLOAD >> 20));
}

static bool receive_request(struct bytes *payload)
{
    struct worker_header unused;
    payload->size = 0;
    while (poll(&(struct pollfd){.fd = WORKER_SOCKET, .events = POLLIN}, 1, -1) < 0)
        continue;
    return packet_receive(WORKER_SOCKET, &unused, sizeof unused, payload) == sizeof unused;
}

static bool serve_request(struct question_input *input, const char *text)
{
    AUTO_JSON cJSON *request = cJSON_Parse(text);
    struct asking asking = {0};
    AUTO(exchange_finish)
    struct exchange exchange = {
        .parameters = cJSON_DetachItemFromObject(request, "parameters"), .socket = -1, .status = HTTP_UNANSWERABLE};
    bool answered = answer(input, request, &asking, &exchange);
    if (!answered) {
        exchange.body.size = 0;
        bytes_append_string(&exchange.body, exchange.error.text);
    }
    struct worker_header header = {answered ? HTTP_OK : exchange.status, asking.check_failed};
    bytes_finish(&asking.attachment);
    return packet_send(WORKER_SOCKET, &header, sizeof header, &exchange.body);
}

int worker_main(void)
{
    AUTO(question_input_close) struct question_input input = {.timeout_s = PROGRAM_TIMEOUT_S};
    AUTO_FREE struct bytes payload = {0};
    pthread_t watchdog;
    edits_in_force = text_copy("[]");
    thread_start(&watchdog, "watchdog", end_with_viewer, NULL);
    while (receive_request(&payload) && serve_request(&input, bytes_text(&payload)))
        continue;
    return 0;
}
