/* Passes a question about an open file to the right worker, together with the file's current edits. */
#include <poll.h>

#include "analysis/questions.h"
#include "common/base/clock.h"
#include "common/base/thread.h"
#include "viewer/captures/open_files.h"

enum { LONG_TIMEOUT_FACTOR = 10 };

static struct worker_job job_for(const struct open_file *file, const struct question *question)
{
    return (struct worker_job){.question = question,
                               .path = file->path,
                               .ignore_needs = file->settings->ignore_needs,
                               .view_options = file->settings->options};
}

/* The caller holds that worker's lock. */
static bool ask_worker(struct open_file *file, enum question_cost cost, const struct worker_job *job,
                       struct exchange *exchange)
{
    if (poll(&(struct pollfd){.fd = exchange->socket, .events = POLLRDHUP}, 1, 0) > 0)
        return fail(&exchange->error, "the browser no longer waits for this answer");
    double timeout_s = file->settings->timeout_s * (cost == QUESTION_ONE_PLACE ? 1 : LONG_TIMEOUT_FACTOR);
    bool answered = worker_ask(&file->workers[cost].process, job, timeout_s, cost == QUESTION_WHOLE_FRAME, exchange);
    file->workers[cost].used_ns = clock_now_ns();
    return answered;
}

/* The caller frees it. */
static char *edits_text(struct open_file *file)
{
    MUTEX_GUARD(&file->edits_lock);
    return cJSON_PrintUnformatted(file->edits);
}

bool open_file_ask(struct open_file *file, const struct question *question, const struct open_file *second,
                   struct exchange *exchange)
{
    enum question_cost cost = question->cost;
    struct worker_job job = job_for(file, question);
    job.second_path = second ? second->path : NULL;
    if (cost == QUESTION_UNBOUNDED)
        return worker_ask_once(&job, exchange);
    bool has_place = json_at(exchange->parameters, "draw") || json_at(exchange->parameters, "call");
    if (cost == QUESTION_BY_PLACE)
        cost = has_place ? QUESTION_ONE_PLACE : QUESTION_WHOLE_FRAME;
    MUTEX_GUARD(&file->workers[cost].lock);
    AUTO_FREE char *edits = cost == QUESTION_NO_REPLAY || question->ignores_edits ? NULL : edits_text(file);
    job.edits = edits;
    return ask_worker(file, cost, &job, exchange);
}

static bool replace_edits(struct open_file *file, const cJSON *edits, struct exchange *exchange)
{
    AUTO_FREE char *text = cJSON_PrintUnformatted(edits);
    struct worker_job job = job_for(file, NULL);
    job.edits = text;
    MUTEX_GUARD(&file->workers[QUESTION_ONE_PLACE].lock);
    bool answered = ask_worker(file, QUESTION_ONE_PLACE, &job, exchange);
    if (answered && !file->workers[QUESTION_ONE_PLACE].process.check_failed) {
        MUTEX_GUARD(&file->edits_lock);
        cJSON_Delete(file->edits);
        file->edits = cJSON_Duplicate(edits, true);
    }
    return answered;
}

bool open_file_answer_edits(struct open_file *file, struct exchange *exchange)
{
    const cJSON *edits = json_at(exchange->parameters, "edits");
    if (exchange->is_post)
        return cJSON_IsArray(edits) ? replace_edits(file, edits, exchange)
                                    : exchange_refuse(exchange, HTTP_BAD_REQUEST, "give an array named 'edits'");
    cJSON *answer = cJSON_CreateObject();
    MUTEX_GUARD(&file->edits_lock);
    cJSON_AddItemToObject(answer, "edits", cJSON_Duplicate(file->edits, true));
    return exchange_answer(exchange, answer, NULL);
}

static void *ask_first_picture(void *file)
{
    AUTO(exchange_finish) struct exchange exchange = {.parameters = cJSON_Parse("{\"size\": \"1\"}"), .socket = -1};
    open_file_ask(file, &picture_question, NULL, &exchange);
    return NULL;
}

void open_file_warm_up(struct open_file *file)
{
    file->has_warmer = !file->is_profile && thread_start(&file->warmer, "warmer", ask_first_picture, file);
}
