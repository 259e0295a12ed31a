/* Going back without starting again.
 *
 * A draw run is a run of records that can all be taken back: draws to one target, and the binds, uniforms and switches
 * between them. In the draw run where a seek ends, the target is copied every so many draws. A later seek into that
 * run sets the state by calls, puts the nearest copy back, and runs only the draws after it. */
#pragma once

#include "replay/engine/session.h"

/* From now on seeks keep checkpoints, until the replay starts again. */
void checkpoints_enable(struct replay *replay);
void checkpoints_destroy(struct replay *replay);

/* Moves to the last checkpoint before the call, if that is nearer than where the replay stands. Returns whether it did.
 * If it fails on the way, the replay is invalidated. */
bool checkpoints_jump(struct replay *replay, uint64_t call, bool is_behind);

/* A seek calls the first before it peeks a record, and the second before it runs that record. */
void checkpoints_consider(struct replay *replay, uint64_t destination_call);
void checkpoints_note(struct replay *replay);

/* Call before a record runs in any other way, and before the context changes. */
void checkpoints_drop(struct replay *replay);
