/* Keeps a draw from leading the driver into client memory that the capture lacks. */
#pragma once

#include "replay/engine/session.h"

/* Whether an enabled vertex array has no buffer. */
bool guard_has_client_arrays(struct replay *replay);

/* Call for each GL call that has run. */
void guard_follow(struct replay *replay, const struct gl_call *call);
