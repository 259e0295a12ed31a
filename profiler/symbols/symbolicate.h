/* Adds symbols to a profile that was recorded without them. */
#pragma once

#include "common/json/json.h"
#include "common/options/options.h"

/* clang-format off */
#define SYMBOLICATE_OPTIONS                                                                   \
    {"symbols", 0, "PATH...", "an unstripped binary, a debug file, or a folder that has some"}, \
    {"output", 'o', "FILE", "write the profile here, and leave the given one as it is"},      \
    {"once", 0, NULL, "do not remember the --symbols paths for later runs"}
/* clang-format on */

/* Stores symbols in the profile at `path`. Returns NULL on failure, and the file is then as it was. */
cJSON *symbolicate(const char *path, const struct options *options, struct error *error);
