/* Passes a question about an open file to the right worker, after giving that worker the file's current edits. */
#include <poll.h>

#include "analysis/questions.h"
#include "common/base/clock.h"
#include "common/base/thread.h"
#include "viewer/captures/open_files.h"

enum { LONG_TIMEOUT_FACTOR = 10, UNKNOWN_EDITS = -1 };

static struct worker_job job_for(const struct open_file *file, const struct question *question)
{
    return (struct worker_job){.question = question,
                               .path = file->path,
                               .ignore_needs = file->settings->ignore_needs,
                               .view_options = file->settings->options};
}

/* The caller holds that worker's lock. */
static bool ask_worker(struct open_file *file, enum question_cost cost, const struct question *question,
                       struct exchange *exchange)
{
    if (poll(&(struct pollfd){.fd = exchange->socket, .events = POLLRDHUP}, 1, 0) > 0)
        return fail(&exchange->error, "the browser no longer waits for this answer");
    struct worker_job job = job_for(file, question);
    double timeout_s = file->settings->timeout_s * (cost == QUESTION_ONE_PLACE ? 1 : LONG_TIMEOUT_FACTOR);
    bool answered = worker_ask(&file->workers[cost].process, &job, timeout_s, cost == QUESTION_WHOLE_FRAME, exchange);
    file->workers[cost].used_ns = clock_now_ns();
    return answered;
}

/* Asks `edits` with this list, which it frees, in place of the exchange's own parameters. */
static bool send_edits(struct open_file *file, enum question_cost cost, char *list, struct exchange *exchange)
{
    cJSON *own_parameters = exchange->parameters;
    cJSON_AddStringToObject(exchange->parameters = cJSON_CreateObject(), "replace", list);
    free(list);
    file->workers[cost].edits_version = UNKNOWN_EDITS;
    bool answered = ask_worker(file, cost, &edits_question, exchange);
    cJSON_Delete(exchange->parameters);
    exchange->parameters = own_parameters;
    return answered;
}

static bool update_edits(struct open_file *file, enum question_cost cost, struct exchange *exchange)
{
    struct file_worker *worker = &file->workers[cost];
    if (!worker->process.pid)
        worker->edits_version = 0;
    pthread_mutex_lock(&file->edits_lock);
    int version = file->edits_version;
    char *list = version != worker->edits_version ? cJSON_PrintUnformatted(file->edits) : NULL;
    pthread_mutex_unlock(&file->edits_lock);
    if (list && !send_edits(file, cost, list, exchange))
        return false;
    if (list && worker->process.check_failed)
        return exchange_refuse(exchange, HTTP_UNANSWERABLE, "the edits no longer apply to this capture; revert them");
    worker->edits_version = version;
    return true;
}

bool open_file_ask(struct open_file *file, const struct question *question, const struct open_file *second,
                   struct exchange *exchange)
{
    enum question_cost cost = question->cost;
    if (cost == QUESTION_UNBOUNDED) {
        struct worker_job job = job_for(file, question);
        job.second_path = second ? second->path : NULL;
        return worker_ask_once(&job, exchange);
    }
    if (cost == QUESTION_BY_PLACE)
        cost = json_at(exchange->parameters, "draw") || json_at(exchange->parameters, "call") ? QUESTION_ONE_PLACE
                                                                                              : QUESTION_WHOLE_FRAME;
    pthread_mutex_lock(&file->workers[cost].lock);
    bool answered = (cost == QUESTION_NO_REPLAY || question->ignores_edits || update_edits(file, cost, exchange)) &&
                    ask_worker(file, cost, question, exchange);
    pthread_mutex_unlock(&file->workers[cost].lock);
    return answered;
}

static bool replace_edits(struct open_file *file, const cJSON *edits, struct exchange *exchange)
{
    struct file_worker *worker = &file->workers[QUESTION_ONE_PLACE];
    pthread_mutex_lock(&worker->lock);
    bool answered = send_edits(file, QUESTION_ONE_PLACE, cJSON_PrintUnformatted(edits), exchange);
    if (answered && !worker->process.check_failed) {
        pthread_mutex_lock(&file->edits_lock);
        cJSON_Delete(file->edits);
        file->edits = cJSON_Duplicate(edits, true);
        worker->edits_version = ++file->edits_version;
        pthread_mutex_unlock(&file->edits_lock);
    }
    pthread_mutex_unlock(&worker->lock);
    return answered;
}

bool open_file_answer_edits(struct open_file *file, struct exchange *exchange)
{
    const cJSON *edits = json_at(exchange->parameters, "edits");
    if (exchange->is_post)
        return cJSON_IsArray(edits) ? replace_edits(file, edits, exchange)
                                    : exchange_refuse(exchange, HTTP_BAD_REQUEST, "give an array named 'edits'");
    cJSON *answer = cJSON_CreateObject();
    pthread_mutex_lock(&file->edits_lock);
    cJSON_AddItemToObject(answer, "edits", cJSON_Duplicate(file->edits, true));
    pthread_mutex_unlock(&file->edits_lock);
    return exchange_answer(exchange, answer, NULL);
}

static void *ask_first_picture(void *file)
{
    struct exchange exchange = {.parameters = cJSON_Parse("{\"size\": \"1\"}"), .socket = -1};
    open_file_ask(file, &picture_question, NULL, &exchange);
    exchange_finish(&exchange);
    return NULL;
}

void open_file_warm_up(struct open_file *file)
{
    file->has_warmer = !file->is_profile && thread_start(&file->warmer, "warmer", ask_first_picture, file);
}
