/* Reads a capture's records in order and keeps a history of them. Needs no driver. */
#pragma once

#include "replay/model/state_history/state_history.h"

struct walk {
    struct state_history history;
    struct record_cursor cursor; /* its `failed` tells damage from the end; large data is not loaded */
    struct record record;
    uint64_t call, draw, frame; /* of the record, or of the next one that is a call or draw */
    bool moved;
};

/* Follows the set-up. Call walk_finish even if this fails; it returns false if the walk met damage. */
bool walk_start(struct walk *walk, struct capture_file *capture, struct error *error);
bool walk_finish(struct walk *walk);

/* Reads and follows the next record of the frames. */
bool walk_next(struct walk *walk, struct error *error);

/* Goes on until it has followed this call, which must exist and not lie behind. */
bool walk_to(struct walk *walk, uint64_t call, struct error *error);
