/* Numbers and tables, as the questions about buffers, textures and meshes write them. */
#pragma once

#include "common/base/bytes.h"
#include "common/json/json.h"
#include "common/options/options.h"
#include "replay/file/call_text.h"

/* clang-format off */
#define PAGE_OPTIONS \
    {"first", 0, "N", "start the table at this row"}, \
    {"count", 0, "N", "show this many rows (the default: 100, and all in a file)"}
/* clang-format on */

/* The rows from `first` up to `end`. */
struct page {
    uint64_t first, end;
};

/* A page in JSON has a limit, and is short unless --count says otherwise. One for a file is not. */
bool page_parse(const struct options *options, uint64_t rows, bool is_for_file, struct page *page, struct error *error);

/* In the fewest digits that give the same float back, or as nan, inf or -inf. Returns the length. */
enum { NUMBER_ROOM = 32 };
int float_text(char text[NUMBER_ROOM], float value);

/* The same, but a whole number is written in full. */
void number_append(struct bytes *out, double value);

/* The same in JSON, where nan, inf and -inf are strings. */
cJSON *json_numbers(const double *values, int count);

/* Each of these appends a field for each component, with a comma before it. The headings are "name", "name.x" or
 * "name.0", by the number of components. With NULL for `values` the fields are empty. */
void csv_append_headings(struct bytes *out, const char *prefix, const char *name, int components);
void csv_append_numbers(struct bytes *out, const double *values, int components);

/* The index among `names` of --format, or else of the ending of --output. Leaves `*format` alone if neither tells. */
bool format_parse(const struct options *options, const char *const *names, int count, int *format, struct error *error);
