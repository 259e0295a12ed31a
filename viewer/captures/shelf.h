/* The captures and profiles that the viewer may open, each with its workers and its edits. The page knows them by
 * number. */
#pragma once

#include <pthread.h>

#include "common/base/array.h"
#include "viewer/http/exchange.h"

struct shelved;

struct shelf {
    pthread_mutex_t lock;
    ARRAY(struct shelved *) files; /* they stay until the end */
    double timeout_s;
    bool ignore_needs;
    const struct options *options;
};

void shelf_init(struct shelf *shelf, double timeout_s, bool ignore_needs, const struct options *options);
void shelf_finish(struct shelf *shelf);

/* Fails if it is neither a capture nor a profile. */
bool shelf_add(struct shelf *shelf, const char *path, struct error *error);

/* Adds its .glspy files unread. */
bool shelf_add_folder(struct shelf *shelf, const char *path, struct error *error);

/* Adds it unread, and returns its number. */
int shelf_put(struct shelf *shelf, const char *path);

/* Returns NULL if there is none. */
struct shelved *shelf_find(struct shelf *shelf, int id);

/* An array of `id`, `path`, `kind`, `bytes` and `modified` (in seconds since 1970). */
cJSON *shelf_describe(struct shelf *shelf);

/* Stops the workers that nobody has asked for a while. */
void shelf_sweep(struct shelf *shelf);

/* Starts the replay while the browser loads the page. */
void shelf_warm(struct shelved *file);

/* A question, `info`, `verify` or `diagnose`. */
bool shelf_ask(struct shelved *file, const char *name, struct exchange *exchange);

bool shelf_compare(const struct shelved *before, const struct shelved *after, struct exchange *exchange);

/* Gives the `edits`; a POST replaces them all, if the replay takes the new ones. */
bool shelf_answer_edits(struct shelved *file, struct exchange *exchange);
