/* Keeps a file's numbers from leading the driver into memory that is not ours, or into endless work. */
#pragma once

#include "replay/engine/session.h"

/* Fails, naming the limit, for a call that asks for more than common/format/limits.h allows. */
bool guard_check_limits(const struct replay *replay, const struct record *record, struct error *error);

/* Call for each GL call that has run. */
void guard_follow(struct replay *replay, const struct gl_call *call);
