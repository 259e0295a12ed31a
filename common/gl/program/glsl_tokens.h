/* Splits GLSL into words and single signs, without comments. Macros are not expanded. */
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* Start with {source, 0}. */
struct glsl_token {
    const char *text;
    size_t length;
};

static inline bool glsl_is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static inline bool glsl_next(struct glsl_token *token)
{
    const char *at = token->text + token->length;
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\r\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            break;
        }
    }
    *token = (struct glsl_token){at, *at != '\0'};
    while (glsl_is_word_character(*at) && glsl_is_word_character(at[token->length]))
        token->length++;
    return token->length > 0;
}

static inline bool glsl_is(struct glsl_token token, const char *word)
{
    return strlen(word) == token.length && strncmp(token.text, word, token.length) == 0;
}
