/* Which vertices a draw asks for, and the primitives that they make. */
#pragma once

#include "replay/engine/replay.h"

/* In place of a vertex's number. */
#define VERTEX_RESTART INT64_MIN

/* A plain draw has one, and a multi-draw many. */
struct draw_part {
    uint64_t first; /* the first vertex; with indices, the offset of the first in bytes */
    uint64_t count, instances;
    int64_t base_vertex;
    uint32_t base_instance;
    size_t first_index;      /* in `indices` */
    uint64_t first_row;      /* rows count the elements of each instance of each part */
    int64_t lowest, highest; /* vertices; none if highest < lowest */
};

struct draw_elements {
    GLenum mode, index_type; /* 0 without indices */
    bool restarts;
    bool lacks_indices; /* some lie beyond their buffer, and are left out */
    int patch_vertices;
    ARRAY(struct draw_part) parts;
    ARRAY(uint32_t) indices;
    uint64_t rows;
};

/* The replay stands just before the draw, which raised no error. Finish the elements even if this fails. */
bool elements_read(struct replay *replay, const struct record *draw, struct draw_elements *elements,
                   struct error *error);
void elements_finish(struct draw_elements *elements);

/* gl_VertexID, or VERTEX_RESTART. */
int64_t element_vertex(const struct draw_elements *elements, const struct draw_part *part, uint64_t element);

/* The first and last item that the draw reads of a vertex array with this divisor. It reads none if last < first. */
struct item_span {
    int64_t first, last;
};
struct item_span elements_span(const struct draw_elements *elements, GLuint divisor);

struct row_place {
    size_t part;
    uint64_t instance, element;
    int64_t vertex;
};

struct row_place row_locate(const struct draw_elements *elements, uint64_t row);

/* 1, 2 or 3. A patch counts as its points. */
int mode_corners(GLenum mode);

typedef ARRAY(uint32_t) element_list;

/* Replaces the list with the element at each corner of each primitive of one instance. Strips keep their winding,
 * and adjacent vertices are left out. */
void elements_assemble(const struct draw_elements *elements, const struct draw_part *part, element_list *corners);

/* Of all parts and instances; a patch is one. */
uint64_t elements_count_primitives(const struct draw_elements *elements);
