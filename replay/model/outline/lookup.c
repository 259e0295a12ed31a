/* Finds passes, frames, labels and calls in an outline. */
#include <inttypes.h>

#include "common/options/options.h"
#include "replay/file/call_text.h"
#include "replay/model/outline/parts.h"

const struct outline_pass *outline_pass_of(const struct outline *outline, uint64_t call)
{
    size_t count = array_count_up_to(&outline->passes, pass.first_call, call);
    return count && call <= outline->passes.items[count - 1].pass.last_call ? &outline->passes.items[count - 1].pass
                                                                            : NULL;
}

const struct frame_start *outline_frame_of(const struct outline *outline, uint64_t call)
{
    return &outline->frames.items[array_count_up_to(&outline->frames, first_call, call) - 1];
}

bool outline_frame_calls(const struct outline *outline, const char *text, struct range *calls, struct error *error)
{
    const struct frame_start *frames = outline->frames.items;
    struct range wanted;
    if (!parse_range(text, "frames", &wanted, error))
        return option_blame("frame", error);
    size_t first = wanted.first ? array_count_up_to(&outline->frames, number, wanted.first - 1) : 0;
    size_t end = array_count_up_to(&outline->frames, number, wanted.last);
    if (!outline->frames.count)
        return fail(error, "there is no frame %s: this capture has no calls", text);
    if (first >= end)
        return fail(error, "there is no frame %s; choose from %" PRIu64 " to %" PRIu64, text, frames[0].number,
                    frames[outline->frames.count - 1].number);
    *calls = (struct range){frames[first].first_call,
                            (end < outline->frames.count ? frames[end].first_call : outline->calls.count) - 1};
    return true;
}

const struct entity *outline_named(const struct outline *outline, enum gl_object_kind kind, GLuint name, uint64_t call)
{
    uint32_t context = call < outline->calls.count ? outline->calls.items[call].context : 0;
    return history_find(&outline->walk.history, context, kind, name, (int64_t)call);
}

const struct entity *outline_entity(const struct outline *outline, const struct entity *other)
{
    return history_find_same(&outline->walk.history, other) ?: other;
}

void call_reader_finish(struct call_reader *reader)
{
    record_cursor_finish(&reader->cursor);
    bytes_finish(&reader->text);
}

bool call_reader_read(struct call_reader *reader, uint64_t call, struct error *error)
{
    const struct outline *outline = reader->outline;
    const struct bookmark *bookmark = &outline->bookmarks.items[array_count_up_to(&outline->bookmarks, call, call) - 1];
    if (!reader->cursor.file || reader->next > call + 1 || reader->next < bookmark->call) {
        record_cursor_finish(&reader->cursor);
        reader->cursor = bookmark->cursor;
        reader->cursor.payload.owned = NULL;
        reader->next = bookmark->call;
    }
    while (reader->next <= call) {
        if (!record_cursor_next(&reader->cursor, &reader->record, error))
            return !reader->cursor.failed && fail(error, "the capture ends before that");
        reader->next += record_is_call(&reader->record);
    }
    reader->text.size = 0;
    call_text(&reader->text, &reader->record);
    bytes_text(&reader->text);
    return true;
}
