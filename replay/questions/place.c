#include "replay/questions/place.h"

#include <inttypes.h>

static bool check_range(const char *what, uint64_t number, uint64_t first, uint64_t count, struct error *error)
{
    if (count == 0)
        return fail(error, "there is no %s %" PRIu64 ": this capture has no %ss", what, number, what);
    return number - first < count || fail(error, "there is no %s %" PRIu64 "; choose from %" PRIu64 " to %" PRIu64,
                                          what, number, first, first + count - 1);
}

int64_t place_final_record(const struct capture_index *index, struct place place)
{
    int64_t found = place.kind == PLACE_LAST_FRAME ? index->unfinished.final_record : -1;
    array_for_each(frame, &index->frames)
        if (place.kind == PLACE_LAST_FRAME ? frame->final_record >= 0 : frame->number == place.number)
            found = frame->final_record;
    return found;
}

bool place_check(struct capture_file *capture, struct place place, struct error *error)
{
    const struct capture_index *index = capture_index(capture, error);
    if (!index)
        return false;
    if (place.kind == PLACE_DRAW)
        return check_range("draw", place.number, 0, index->draw_calls.count, error);
    if (place.kind == PLACE_CALL)
        return check_range("call", place.number, 0, index->calls, error);
    if (place.kind == PLACE_FRAME &&
        !check_range("frame", place.number, capture->first_frame, index->frames.count, error))
        return false;
    return place_final_record(index, place) >= 0 || fail(error, "nothing was drawn or shown there; see `glspy calls`");
}

bool place_seek(struct replay *replay, struct capture_file *capture, struct place place, struct error *error)
{
    if (!place_check(capture, place, error))
        return false;
    if (place.kind == PLACE_DRAW || place.kind == PLACE_CALL)
        return replay_seek_call(replay, place_call(capture, place), error);
    return replay_seek_record(replay, place_final_record(&capture->index, place), error);
}

bool place_parse(struct capture_file *capture, const struct options *options, struct place *place, struct error *error)
{
    static const char *const names[] = {[PLACE_FRAME] = "frame", [PLACE_DRAW] = "draw", [PLACE_CALL] = "call"};
    *place = (struct place){PLACE_LAST_FRAME, 0};
    for (enum place_kind kind = PLACE_FRAME; kind <= PLACE_CALL; kind++) {
        if (!options_get(options, names[kind]))
            continue;
        if (place->kind != PLACE_LAST_FRAME)
            return fail(error, "--%s and --%s both say where; give one", names[place->kind], names[kind]);
        place->kind = kind;
        if (!options_count(options, names[kind], &place->number, error))
            return false;
    }
    return place_check(capture, *place, error);
}

uint64_t place_call(const struct capture_file *capture, struct place place)
{
    return place.kind == PLACE_DRAW ? capture->index.draw_calls.items[place.number] : place.number;
}

bool place_parse_call(struct capture_file *capture, const struct options *options, uint64_t *call, struct error *error)
{
    struct place place;
    if (!place_call_is_given(options))
        return fail(error, "no draw is chosen; add --draw N or --call N. `glspy draws` lists the draws");
    if (!place_parse(capture, options, &place, error))
        return false;
    *call = place_call(capture, place);
    return true;
}
