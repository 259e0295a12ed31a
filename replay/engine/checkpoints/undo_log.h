/* Keeps, for each call that the replay runs, the calls that take it back exactly. Settings, uniforms and most binds
 * have them. */
#pragma once

#include "common/gl/state/undo.h"
#include "replay/engine/session.h"

enum undoing {
    UNDO_NOTHING,
    UNDO_BY_PIXELS, /* it changes only what the bound framebuffer holds */
    UNDO_BY_CALLS,
    UNDO_IMPOSSIBLE,
};

/* What the record's command allows. The state may still stand in the way; undo_note tells. */
enum undoing undoing_of(const struct record *record);

/* Zeroed memory is an empty one. It holds only while every record that runs is noted. */
struct undo_log {
    struct state_undo undo;
};

void undo_finish(struct undo_log *log);

/* Call just before the record runs. Returns false if it cannot be taken back. */
bool undo_note(struct undo_log *log, struct replay *replay, const struct record *record);

/* Takes back all but the first `count` steps. Pixels are the caller's. */
void undo_back_to(struct undo_log *log, struct replay *replay, size_t count);
