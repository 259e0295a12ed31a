/* A file that the shim writes: a capture or a log. Related processes may all have been given the same path. */
#pragma once

#include "common/base/output/output_file.h"

struct output {
    struct output_file file;
    char *wanted; /* the path that output_claim will ask for, or NULL */
    struct output_request {
        const char *media_type;
        /* The setting that gave the path to this process and its relatives: the first of them to come gets the path,
         * and the others add their process id. With NULL, the path is this process's alone. */
        const char *variable;
        bool is_default_name; /* glspy chose the name, so an older file of that name is kept */
        bool claims_later;    /* the file bears the process id until output_claim */
    } request;
};

/* Returns a descriptor, or -1 with errno set to a cause for output_cause_text. Either way, end with output_keep or
 * output_discard. */
int output_open(struct output *output, const char *path, struct output_request request);

/* For an output that claims later: moves the file to its path, unless a relative has come first.
 * Returns false if this call found that one had. */
bool output_claim(struct output *output);

/* Writing to a file that has lost its name succeeds, so ask. Returns OUTPUT_REMOVED or 0. */
int output_error(const struct output *output);

void output_keep(struct output *output);

/* Removes the file, and puts the older one back. */
void output_discard(struct output *output);
