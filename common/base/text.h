/* Text files as people save them. */
#pragma once

#include "common/base/array.h"
#include "common/base/bytes.h"

/* Zeroed memory is an empty one. */
struct text_file {
    struct bytes contents;
    ARRAY(char *) lines; /* without their ends, be they LF, CRLF or CR, and without a byte-order mark */
    int64_t modified_ns;
};

/* Reads only regular files. A failure leaves its cause in errno. */
bool text_file_read(struct text_file *file, const char *path);
void text_file_finish(struct text_file *file);

char *text_skip_byte_order_mark(char *text);

/* Cuts the spaces off both ends, in place. */
char *text_trim(char *text);
