/* How a buffer's bytes are read as a table. Each column is an input_column with its own offset and stride. */
#pragma once

#include "replay/questions/mesh/inputs.h"
#include "replay/questions/resources/catalog.h"

/* From types such as `vec3,ubyte4n`, one behind the other. */
bool layout_parse(const char *text, input_list *columns, struct error *error);

/* As the draw nearest to the catalog's place reads the buffer, as vertices or indices; `*draw` is then that draw, and
 * the replay has moved. Otherwise `*draw` is -1, and the columns are a guess. */
bool layout_find(struct catalog *catalog, const struct resource *buffer, input_list *columns, int64_t *draw,
                 struct error *error);

/* Applies --offset and --stride. */
bool layout_adjust(input_list *columns, const struct options *options, struct error *error);

/* How many whole rows a buffer of this size has. */
uint64_t layout_rows(const input_list *columns, uint64_t size);
