#include "replay/model/state_history/walk.h"

static void open_stream(struct walk *walk, struct capture_file *capture, enum chunk_type stream)
{
    record_cursor_finish(&walk->cursor);
    record_cursor_init(&walk->cursor, &capture->records, stream);
    walk->cursor.skip_data = true;
}

bool walk_start(struct walk *walk, struct capture_file *capture, struct error *error)
{
    *walk = (struct walk){.frame = capture->first_frame};
    history_init(&walk->history, capture);
    for (enum chunk_type stream = CHUNK_OBJECTS; stream <= CHUNK_STATE; stream++) {
        open_stream(walk, capture, stream);
        while (record_cursor_next(&walk->cursor, &walk->record, error))
            history_follow(&walk->history, &walk->record, BEFORE_CAPTURE);
        if (walk->cursor.failed)
            return false;
    }
    open_stream(walk, capture, CHUNK_FRAMES);
    return true;
}

bool walk_finish(struct walk *walk)
{
    record_cursor_finish(&walk->cursor);
    history_finish(&walk->history);
    return !walk->cursor.failed;
}

bool walk_next(struct walk *walk, struct error *error)
{
    const struct record *record = &walk->record;
    if (walk->moved) {
        walk->call += record_is_call(record);
        walk->draw += record_is_draw(record);
        walk->frame = record->call.id == CMD_glspyFrameEnd ? record->call.args[0].u + 1 : walk->frame;
    }
    if ((walk->moved = record_cursor_next(&walk->cursor, &walk->record, error)))
        history_follow(&walk->history, record, (int64_t)walk->call);
    return walk->moved;
}

bool walk_to(struct walk *walk, uint64_t call, struct error *error)
{
    while (!walk->moved || walk->call < call || !record_is_call(&walk->record))
        if (!walk_next(walk, error))
            return !walk->cursor.failed && fail(error, "the capture ends before that");
    return true;
}
