/* A variant of one of a draw's programs, whose outputs go to transform feedback. */
#pragma once

#include "common/gl/program/variant.h"
#include "replay/engine/program.h"

struct output_column {
    char *name;
    GLenum type, base;
    int size;               /* of an array */
    int components, offset; /* in words */
};

struct output_layout {
    ARRAY(struct output_column) columns; /* gl_Position is the first, if the stage writes it */
    int words;                           /* of a vertex */
    struct bytes left_out;               /* the names of outputs that feedback cannot take, with commas */
    struct bytes unfed;                  /* and of attributes that only the variant reads */
};

struct recorder_request {
    bool last_stage; /* otherwise the vertex stage */
    bool position_only;
};

/* Returns NULL if there can be none, with the reason. Finish the layout either way. */
struct variant *recorder_variant_create(struct replay *replay, struct recorder_request request,
                                        struct output_layout *layout, struct error *error);
void output_layout_finish(struct output_layout *layout);
