/* The formats that glspy writes, and the endings of file names that stand for them. */
#pragma once

#include <stdbool.h>

#define MEDIA_CSV "text/csv"
#define MEDIA_EXR "image/x-exr"
#define MEDIA_GLSPY "application/x-glspy"
#define MEDIA_GZIP "application/gzip"
#define MEDIA_HTML "text/html"
#define MEDIA_JSON "application/json"
#define MEDIA_NPY "application/x-npy"
#define MEDIA_OBJ "model/obj"
#define MEDIA_PNG "image/png"
#define MEDIA_RAW "application/octet-stream"
#define MEDIA_TEXT "text/plain"

/* False if the path ends like a well-known format other than this one. Any other ending, or none, will do.
 * A type of NULL suits every path. */
bool media_type_suits(const char *media_type, const char *path);

/* The usual ending, without its dot. */
const char *media_type_ending(const char *media_type);
