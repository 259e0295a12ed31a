/* The worker's own side: see worker.h. */
#include <poll.h>
#include <unistd.h>

#include "analysis/compare/compare.h"
#include "analysis/diagnose/diagnose.h"
#include "common/base/thread.h"
#include "common/json/json.h"
#include "common/protocol/control.h"
#include "profiler/question.h"
#include "replay/engine/edits/edits.h"
#include "replay/file/listing.h"
#include "replay/model/outline/outline.h"
#include "replay/questions/place.h"
#include "replay/questions/question.h"
#include "replay/questions/verify/verify.h"
#include "viewer/captures/worker.h"
#include "viewer/viewer.h"

enum { PROGRAM_TIMEOUT_S = 10 };

/* Even if the driver hangs, we must not outlive the viewer. */
static void *end_with_viewer(void *unused)
{
    while (poll(&(struct pollfd){.fd = WORKER_SOCKET, .events = POLLRDHUP}, 1, -1) < 0)
        continue;
    kill(getpid(), SIGTERM);
    return unused;
}

static bool answer_diagnose(const cJSON *request, struct exchange *exchange)
{
    static const struct option_spec specs[] = {{.name = "seconds", .value = "S"}, {0}};
    struct diagnosis_request asked = {.pid = (pid_t)json_number(request, "pid"), .timeout_s = PROGRAM_TIMEOUT_S};
    struct options options;
    if (!exchange_options(exchange, specs, &options) || !diagnosis_parse_limit(&options, &asked, &exchange->error))
        return false;
    return exchange_answer(exchange,
                           asked.pid
                               ? diagnose(&asked, &exchange->error)
                               : diagnose_capture(json_string(request, "path"), cJSON_IsTrue(json_at(request, "force")),
                                                  asked, &exchange->error),
                           NULL);
}

static bool answer_compare(const cJSON *request, struct exchange *exchange)
{
    static const struct option_spec specs[] = {COMPARE_OPTIONS, {.name = "force"}, {0}};
    struct options options;
    struct bytes picture = {0};
    bool answered = exchange_options(exchange, specs, &options);
    options.values[options_find(&options, "force")] = cJSON_IsTrue(json_at(request, "force")) ? "" : NULL;
    answered = answered && exchange_answer(exchange,
                                           compare_files(json_string(request, "path"), json_string(request, "after"),
                                                         &options, &picture, &exchange->error),
                                           &picture);
    bytes_finish(&picture);
    return answered;
}

static bool apply_edits(struct inspector *inspector, const cJSON *edits, struct error *error)
{
    const cJSON *edit;
    edits_revert_after(inspector, 0);
    cJSON_ArrayForEach(edit, edits) {
        const char *kind = json_optional_string(edit, "kind"), *value = json_optional_string(edit, "value");
        const char *draws = cJSON_GetStringValue(json_at(edit, "for"));
        if (strcmp(kind, "shader") == 0) {
            if (!edits_add_shader(inspector, json_optional_string(edit, "stage"), value, draws, error))
                return false;
        } else if (strcmp(kind, "skip") != 0 && strcmp(kind, "uniform") != 0 && strcmp(kind, "set") != 0) {
            return fail(error, "'%s' is no kind of edit; give skip, uniform, set or shader", kind);
        } else if (!edits_add(inspector, kind, value, draws, error)) {
            return false;
        }
    }
    return true;
}

/* A shader that does not build is an answer, with the driver's log. */
static bool answer_edits(struct inspector *inspector, bool applied, struct exchange *exchange)
{
    const cJSON *log = applied ? NULL : edits_build_log(inspector);
    cJSON *answer = cJSON_CreateObject();
    cJSON_AddBoolToObject(answer, "applied", applied);
    cJSON_AddArrayToObject(answer, "warnings");
    if (!applied)
        json_add_text(answer, "error", exchange->error.text);
    if (log)
        cJSON_AddItemToObject(answer, "log", cJSON_Duplicate(json_at(log, "lines"), true));
    return exchange_answer(exchange, answer, NULL);
}

static bool answer_question(struct inspector *inspector, const struct question *question, struct exchange *exchange)
{
    struct asking asking = {0};
    bool answered =
        exchange_options(exchange, question->options, &asking.options) &&
        exchange_answer(exchange, question_ask(question, inspector, &asking, &exchange->error), &asking.attachment);
    bytes_finish(&asking.attachment);
    return answered;
}

static bool answer_about_profile(struct study *study, const struct profile_question *question, const cJSON *request,
                                 struct exchange *exchange)
{
    struct options options;
    const cJSON *map;
    if (!exchange_options(exchange, question->options, &options))
        return false;
    int source_map = options_find(&options, "source-map");
    cJSON_ArrayForEach(map, json_at(request, "source_maps"))
        if (source_map >= 0)
            options_give(&options, source_map, map->valuestring, &exchange->error);
    return (study->profile || study_open(study, json_string(request, "path"), NULL, &exchange->error)) &&
           exchange_answer(exchange, profile_question_ask(question, study, &options, &exchange->error), NULL);
}

static bool answer(struct inspector **opened, struct study *study, const cJSON *request, struct exchange *exchange)
{
    const char *name = json_string(request, "ask");
    bool ignore_needs = cJSON_IsTrue(json_at(request, "force"));
    struct error *error = &exchange->error;
    if (strcmp(name, "diagnose") == 0)
        return answer_diagnose(request, exchange);
    if (strcmp(name, "compare") == 0)
        return answer_compare(request, exchange);
    if (profile_question_find(name))
        return answer_about_profile(study, profile_question_find(name), request, exchange);
    if (!*opened)
        *opened =
            inspector_open(json_string(request, "path"), &(struct replay_options){.ignore_needs = ignore_needs}, error);
    struct inspector *inspector = *opened;
    if (!inspector)
        return false;
    bool applied = !json_at(request, "edits") || apply_edits(inspector, json_at(request, "edits"), error);
    if (strcmp(name, "edits") == 0)
        return answer_edits(inspector, applied, exchange);
    if (!applied)
        return false;
    if (strcmp(name, "info") == 0)
        return exchange_answer(exchange, capture_info(inspector->capture, error), NULL);
    if (strcmp(name, "verify") == 0) {
        struct verify_request whole = {.verify = true, .loops = 1, .ignore_needs = ignore_needs};
        return exchange_answer(exchange, replay_whole(inspector->capture, &whole, error), NULL);
    }
    const struct question *question = question_find(name);
    return question ? answer_question(inspector, question, exchange)
                    : exchange_refuse(exchange, HTTP_NOT_FOUND, "there is no question '%s'", name);
}

static bool receive_request(struct bytes *payload)
{
    enum http_status unused;
    payload->size = 0;
    while (poll(&(struct pollfd){.fd = WORKER_SOCKET, .events = POLLIN}, 1, -1) < 0)
        continue;
    return packet_receive(WORKER_SOCKET, &unused, sizeof unused, payload) == sizeof unused;
}

static bool check_size(struct exchange *exchange)
{
    bool fits = exchange->body.size <= MAX_PAYLOAD;
    if (!fits)
        bytes_finish(&exchange->body);
    return fits || fail(&exchange->error, "the answer is over %d MiB; ask for it with the command", MAX_PAYLOAD >> 20);
}

int worker_main(void)
{
    struct inspector *inspector = NULL;
    struct study study = {0};
    struct bytes payload = {0};
    pthread_t watchdog;
    thread_start(&watchdog, "watchdog", end_with_viewer, NULL);
    while (receive_request(&payload)) {
        cJSON *request = cJSON_Parse(bytes_text(&payload));
        struct exchange exchange = {
            .parameters = cJSON_DetachItemFromObject(request, "parameters"), .socket = -1, .status = HTTP_UNANSWERABLE};
        enum http_status status =
            answer(&inspector, &study, request, &exchange) && check_size(&exchange) ? HTTP_OK : exchange.status;
        if (status != HTTP_OK)
            bytes_append_string(&exchange.body, exchange.error.text);
        bool sent = packet_send(WORKER_SOCKET, &status, sizeof status, &exchange.body);
        exchange_finish(&exchange);
        cJSON_Delete(request);
        if (!sent)
            break;
    }
    bytes_finish(&payload);
    inspector_close(inspector);
    study_close(&study);
    return 0;
}
