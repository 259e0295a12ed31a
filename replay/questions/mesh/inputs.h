/* The attributes that a draw's vertex shader reads, decoded as GL would. */
#pragma once

#include "replay/engine/elements.h"

enum input_source { INPUT_CONSTANT, INPUT_BUFFER, INPUT_CLIENT };

/* One location: an attribute, or a column of a matrix. */
struct input_column {
    char *name;
    const struct variable_type *type;
    int location;
    enum input_source source;
    double constant[4];

    GLuint buffer; /* the program's name; 0 if it was deleted while the vertex array held it */
    GLenum format;
    int components;
    bool normalized, integer;
    uint64_t offset, stride, divisor;

    /* The bytes from `start` on, of those that the draw reads. Vertex 0 is at `offset`. */
    uint64_t start;
    struct bytes data;
    bool unreadable, overruns; /* the draw reads past the end of its buffer */
};

typedef ARRAY(struct input_column) input_list;

/* The replay stands just before the draw. They come in the order of their locations. */
void inputs_read(struct replay *replay, const struct record *draw, const struct draw_elements *elements,
                 input_list *inputs);
void inputs_finish(input_list *inputs);

/* Missing components are 0, 0, 0, 1. Returns false if the data is not there. */
bool input_value(const struct input_column *input, const struct draw_elements *elements, struct row_place place,
                 double value[4]);
