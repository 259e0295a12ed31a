/* Follows each context's rendering from its first draw or clear to its handover: the flush, fence, finish, read-back,
 * swap or release after which another thread can use it. Rendering on another thread counts in the frame in which it
 * is handed over, so that a frame's figures never hold half a pass. */
#pragma once

#include "interposer/context.h"

/* The context's thread has handed its rendering over, if there was any. Needs no lock. */
void handover_note(struct context *context, bool by_swap);

/* The rest need the shim's lock. */

/* Whether the context has rendered since its last handover. Its latest `unrun_draws` are counted, but do not count. */
bool handover_is_due(const struct context *context, uint64_t unrun_draws);

/* Whether the context has lately rendered for other threads to use, and not for a surface of its own. */
bool handover_feeds_others(const struct context *context);

/* The totals that belong to the frames so far. Call it once for each context when a frame ends. */
struct counters handover_take_counters(struct context *context);
