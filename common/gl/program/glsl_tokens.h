/* Splits GLSL into words and single punctuation marks. It knows comments, directives and line continuations, but
 * expands no macro and follows no #if. It is all that the shim has; the replayer parses shaders with replay/glsl/. */
#pragma once

#include <ctype.h>

#include "common/base/bytes.h"

struct glsl_token {
    const char *text; /* in the source, so it may hold line continuations */
    size_t length;
    const char *directive; /* the '#' of the directive that the token is part of, or NULL */
    bool after_space;      /* white space or a comment comes just before it */
};

/* Moves to the next token, or returns false at the end. The start of a source is {.text = source}. */
bool glsl_next(struct glsl_token *token);

// NOLINTNEXTLINE(bugprone-macro-parentheses): `token` is a declaration
#define glsl_for_each_token(token, source) for (struct glsl_token token = {.text = (source)}; glsl_next(&token);)

static inline bool glsl_is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

bool glsl_is(struct glsl_token token, const char *word);
bool glsl_starts_with(struct glsl_token token, const char *prefix);

/* Whether the token is part of a directive of this name, such as "line". */
bool glsl_in_directive(struct glsl_token token, const char *name);

/* The token without its line continuations. The caller frees it. */
char *glsl_token_text(struct glsl_token token);

/* Whether the word stands anywhere outside comments, even where the preprocessor removes it. */
bool glsl_mentions(const char *source, const char *word);

/* The number in the source's #version line, or 100. */
int glsl_version(const char *source);

/* No version number belongs to both languages. */
static inline bool glsl_version_is_es(int version)
{
    return version == 100 || (version >= 300 && version <= 320);
}

/* Appends the line that a shader of this version starts with. */
void glsl_write_version(struct bytes *out, int version);
