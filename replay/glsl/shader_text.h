/* Shaders as people save them, and what the driver says of them. */
#pragma once

#include <cjson/cJSON.h>

#include "common/base/message.h"
#include "khronos/dispatch.h"

/* "vertex", "tess-control", "tess-evaluation", "geometry", "fragment" or "compute". */
const char *shader_stage_name(GLenum stage);

/* Also takes the usual file endings, such as "frag". */
bool shader_stage_parse(const char *text, GLenum *stage, struct error *error);

/* The stage that a path's ending names, or 0. */
GLenum shader_stage_of_path(const char *path);

/* Without a byte-order mark, and with LF for CRLF. Returns NULL if it is no text. The caller frees it. */
char *shader_text_clean(const void *data, size_t size, struct error *error);
char *shader_text_read(const char *path, struct error *error);

/* An item for each line of a driver's log: `message`, and if it names a line of the source, `line` (from 1,
 * whatever #line says) and `source`. */
cJSON *shader_log_lines(const char *log, const char *source);
