/* Named values as text: a command's options, a word's at the prompt, or a request's in the browser. */
#pragma once

#include <stdint.h>

#include "common/base/message.h"

enum { MAX_OPTIONS = 32 };

struct option_spec {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* its word in the help, or NULL for a switch */
    const char *help;
};

struct options {
    const struct option_spec *specs; /* ends with one that has no name */
    const char *values[MAX_OPTIONS];
};

/* The index of the spec with this name, or -1. */
int options_find(const struct options *options, const char *name);

/* An option's value, "" for a switch that is on, or NULL. */
const char *options_get(const struct options *options, const char *name);

/* These leave the result alone if the option is absent. */
bool options_count(const struct options *options, const char *name, uint64_t *count, struct error *error);
bool options_amount(const struct options *options, const char *name, const char *unit, double *amount,
                    struct error *error);

/* Puts the option's name before the error's text. Returns false. */
bool option_blame(const char *name, struct error *error);
