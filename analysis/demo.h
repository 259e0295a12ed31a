#pragma once

#include <cjson/cJSON.h>

#include "common/base/message.h"

/* Times the bundled scene with and without each override, captures a frame into the folder, verifies it and
 * writes its pictures there. The answer is that of a verified replay, with `runs`, `capture`, `picture`, `folder`
 * and `pictures`. Returns NULL on failure. */
cJSON *demo_run(const char *folder, struct error *error);
