/* Tries the driver, the shim and the profiler. */
#pragma once

#include <cjson/cJSON.h>

/* What works on this machine: `ok`, and `findings`, each with `topic`, `status` (ok, limited or broken) and `text`. */
cJSON *doctor_examine(void);
