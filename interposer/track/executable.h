/* The variables of a linked program and their values, as GL reports them. */
#pragma once

#include "common/gl/program/variables.h"

/* Zeroed memory is an empty one. */
struct executable {
    struct program_variables variables;
    ARRAY(union uniform_value) values; /* of the uniforms, then the blocks' bindings */
};

/* The program's last link must have succeeded. */
void executable_read_values(struct executable *executable, const struct gl_dispatch *gl, GLuint program);
void executable_finish(struct executable *executable);
