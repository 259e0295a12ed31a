/* Calls that are kept, with the data behind their pointers, to be run later. A log is a struct bytes. */
#pragma once

#include "common/base/bytes.h"
#include "khronos/commands.h"

/* Returns false, and adds nothing, unless the size of the call's data is known and small. */
bool call_log_add(struct bytes *log, const struct gl_call *call);

/* Gives the call at `*position`, which starts as 0, and moves on. The call points into the log. */
bool call_log_next(const struct bytes *log, size_t *position, struct gl_call *call);
