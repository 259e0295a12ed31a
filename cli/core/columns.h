/* A table whose columns are as wide as their cells. Zeroed memory is an empty one. */
#pragma once

#include "common/base/array.h"
#include "common/base/bytes.h"
#include "common/json/json.h"

struct columns {
    ARRAY(char *) cells; /* NULL ends a row */
};

/* Takes any text: it is made printable. */
void columns_add(struct columns *columns, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds the cells of a template (see print_from). Tabs separate them, and a newline at its end ends the row. */
void columns_add_from(struct columns *columns, const cJSON *object, const char *template);

/* An array of numbers, or "?" for anything else. */
void columns_add_numbers(struct columns *columns, const cJSON *numbers);
void columns_end_row(struct columns *columns);

/* Also frees it. */
void columns_print(struct columns *columns);

/* Prints what follows a page of a table: which rows it had if not all, the answer's `notes`, and the file written. */
void print_table_end(const cJSON *answer);
