/* Puts findings into words, and those into the answer. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "replay/file/call_text.h"
#include "replay/questions/place.h"
#include "replay/questions/why/inquiry.h"

static const char *phrase_from(struct inquiry *inquiry, const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        return "";
    return *array_add(&inquiry->phrases) = text;
}

const char *phrase(struct inquiry *inquiry, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = phrase_from(inquiry, format, arguments);
    va_end(arguments);
    return text;
}

static void add_sentence(struct inquiry *inquiry, const char *text)
{
    int initial = *text >= 'a' && *text <= 'z' ? *text - 'a' + 'A' : *text;
    if (*text)
        bytes_printf(&inquiry->explanation, "%s%c%s.", inquiry->explanation.size ? " " : "", initial, text + 1);
}

void say(struct inquiry *inquiry, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_sentence(inquiry, phrase_from(inquiry, format, arguments));
    va_end(arguments);
}

void doubt(struct inquiry *inquiry, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_sentence(inquiry, phrase_from(inquiry, format, arguments));
    va_end(arguments);
    inquiry->in_doubt = true;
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

const char *enum_named(struct inquiry *inquiry, enum gl_group group, GLenum value)
{
    struct bytes text = {0};
    enum_text(&text, group, value);
    return *array_add(&inquiry->phrases) = bytes_text(&text);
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

const char *object_named_by(struct inquiry *inquiry, const struct use *use)
{
    struct bytes text = {0};
    use_object_text(&text, inquiry->trials.usage, use);
    const char *kept = phrase(inquiry, "%s", bytes_text(&text));
    bytes_finish(&text);
    return kept;
}

void point_at(struct inquiry *inquiry, uint64_t call, struct position position)
{
    cJSON_DeleteItemFromObjectCaseSensitive(inquiry->answer, "pixel");
    cJSON *pixel = cJSON_AddObjectToObject(inquiry->answer, "pixel");
    json_add_count(pixel, "x", position.x);
    json_add_count(pixel, "y", position.y);
    json_add_count(pixel, "call", call);
}

static int by_number(const void *one, const void *other)
{
    return (*(const uint64_t *)one > *(const uint64_t *)other) - (*(const uint64_t *)one < *(const uint64_t *)other);
}

static bool list_cited(struct inquiry *inquiry, cJSON *calls, struct error *error)
{
    struct walk walk;
    bool done = walk_start(&walk, inquiry->inspector->capture, error);
    qsort(inquiry->cited.items, inquiry->cited.count, sizeof *inquiry->cited.items, by_number);
    array_for_each(call, &inquiry->cited) {
        if ((call > inquiry->cited.items && call[-1] == *call) || !(done = done && walk_to(&walk, *call, error)))
            continue;
        struct bytes text = {0};
        cJSON *item = json_add_item(calls);
        call_text(&text, &walk.record);
        json_add_count(item, "call", *call);
        if (record_is_draw(&walk.record))
            json_add_count(item, "draw", walk.draw);
        json_add_text(item, "text", bytes_text(&text));
        bytes_finish(&text);
    }
    walk_finish(&walk);
    return done;
}

bool report_write(struct inquiry *inquiry, struct error *error)
{
    cJSON *answer = inquiry->answer;
    cite(inquiry, inquiry->call);
    json_add_text(answer, "reason", inquiry->reason);
    json_add_text(answer, "explanation", bytes_text(&inquiry->explanation));
    cJSON_AddBoolToObject(answer, "conclusive", !inquiry->in_doubt);
    if (inquiry->advice) {
        cJSON *fix = cJSON_AddObjectToObject(answer, "fix");
        json_add_text(fix, "advice", inquiry->advice);
        if (inquiry->call_to_fix >= 0)
            json_add_count(fix, "call", inquiry->call_to_fix);
        else
            cJSON_AddNullToObject(fix, "call");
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
