#include "common/gl/program/glsl_tokens.h"

#include <stdlib.h>

#include "common/base/memory.h"

static bool is_newline(char c)
{
    return c == '\n' || c == '\r';
}

static const char *skip_continuations(const char *at)
{
    while (at[0] == '\\' && is_newline(at[1]))
        at += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
    return at;
}

static const char *next_character(const char *at)
{
    return skip_continuations(at + 1);
}

/* Returns `at` if no comment starts there. */
static const char *skip_comment(const char *at)
{
    const char *second = *at == '/' ? next_character(at) : "";
    if (*second == '/') {
        while (*at && !is_newline(*at))
            at = next_character(at);
    } else if (*second == '*') {
        for (at = next_character(second); *at; at = next_character(at))
            if (*at == '*' && *next_character(at) == '/')
                return next_character(next_character(at));
    }
    return at;
}

bool glsl_next(struct glsl_token *token)
{
    const char *start = skip_continuations(token->text + token->length), *at = start;
    bool starts_line = token->length == 0;
    for (const char *before = NULL; at != before;) {
        before = at;
        starts_line |= is_newline(*at);
        at = isspace((unsigned char)*at) ? next_character(at) : skip_comment(at);
    }
    const char *last = at;
    while (glsl_is_word_character(*last) && glsl_is_word_character(*next_character(last)))
        last = next_character(last);
    const char *directive = !starts_line ? token->directive : *at == '#' ? at : NULL;
    *token = (struct glsl_token){at, *at ? last + 1 - at : 0, directive, at != start};
    return token->length > 0;
}

/* Where the token goes on after this prefix, or NULL if it does not start with it. */
static const char *after_prefix(struct glsl_token token, const char *prefix)
{
    const char *at = token.text;
    for (; *prefix; prefix++, at = next_character(at))
        if (at >= token.text + token.length || *at != *prefix)
            return NULL;
    return at;
}

bool glsl_starts_with(struct glsl_token token, const char *prefix)
{
    return after_prefix(token, prefix);
}

bool glsl_is(struct glsl_token token, const char *word)
{
    const char *rest = after_prefix(token, word);
    return rest && rest >= token.text + token.length;
}

bool glsl_in_directive(struct glsl_token token, const char *name)
{
    struct glsl_token word = {.text = token.directive, .length = 1, .directive = token.directive};
    return token.directive && glsl_next(&word) && word.directive == token.directive && glsl_is(word, name);
}

char *glsl_token_text(struct glsl_token token)
{
    char *text = memory_zeroed(token.length + 1), *end = text;
    for (const char *at = token.text; at < token.text + token.length; at = next_character(at))
        *end++ = *at;
    return text;
}

bool glsl_mentions(const char *source, const char *word)
{
    glsl_for_each_token(token, source)
        if (glsl_is(token, word))
            return true;
    return false;
}

int glsl_version(const char *source)
{
    struct glsl_token token = {.text = source};
    if (!glsl_next(&token) || !glsl_in_directive(token, "version") || !glsl_next(&token) || !glsl_next(&token))
        return 100;
    AUTO_FREE char *number = glsl_token_text(token);
    return (int)strtol(number, NULL, 10);
}

void glsl_write_version(struct bytes *out, int version)
{
    bytes_printf(out, "#version %d%s\n", version, version != 100 && glsl_version_is_es(version) ? " es" : "");
}
