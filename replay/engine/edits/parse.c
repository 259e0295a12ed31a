/* From what a person types to an edit. */
#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "replay/engine/edits/edit.h"
#include "replay/glsl/shader_text.h"

#define SPACES " \t\r\n"
#define SEPARATORS SPACES ",()[]{}"

const char *const edit_kind_names[] = {"skip", "uniform", "set", "use-shader"};

static const char *skip_prefix(const char *name)
{
    return strncasecmp(name, "gl", 2) == 0 ? name + 2 : name;
}

bool edit_names_match(const char *given, const char *name)
{
    for (given = skip_prefix(given), name = skip_prefix(name);; given++, name++) {
        given += strspn(given, "-_ ");
        name += strspn(name, "-_ ");
        if (tolower((unsigned char)*given) != tolower((unsigned char)*name))
            return false;
        if (!*name)
            return true;
    }
}

bool edit_next_value(const char **text, char value[static 64])
{
    size_t length;
    do { /* a word before a bracket is a constructor, as in vec2(0, 1) */
        *text += strspn(*text, SEPARATORS);
        length = strcspn(*text, SEPARATORS);
        snprintf(value, 64, "%.*s", (int)length, *text);
        *text += length;
    } while (**text == '(');
    return length > 0;
}

bool edit_parse_number(const char *value, double *number, struct error *error)
{
    char *end;
    bool on;
    *number = strtod(value, &end);
    if (end != value && (!*end || (strchr("fFuU", *end) && !end[1])))
        return true;
    if (!parse_switch(value, &on, error))
        return fail(error, "'%s' is not a number; write one such as 2 or 0.5, with a decimal point", value);
    *number = on;
    return true;
}

static char *trimmed(const char *text, size_t length)
{
    for (; length && strchr(SPACES, *text); length--)
        text++;
    while (length && strchr(SPACES, text[length - 1]))
        length--;
    return text_format("%.*s", (int)length, text);
}

static bool split_assignment(struct edit *edit, const char *text, struct error *error)
{
    const char *sign = strchr(text, '=');
    if (!sign)
        return fail(error, "'%s' gives no value; write it as %s", text,
                    edit->kind == EDIT_UNIFORM ? "tint=1,0,0,1" : "depth-test=off");
    edit->subject = trimmed(text, sign - text);
    edit->value = trimmed(sign + 1, strlen(sign + 1));
    return true;
}

static bool read_shader(struct edit *edit, const char *text, struct error *error)
{
    const char *sign = access(text, F_OK) == 0 ? NULL : strchr(text, '=');
    AUTO_FREE char *stage = sign ? trimmed(text, sign - text) : NULL;
    edit->value = text_copy(sign ? sign + 1 : text);
    edit->source = shader_text_read(edit->value, error);
    return edit->source && shader_edit_parse(edit, stage, error);
}

static bool take_shader(struct edit *edit, const char *stage, const char *source, struct error *error)
{
    edit->source = shader_text_clean(source, strlen(source), error);
    return edit->source && shader_edit_parse(edit, stage, error);
}

static bool names_file(const char *text, size_t length)
{
    AUTO_FREE char *path = text_format("%.*s", (int)length, text);
    const char *after_stage = strchr(path, '=');
    return access(path, F_OK) == 0 || (after_stage && access(after_stage + 1, F_OK) == 0);
}

/* The @ that the draws follow, or NULL. A shader's path may hold that sign too, and so may `program:28@2`. */
static const char *find_scope(enum edit_kind kind, const char *text)
{
    for (const char *end = strchr(text, '\0'); kind == EDIT_SHADER && end; end = memrchr(text, '@', end - text))
        if (names_file(text, end - text))
            return *end ? end : NULL;
    return strchr(text, '@');
}

static bool parse(const struct outline *outline, struct edit *edit, const char *text, const char *source,
                  const char *draws, struct error *error)
{
    if (edit->kind == EDIT_SKIP)
        return scope_parse(outline, text, &edit->scope, error);
    const char *sign = find_scope(edit->kind, text);
    AUTO_FREE char *body = text_format("%.*s", (int)(sign ? (size_t)(sign - text) : strlen(text)), text);
    draws = sign ? sign + 1 : draws;
    bool parsed;
    if (edit->kind == EDIT_SHADER)
        parsed = (source ? take_shader(edit, body, source, error) : read_shader(edit, body, error)) &&
                 (draws || fail(error, "say whose shader it is: add --for program:N, or --for N for one draw"));
    else
        parsed = split_assignment(edit, body, error) &&
                 (edit->kind == EDIT_UNIFORM ? uniform_edit_parse : state_edit_parse)(edit, error);
    const char *everywhere = edit->kind == EDIT_UNIFORM      ? "program:all"
                             : state_edit_is_of_clears(edit) ? "call:all"
                                                             : "all";
    return parsed && scope_parse(outline, draws ?: everywhere, &edit->scope, error);
}

struct edit *edit_create(const struct outline *outline, enum edit_kind kind, const char *text, const char *source,
                         const char *draws, struct error *error)
{
    struct edit *edit = NEW(struct edit);
    edit->kind = kind;
    if (parse(outline, edit, text, source, draws, error))
        return edit;
    edit_destroy(edit);
    return NULL;
}

void edit_destroy(struct edit *edit)
{
    scope_finish(&edit->scope);
    array_finish(&edit->numbers);
    free(edit->subject);
    free(edit->value);
    free(edit->note);
    free(edit->source);
    free(edit);
}
