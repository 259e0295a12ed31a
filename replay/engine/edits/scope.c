/* Which calls an edit is for. */
#include <inttypes.h>
#include <strings.h>

#include "replay/engine/edits/edit.h"
#include "replay/model/outline/parts.h"

/* Takes "call:", "draws " and the like. */
static bool take_word(const char **text, const char *word)
{
    *text += strspn(*text, " \t");
    if (strncasecmp(*text, word, strlen(word)) != 0)
        return false;
    *text += strlen(word);
    *text += strspn(*text, "sS:= ");
    return true;
}

static bool check_end(const char *what, uint64_t last, uint64_t count, struct error *error)
{
    if (count == 0)
        return fail(error, "this capture has no %ss; choose another", what);
    return last < count || last == UINT64_MAX ||
           fail(error, "there is no %s %" PRIu64 "; choose from 0 to %" PRIu64, what, last, count - 1);
}

static void add_words(struct bytes *words, const char *what, struct range range)
{
    if (range.last == UINT64_MAX)
        bytes_printf(words, "all %ss", what);
    else if (range.first == range.last)
        bytes_printf(words, "%s %" PRIu64, what, range.first);
    else
        bytes_printf(words, "%ss %" PRIu64 "-%" PRIu64, what, range.first, range.last);
}

/* Only programs that a draw or dispatch runs can be mistaken for each other. */
static bool check_programs(const struct outline *outline, const struct entity_selector *selector, const char *text,
                           struct error *error)
{
    AUTO_FREE entity_list selected = {0};
    struct map seen = {0};
    array_for_each(step, &outline->steps) {
        for (size_t i = outline->calls.items[step->call].first_object; i < outline_objects_end(outline, step->call);
             i++) {
            const struct entity *object = outline->objects.items[i];
            if ((step->kind == STEP_DRAW || step->kind == STEP_DISPATCH) && entity_selector_matches(selector, object) &&
                !map_put(&seen, (uintptr_t)object, &seen))
                *array_add(&selected) = object;
        }
    }
    bool is_clear = entities_check_distinct(&selected, !selector->has_generations, text, error);
    map_finish(&seen, NULL);
    return is_clear;
}

static bool parse_part(const struct outline *outline, const char *whole, struct scope_part *part, struct bytes *words,
                       struct error *error)
{
    const struct capture_index *index = &outline->capture->index;
    const char *text = whole;
    struct range *range = &part->calls;
    if (entity_selector_parse(text, &part->programs) && part->programs.kind == OBJECT_PROGRAM) {
        part->kind = SCOPE_PROGRAMS;
        add_words(words, "program", part->programs.names);
        entity_selector_suffix(words, &part->programs);
        return part->programs.names.last == UINT64_MAX || check_programs(outline, &part->programs, whole, error);
    }
    part->kind = take_word(&text, "draw") || !take_word(&text, "call") ? SCOPE_DRAWS : SCOPE_CALLS;
    const char *what = part->kind == SCOPE_DRAWS ? "draw" : "call";
    if (!parse_range(text, "numbers", range, error))
        return range->first > range->last
                   ? false
                   : fail(error, "'%s' names no draws; write 3, 5-9, program:2, call:40 or all", whole);
    if (!check_end(what, range->last, part->kind == SCOPE_DRAWS ? index->draw_calls.count : index->calls, error))
        return false;
    add_words(words, what, *range);
    if (part->kind == SCOPE_DRAWS && range->last != UINT64_MAX)
        *range = (struct range){index->draw_calls.items[range->first], index->draw_calls.items[range->last]};
    return true;
}

bool scope_parse(const struct outline *outline, const char *text, struct scope *scope, struct error *error)
{
    struct bytes words = {0};
    char *copy = text_copy(text), *rest = copy;
    bool parsed = true;
    scope->outline = outline;
    while (parsed && rest) {
        bytes_printf(&words, "%s", words.size ? ", " : "");
        parsed = parse_part(outline, strsep(&rest, ","), array_add(&scope->parts), &words, error);
    }
    free(copy);
    scope->words = bytes_text(&words);
    return parsed;
}

void scope_finish(struct scope *scope)
{
    array_finish(&scope->parts);
    free(scope->words);
    scope->words = NULL;
}

static bool selects(const struct scope *scope, const struct scope_part *part, const struct replay_object *program)
{
    return entity_selector_matches(&part->programs, outline_entity(scope->outline, &program->entity));
}

bool scope_holds_call(const struct scope *scope, uint64_t call, const struct record *record,
                      const struct record_programs *programs)
{
    array_for_each(part, &scope->parts) {
        if ((part->kind == SCOPE_CALLS || (part->kind == SCOPE_DRAWS && record_is_draw(record))) &&
            range_holds(part->calls, call))
            return true;
        for (int i = 0; i < programs->count && part->kind == SCOPE_PROGRAMS; i++)
            if (selects(scope, part, programs->objects[i]))
                return true;
    }
    return false;
}

bool scope_holds_program(const struct scope *scope, const struct replay_object *program)
{
    array_for_each(part, &scope->parts)
        if (part->kind == SCOPE_PROGRAMS ? selects(scope, part, program) : part->calls.last == UINT64_MAX)
            return true;
    return false;
}
