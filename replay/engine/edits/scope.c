/* Which calls an edit is for. */
#include <inttypes.h>
#include <strings.h>

#include "replay/engine/edits/edit.h"

static const char *const kind_names[] = {[SCOPE_DRAWS] = "draw", [SCOPE_CALLS] = "call", [SCOPE_PROGRAMS] = "program"};

/* Takes "program:", "draws " and the like. */
static enum scope_kind take_kind(const char **text)
{
    *text += strspn(*text, " \t");
    for (enum scope_kind kind = 0; kind < LENGTH(kind_names); kind++) {
        if (strncasecmp(*text, kind_names[kind], strlen(kind_names[kind])) == 0) {
            *text += strlen(kind_names[kind]);
            *text += strspn(*text, "sS:= ");
            return kind;
        }
    }
    return SCOPE_DRAWS;
}

static bool check_end(const char *what, uint64_t last, uint64_t count, struct error *error)
{
    if (count == 0)
        return fail(error, "this capture has no %ss; choose another", what);
    return last < count || last == UINT64_MAX ||
           fail(error, "there is no %s %" PRIu64 "; choose from 0 to %" PRIu64, what, last, count - 1);
}

static bool parse_part(const struct capture_index *index, const char *whole, struct scope_part *part,
                       struct bytes *words, struct error *error)
{
    const char *text = whole;
    struct range *range = &part->range;
    part->kind = take_kind(&text);
    const char *name = kind_names[part->kind];
    if (!parse_range(text, "numbers", range, error))
        return range->first > range->last
                   ? false
                   : fail(error, "'%s' names no draws; write 3, 5-9, program:2, call:40 or all", whole);
    if (part->kind != SCOPE_PROGRAMS &&
        !check_end(name, range->last, part->kind == SCOPE_DRAWS ? index->draw_calls.count : index->calls, error))
        return false;
    if (range->last == UINT64_MAX)
        bytes_printf(words, "all %ss", name);
    else if (range->first == range->last)
        bytes_printf(words, "%s %" PRIu64, name, range->first);
    else
        bytes_printf(words, "%ss %" PRIu64 "-%" PRIu64, name, range->first, range->last);
    if (part->kind == SCOPE_DRAWS && range->last != UINT64_MAX)
        *range = (struct range){index->draw_calls.items[range->first], index->draw_calls.items[range->last]};
    return true;
}

bool scope_parse(const struct capture_file *capture, const char *text, struct scope *scope, struct error *error)
{
    struct bytes words = {0};
    char *copy = text_copy(text), *rest = copy;
    bool parsed = true;
    while (parsed && rest) {
        bytes_printf(&words, "%s", words.size ? ", " : "");
        parsed = parse_part(&capture->index, strsep(&rest, ","), array_add(&scope->parts), &words, error);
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

static bool holds(struct range range, uint64_t number)
{
    return number >= range.first && number <= range.last;
}

bool scope_holds_call(const struct scope *scope, uint64_t call, const struct record *record,
                      const struct record_programs *programs)
{
    array_for_each(part, &scope->parts) {
        if ((part->kind == SCOPE_CALLS || (part->kind == SCOPE_DRAWS && record_is_draw(record))) &&
            holds(part->range, call))
            return true;
        for (int i = 0; i < programs->count && part->kind == SCOPE_PROGRAMS; i++)
            if (holds(part->range, programs->objects[i]->captured_name))
                return true;
    }
    return false;
}

bool scope_holds_program(const struct scope *scope, GLuint program)
{
    array_for_each(part, &scope->parts)
        if (part->kind == SCOPE_PROGRAMS ? holds(part->range, program) : part->range.last == UINT64_MAX)
            return true;
    return false;
}
