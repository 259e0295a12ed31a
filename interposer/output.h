/* A file that the shim writes: a capture or a log. */
#pragma once

#include <stdbool.h>

struct output {
    char *path;
    char *older;  /* where an older file of that name waits until ours is whole, or NULL */
    char *wanted; /* the path that output_claim will ask for, or NULL */
    const char *variable;
    bool is_regular;
};

/* Returns a descriptor, or -1 with errno set. Either way, end with output_keep or output_discard.
 * `variable` names the setting that gave the path to this process and its relatives: the first of them to come
 * gets the path, and the others add their process id. With NULL, the path is this process's alone. */
int output_open(struct output *output, const char *path, const char *variable, bool claims_later);

/* For an output that claims later: moves the file to its path, unless a relative has come first.
 * Returns false if this call found that one had. */
bool output_claim(struct output *output);

/* Writing to a file that has lost its name succeeds, so ask. Returns this in place of an errno, or 0. */
enum { OUTPUT_REMOVED = -1 };
int output_error(const struct output *output);

void output_keep(struct output *output);

/* Removes the file, and puts the older one back. */
void output_discard(struct output *output);
