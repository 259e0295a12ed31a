#include "viewer/captures/shelf.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/stat.h>

#include "common/base/clock.h"
#include "common/base/thread.h"
#include "common/json/json.h"
#include "profiler/file/file.h"
#include "replay/file/capture_file.h"
#include "viewer/captures/worker.h"

#define IDLE_NS (300 * NS_PER_SECOND)
enum { SURVEY_PATIENCE = 10, UNKNOWN_EDITS = -1 };

/* Lists need no driver, and work though it crashes. Surveys go over the whole frame, and must not hold up stepping. */
enum lane_kind { LANE_LISTS, LANE_STEPS, LANE_SURVEYS, LANE_COUNT };

struct lane {
    pthread_mutex_t lock;
    struct worker worker;
    int64_t used_ns;
    int edits_version; /* that the worker has; a new one has 0 */
};

struct shelved {
    struct shelf *shelf; /* its lock guards the edits */
    char *path;
    bool is_profile;
    struct lane lanes[LANE_COUNT];
    cJSON *edits;
    int edits_version;
    pthread_t warmer;
    bool has_warmer;
};

void shelf_init(struct shelf *shelf, double timeout_s, bool ignore_needs, const struct options *options)
{
    *shelf = (struct shelf){
        .lock = PTHREAD_MUTEX_INITIALIZER, .timeout_s = timeout_s, .ignore_needs = ignore_needs, .options = options};
}

void shelf_finish(struct shelf *shelf)
{
    array_for_each(item, &shelf->files) {
        struct shelved *file = *item;
        if (file->has_warmer)
            pthread_join(file->warmer, NULL);
        for (int i = 0; i < LANE_COUNT; i++)
            worker_stop(&file->lanes[i].worker);
        cJSON_Delete(file->edits);
        free(file->path);
        free(file);
    }
    array_finish(&shelf->files);
}

int shelf_put(struct shelf *shelf, const char *path)
{
    struct shelved *file = NEW(struct shelved);
    *file = (struct shelved){
        .shelf = shelf, .path = text_copy(path), .is_profile = profile_is_in(path), .edits = cJSON_CreateArray()};
    for (int i = 0; i < LANE_COUNT; i++)
        pthread_mutex_init(&file->lanes[i].lock, NULL);
    pthread_mutex_lock(&shelf->lock);
    int id = (int)shelf->files.count;
    *array_add(&shelf->files) = file;
    pthread_mutex_unlock(&shelf->lock);
    return id;
}

bool shelf_add(struct shelf *shelf, const char *path, struct error *error)
{
    if (!profile_is_in(path)) {
        struct capture_file *capture = capture_open(path, error);
        if (!capture)
            return false;
        capture_close(capture);
    }
    shelf_put(shelf, path);
    return true;
}

static int is_capture(const struct dirent *entry)
{
    return fnmatch("*.glspy", entry->d_name, FNM_CASEFOLD) == 0;
}

bool shelf_add_folder(struct shelf *shelf, const char *path, struct error *error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_capture, versionsort);
    if (count < 0)
        return fail(error, "cannot list %s: %s", path, strerror(errno));
    for (int i = 0; i < count; free(entries[i++])) {
        char *whole = text_format("%s/%s", path, entries[i]->d_name);
        shelf_put(shelf, strcmp(path, ".") == 0 ? entries[i]->d_name : whole);
        free(whole);
    }
    free(entries);
    return true;
}

struct shelved *shelf_find(struct shelf *shelf, int id)
{
    pthread_mutex_lock(&shelf->lock);
    struct shelved *file = (size_t)id < shelf->files.count ? shelf->files.items[id] : NULL;
    pthread_mutex_unlock(&shelf->lock);
    return file;
}

cJSON *shelf_describe(struct shelf *shelf)
{
    cJSON *files = cJSON_CreateArray();
    const struct shelved *file;
    for (int id = 0; (file = shelf_find(shelf, id)); id++) {
        struct stat status = {0};
        stat(file->path, &status);
        cJSON *item = json_add_item(files);
        json_add_count(item, "id", id);
        json_add_text(item, "path", file->path);
        json_add_text(item, "kind", file->is_profile ? "profile" : "capture");
        json_add_count(item, "bytes", status.st_size);
        json_add_count(item, "modified", status.st_mtime);
    }
    return files;
}

void shelf_sweep(struct shelf *shelf)
{
    struct shelved *file;
    for (int id = 0; (file = shelf_find(shelf, id)); id++) {
        for (struct lane *lane = file->lanes; lane < file->lanes + LANE_COUNT; lane++) {
            if (pthread_mutex_trylock(&lane->lock) != 0)
                continue;
            if (lane->worker.pid && clock_now_ns() - lane->used_ns > IDLE_NS)
                worker_stop(&lane->worker);
            pthread_mutex_unlock(&lane->lock);
        }
    }
}

static enum lane_kind choose_lane(const char *name, const cJSON *parameters)
{
    if (strcmp(name, "info") == 0 || strcmp(name, "calls") == 0 || strcmp(name, "outline") == 0)
        return LANE_LISTS;
    bool has_place = json_at(parameters, "draw") || json_at(parameters, "call");
    bool is_survey = strcmp(name, "time") == 0 || strcmp(name, "lint") == 0 || strcmp(name, "verify") == 0 ||
                     (strcmp(name, "why") == 0 && !has_place);
    return is_survey ? LANE_SURVEYS : LANE_STEPS;
}

/* The lane is locked. `edits`, if given, go in place of the file's. */
static bool ask_lane(struct shelved *file, enum lane_kind kind, const char *name, const cJSON *edits,
                     struct exchange *exchange)
{
    struct shelf *shelf = file->shelf;
    struct lane *lane = &file->lanes[kind];
    if (poll(&(struct pollfd){.fd = exchange->socket, .events = POLLRDHUP}, 1, 0) > 0)
        return fail(&exchange->error, "the question was given up");
    cJSON *request = worker_request(name, file->path, shelf->ignore_needs, exchange->parameters);
    const char *map;
    for (int i = 0; (map = options_nth(shelf->options, "source-map", i)); i++)
        json_add_line(request, "source_maps", "%s", map);

    pthread_mutex_lock(&shelf->lock);
    int version = edits ? UNKNOWN_EDITS : kind == LANE_LISTS ? 0 : file->edits_version;
    bool sends_edits = edits || version != (lane->worker.pid ? lane->edits_version : 0);
    if (sends_edits)
        cJSON_AddItemToObject(request, "edits", cJSON_Duplicate(edits ?: file->edits, true));
    pthread_mutex_unlock(&shelf->lock);

    bool answered = worker_ask(&lane->worker, request, shelf->timeout_s * (kind == LANE_STEPS ? 1 : SURVEY_PATIENCE),
                               kind == LANE_SURVEYS, exchange);
    lane->edits_version = answered || !sends_edits ? version : UNKNOWN_EDITS;
    lane->used_ns = clock_now_ns();
    cJSON_Delete(request);
    return answered;
}

bool shelf_ask(struct shelved *file, const char *name, struct exchange *exchange)
{
    if (strcmp(name, "diagnose") == 0)
        return worker_diagnose(file->path, file->shelf->ignore_needs, 0, exchange);
    enum lane_kind kind = file->is_profile ? LANE_LISTS : choose_lane(name, exchange->parameters);
    pthread_mutex_lock(&file->lanes[kind].lock);
    bool answered = ask_lane(file, kind, name, NULL, exchange);
    pthread_mutex_unlock(&file->lanes[kind].lock);
    return answered;
}

bool shelf_compare(const struct shelved *before, const struct shelved *after, struct exchange *exchange)
{
    return worker_compare(before->path, after->path, before->shelf->ignore_needs, exchange);
}

static void *warm(void *file)
{
    struct exchange exchange = {.parameters = cJSON_Parse("{\"size\": \"1\"}"), .socket = -1};
    shelf_ask(file, "picture", &exchange);
    exchange_finish(&exchange);
    return NULL;
}

void shelf_warm(struct shelved *file)
{
    file->has_warmer = !file->is_profile && thread_start(&file->warmer, "warmer", warm, file);
}

static bool replace_edits(struct shelved *file, const cJSON *edits, struct exchange *exchange)
{
    struct lane *lane = &file->lanes[LANE_STEPS];
    pthread_mutex_lock(&lane->lock);
    bool answered = ask_lane(file, LANE_STEPS, "edits", edits, exchange);
    cJSON *answer = answered ? cJSON_Parse(bytes_text(&exchange->body)) : NULL;
    if (cJSON_IsTrue(json_at(answer, "applied"))) {
        pthread_mutex_lock(&file->shelf->lock);
        cJSON_Delete(file->edits);
        file->edits = cJSON_Duplicate(edits, true);
        lane->edits_version = ++file->edits_version;
        pthread_mutex_unlock(&file->shelf->lock);
    }
    cJSON_Delete(answer);
    pthread_mutex_unlock(&lane->lock);
    return answered;
}

bool shelf_answer_edits(struct shelved *file, struct exchange *exchange)
{
    const cJSON *edits = json_at(exchange->parameters, "edits");
    if (exchange->is_post)
        return cJSON_IsArray(edits) ? replace_edits(file, edits, exchange)
                                    : exchange_refuse(exchange, HTTP_BAD_REQUEST, "give an array named 'edits'");
    cJSON *answer = cJSON_CreateObject();
    pthread_mutex_lock(&file->shelf->lock);
    cJSON_AddItemToObject(answer, "edits", cJSON_Duplicate(file->edits, true));
    pthread_mutex_unlock(&file->shelf->lock);
    return exchange_answer(exchange, answer, NULL);
}
