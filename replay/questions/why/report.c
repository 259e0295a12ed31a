/* Puts findings into words, and those into the answer. */
#include <inttypes.h>

#include "replay/model/outline/parts.h"
#include "replay/questions/place.h"
#include "replay/questions/why/inquiry.h"

const char *keep_phrase(struct inquiry *inquiry, char *text)
{
    return *array_add(&inquiry->phrases) = text;
}

void add_sentence(struct inquiry *inquiry, const char *text)
{
    int initial = *text >= 'a' && *text <= 'z' ? *text - 'a' + 'A' : *text;
    if (*text)
        bytes_printf(&inquiry->explanation, "%s%c%s.", inquiry->explanation.size ? " " : "", initial, text + 1);
}

void advise(struct inquiry *inquiry, int64_t call_to_fix, const char *advice)
{
    inquiry->call_to_fix = call_to_fix;
    inquiry->advice = advice;
    if (call_to_fix >= 0)
        cite(inquiry, call_to_fix);
}

const char *counted(struct inquiry *inquiry, uint64_t count, const char *noun)
{
    const char *rest = phrase(inquiry, " %s%s", noun, count == 1 ? "" : "s");
    for (; count >= 1000; count /= 1000)
        rest = phrase(inquiry, ",%03d%s", (int)(count % 1000), rest);
    return phrase(inquiry, "%d%s", (int)count, rest);
}

const char *cite(struct inquiry *inquiry, uint64_t call)
{
    const struct capture_file *capture = inquiry->inspector->capture;
    *array_add(&inquiry->cited) = call;
    return call_is_draw(capture, call) ? phrase(inquiry, "draw %" PRIu64, draws_before_call(capture, call))
                                       : phrase(inquiry, "call %" PRIu64, call);
}

/* Frames repeat, so state from before the capture has often leaked from a later call of the frame before. */
static int64_t leaked_by(struct inquiry *inquiry, const struct entry *entry, GLenum pname, uint32_t index)
{
    struct walk *end = &inquiry->walk_to_end;
    if (!end->history.capture && walk_start(end, inquiry->inspector->capture, &(struct error){0}))
        while (walk_next(end, &(struct error){0}))
            continue;
    const struct entry *last = entity_entry(&end->history.contexts[inquiry->walk.record.context - 1].own, pname, index);
    bool is_repeated = last && last->set_by > (int64_t)inquiry->call && last->hash == entry->hash &&
                       (last->object ? last->object->name : 0) == (entry->object ? entry->object->name : 0);
    return is_repeated ? last->set_by : BEFORE_CAPTURE;
}

int64_t setter_of(struct inquiry *inquiry, GLenum pname, uint32_t index)
{
    const struct entry *entry = entity_entry(&inquiry->walk.history.current->own, pname, index);
    if (entry && entry->set_by == BEFORE_CAPTURE)
        return leaked_by(inquiry, entry, pname, index);
    return entry ? entry->set_by : NO_CALL;
}

const char *origin(struct inquiry *inquiry, int64_t setter)
{
    if (setter > (int64_t)inquiry->call)
        return phrase(inquiry, "set before the capture, as %s leaves it for the next frame", cite(inquiry, setter));
    return setter >= 0                ? phrase(inquiry, "set by %s", cite(inquiry, setter))
           : setter == BEFORE_CAPTURE ? "set before the capture"
                                      : "the default";
}

static bool list_cited(struct inquiry *inquiry, cJSON *calls, struct error *error)
{
    AUTO(call_reader_finish) struct call_reader reader = {.outline = inquiry->outline};
    bool done = true;
    array_sort(&inquiry->cited, compare_uint64);
    array_for_each(call, &inquiry->cited) {
        if ((call > inquiry->cited.items && call[-1] == *call) ||
            !(done = done && call_reader_read(&reader, *call, error)))
            continue;
        cJSON *item = json_add_item(calls);
        json_add_call(item, inquiry->inspector->capture, *call);
        json_add_text(item, "text", bytes_text(&reader.text));
    }
    return done;
}

bool report_write(struct inquiry *inquiry, struct error *error)
{
    cJSON *answer = inquiry->answer;
    cite(inquiry, inquiry->call);
    json_add_text(answer, "reason", reason_names[inquiry->reason]);
    json_add_text(answer, "explanation", bytes_text(&inquiry->explanation));
    cJSON_AddBoolToObject(answer, "conclusive", !inquiry->in_doubt);
    if (inquiry->pixel.place) {
        cJSON *pixel = position_describe(inquiry->pixel.position, cJSON_AddObjectToObject(answer, "pixel"));
        json_add_count(pixel, inquiry->pixel.place, inquiry->pixel.number);
    }
    if (inquiry->advice) {
        cJSON *fix = cJSON_AddObjectToObject(answer, "fix");
        json_add_text(fix, "advice", inquiry->advice);
        json_add_index(fix, "call", inquiry->call_to_fix);
    }
    return list_cited(inquiry, cJSON_AddArrayToObject(answer, "calls"), error);
}

void report_finish(struct inquiry *inquiry)
{
    array_for_each(text, &inquiry->phrases)
        free(*text);
    array_finish(&inquiry->phrases);
    if (inquiry->walk_to_end.history.capture)
        walk_finish(&inquiry->walk_to_end);
    array_finish(&inquiry->cited);
    bytes_finish(&inquiry->explanation);
}
