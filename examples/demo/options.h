/* The command line. */
#pragma once

#include <stdbool.h>

struct plant;

struct options {
    long long frames; /* 0: until killed */
    int width, height;
    const struct plant *plant; /* NULL: none */
    bool loses_knot;
};

/* Exits after --help, and with status 2 on bad usage. */
struct options options_parse(int argc, char **argv);
