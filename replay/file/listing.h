/* What a capture holds, without replaying it. */
#pragma once

#include "replay/file/capture_file.h"

/* Adds the keys of `info`. The capture's index has been read. */
void capture_describe_contents(const struct capture_file *capture, cJSON *answer);
