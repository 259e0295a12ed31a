/* A capture as a C program that needs only EGL and GLES. */
#pragma once

#include <cjson/cJSON.h>

#include "common/options/options.h"

/* Needs no driver, so a capture that crashes one can be exported. The folder must be new, empty or an earlier export.
 * Returns NULL on failure. */
cJSON *export_c(const char *file, const char *folder, const struct options *options, struct error *error);
