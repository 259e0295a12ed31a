/* The routes under api/. Those about one program are in programs/routes.c. */
#include "analysis/questions.h"
#include "viewer/parts.h"

#define LISTING_TIMEOUT_S 0.5

static bool answer_session(struct viewer *viewer, struct exchange *exchange)
{
    cJSON *answer = cJSON_CreateObject(), *overrides = cJSON_AddArrayToObject(answer, "overrides");
    for (int i = 0; i < OVERRIDE_COUNT; i++) {
        cJSON *item = json_add_item(overrides);
        json_add_text(item, "name", override_names[i]);
        json_add_text(item, "description", override_descriptions[i]);
    }
    json_add_text(answer, "opens", viewer->started.pid ? "program" : viewer->opens_capture ? "capture" : "start");
    cJSON_AddItemToObject(answer, "files", open_files_describe(&viewer->open_files));
    return exchange_answer(exchange, answer, NULL);
}

static bool answer_programs(struct viewer *viewer, struct exchange *exchange)
{
    cJSON *answer = control_list(LISTING_TIMEOUT_S, &viewer->started.pid);
    if (viewer->started.pid)
        cJSON_AddItemToObject(answer, "started", started_describe(&viewer->started));
    return exchange_answer(exchange, answer, NULL);
}

/* Splits "PREFIX/N/ACTION". */
static const char *action_of(const char *path, const char *prefix, int *number)
{
    size_t length = strlen(prefix);
    if (strncmp(path, prefix, length) != 0)
        return NULL;
    size_t digits = strspn(path + length, "0123456789");
    *number = (int)strtol(path + length, NULL, 10);
    return digits > 0 && digits <= 9 && path[length + digits] == '/' ? path + length + digits + 1 : NULL;
}

static bool answer_capture(struct viewer *viewer, int id, const char *action, struct exchange *exchange)
{
    int other = id;
    const char *rest = action_of(action, "with/", &other);
    struct open_file *file = open_files_find(&viewer->open_files, id),
                     *second = open_files_find(&viewer->open_files, other);
    if (!file || !second)
        return exchange_refuse(exchange, HTTP_NOT_FOUND,
                               "the viewer was not given this file; add it to the `glspy view` command");
    if (strcmp(action, "edits") == 0) /* they belong to the open file, and outlast its workers */
        return open_file_answer_edits(file, exchange);
    const struct question *question = question_find(rest ?: action);
    if (!question || (rest != NULL) != question->takes_two_files)
        return exchange_refuse(exchange, HTTP_NOT_FOUND, "there is no question '%s'", action);
    return open_file_ask(file, question, rest ? second : NULL, exchange);
}

bool routes_answer(void *viewer, const char *path, struct exchange *exchange)
{
    const char *action;
    int number;
    if (strcmp(path, "session") == 0)
        return answer_session(viewer, exchange);
    if (strcmp(path, "programs") == 0)
        return answer_programs(viewer, exchange);
    if ((action = action_of(path, "programs/", &number)))
        return program_routes_answer(viewer, number, action, exchange);
    if ((action = action_of(path, "captures/", &number)))
        return answer_capture(viewer, number, action, exchange);
    return exchange_refuse(exchange, HTTP_NOT_FOUND, "there is no such route");
}
