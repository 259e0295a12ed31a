/* Named values as text: a command's options, a word's at the prompt, or a request's in the browser. */
#pragma once

#include <stdint.h>

#include "common/base/message.h"

enum { MAX_OPTIONS = 32, MAX_REPEATS = 64 };

struct option_spec {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* its word in the help, which ends in "..." if it may be given again; NULL for a switch */
    const char *help;
};

struct options {
    const struct option_spec *specs; /* ends with one that has no name */
    const char *values[MAX_OPTIONS];
    struct {
        int index;
        const char *value;
    } repeats[MAX_REPEATS]; /* values after an option's first */
    int repeat_count;
};

/* The index of the spec with this name, or -1. */
int options_find(const struct options *options, const char *name);

/* An option's value, "" for a switch that is on, or NULL. */
const char *options_get(const struct options *options, const char *name);

/* The same for its value number `n`, from 0. */
const char *options_nth(const struct options *options, const char *name, int n);

/* Gives an option a value, or a further one. Fails if it can take no more. */
bool options_give(struct options *options, int index, const char *value, struct error *error);

/* These leave the result alone if the option is absent. */
bool options_count(const struct options *options, const char *name, uint64_t *count, struct error *error);
bool options_choice(const struct options *options, const char *name, const char *const *choices, int count, int *index,
                    struct error *error);
bool options_amount(const struct options *options, const char *name, const char *unit, double *amount,
                    struct error *error);

/* Puts the option's name before the error's text. Returns false. */
bool option_blame(const char *name, struct error *error);
