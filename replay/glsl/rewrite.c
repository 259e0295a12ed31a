/* Changes to a shader's text. */
#include "common/gl/program/glsl_tokens.h"
#include "khronos/dispatch.h"
#include "replay/glsl/glsl.h"

static void write_prefixed(struct bytes *out, const struct glsl_shader *shader, const char *code)
{
    for (; *code; code++)
        bytes_append(out, *code == '$' ? shader->prefix : code, *code == '$' ? strlen(shader->prefix) : 1);
}

static void move_to(struct bytes *out, int *line, const struct glsl_lexeme *lexeme)
{
    if (lexeme->after_space && *line >= lexeme->line)
        bytes_append(out, " ", 1);
    for (; *line < lexeme->line; ++*line)
        bytes_append(out, "\n", 1);
}

/* It writes the preprocessed tokens, so no macro of the shader's can reach into our code. */
char *glsl_wrap_main(const struct glsl_shader *shader, const char *before, const char *after)
{
    struct bytes out = {0};
    size_t written = 0;
    int line = 1;
    array_for_each(token, &shader->tokens) {
        for (; written < shader->directives.count && shader->directives.items[written].line <= token->line; written++) {
            move_to(&out, &line, &shader->directives.items[written]);
            bytes_printf(&out, "%s\n", shader->directives.items[written].text);
            line++;
        }
        move_to(&out, &line, token);
        if (token == shader->tokens.items)
            write_prefixed(&out, shader, before);
        bool is_main = strcmp(token->text, "main") == 0 && *token[1].text == '(';
        bytes_printf(&out, "%s%s", is_main ? shader->prefix : "", token->text);
    }
    bytes_append(&out, "\n", 1);
    write_prefixed(&out, shader, after);
    return bytes_text(&out);
}

void glsl_hide_macros(char *source, const char *own, const char *wanted)
{
    glsl_for_each_token(token, source) {
        if (!glsl_starts_with(token, "GL_") || glsl_in_directive(token, "extension"))
            continue;
        char *name = glsl_token_text(token);
        if (extension_listed(own, name) && !extension_listed(wanted, name))
            source[token.text - source] = 'g';
        free(name);
    }
}

char *glsl_original_source(const char *source)
{
    char *original = text_copy(source);
    glsl_for_each_token(token, source)
        if (glsl_starts_with(token, "gL_"))
            original[token.text - source] = 'G';
    return original;
}
