/* A draw's mesh as a table, as the `mesh` question's files share it. */
#pragma once

#include "replay/questions/mesh/inputs.h"
#include "replay/questions/mesh/outputs.h"
#include "replay/questions/resources/table.h"

/* After a geometry or tessellation stage a row is a corner of a primitive, and has no inputs. */
struct mesh {
    struct draw_elements elements;
    input_list inputs;
    struct stage_outputs outputs;
    uint64_t rows;
};

/* rows.c */
void mesh_add_rows(const struct mesh *mesh, struct page page, cJSON *rows);
void mesh_write_csv(const struct mesh *mesh, struct page page, struct bytes *csv);

/* obj.c: with no `position`, it has the outputs' gl_Position, divided by w. Notes what it must leave out. */
void mesh_write_obj(const struct mesh *mesh, const struct input_column *position, struct bytes *obj, cJSON *answer);

/* The first input whose name has one of these words, in any case, and that has at least this many components. */
const struct input_column *input_guess(const input_list *inputs, const char *const *words, int components);
