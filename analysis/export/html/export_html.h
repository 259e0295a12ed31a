/* A capture as one web page that needs nothing else: times, verdict, findings and a picture of each draw. */
#pragma once

#include <cjson/cJSON.h>

#include "common/options/options.h"

/* clang-format off */
#define HTML_OPTIONS \
    {"frame", 0, "N", "html: show this frame's draws (the default: the last frame that has any); a profile: only frames N or N-M"}, \
    {"size", 0, "N", "html: the longer side of each draw's picture (the default: 640, or less for many draws)"}, \
    {"seconds", 0, "N", "html: diagnose for at most this long (the default: 30)"}, \
    {"no-diagnose", 0, NULL, "html: leave the verdict out"}
/* clang-format on */

/* Also takes `force`. A part that the driver cannot give is named in the page and in `warnings`.
 * Returns NULL on failure. */
cJSON *export_html(const char *file, const char *path, const struct options *options, struct error *error);
