/* Blocks of calls between glBegin and glEnd, where we can make no GL call of our own.
 *
 * Idle, a block goes to the driver call by call. When something is to be done to draws, its calls are held back until
 * glEnd, which then passes the hooks as one draw that can be shortened or repeated. */
#pragma once

#include "interposer/intercept.h"

/* Runs the held block, without the vertices after the first `most_vertices`. */
void held_block_run(const struct context *context, uint64_t most_vertices);
