/* The captures and profiles that the viewer may open, each with its workers and its edits. The page knows them by
 * number. */
#pragma once

#include <pthread.h>

#include "common/base/array.h"
#include "viewer/captures/worker.h"
#include "viewer/viewer.h"

/* A file has a worker for each cost of question below this one, so that none waits for a slower kind. */
enum { WORKERS_PER_FILE = QUESTION_BY_PLACE };

struct file_worker {
    pthread_mutex_t lock;
    struct worker process;
    int64_t used_ns;
};

struct open_file {
    const struct viewer_settings *settings;
    char *path;
    bool is_profile;
    struct file_worker workers[WORKERS_PER_FILE];

    pthread_mutex_t edits_lock;
    cJSON *edits; /* as the page last posted them */

    pthread_t warmer;
    bool has_warmer;
};

struct open_files {
    const struct viewer_settings *settings;
    pthread_mutex_t lock;
    ARRAY(struct open_file *) files; /* none is removed before the viewer ends */
};

void open_files_finish(struct open_files *list);

/* Adds a file without reading it, and returns its number. */
int open_files_add(struct open_files *list, const char *path);

/* The same, but fails if it is neither a capture nor a profile. */
bool open_files_add_checked(struct open_files *list, const char *path, struct error *error);

/* Adds the folder's .glspy files without reading them. */
bool open_files_add_folder(struct open_files *list, const char *path, struct error *error);

/* Returns NULL if there is none. */
struct open_file *open_files_find(struct open_files *list, int id);

/* An array of `id`, `path`, `kind`, `bytes` and `modified` (in seconds since 1970). */
cJSON *open_files_describe(struct open_files *list);

/* Stops the workers that nobody has asked for a while. */
void open_files_stop_idle_workers(struct open_files *list);

/* Answers in the file's worker for that kind of question. `second` is the file to compare with, or NULL. */
bool open_file_ask(struct open_file *file, const struct question *question, const struct open_file *second,
                   struct exchange *exchange);

/* A GET gives the `edits`. A POST replaces them all, if the replay accepts the new ones. */
bool open_file_answer_edits(struct open_file *file, struct exchange *exchange);

/* Starts the replay while the browser loads the page. */
void open_file_warm_up(struct open_file *file);
