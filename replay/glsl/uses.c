/* What a parsed shader makes use of. */
#include <ctype.h>

#include "replay/glsl/glsl.h"

bool glsl_enables(const struct glsl_shader *shader, const char *extension)
{
    array_for_each(name, &shader->extensions)
        if (strcmp(*name, extension) == 0)
            return true;
    return false;
}

bool glsl_contains(const struct glsl_shader *shader, const char *word)
{
    array_for_each(token, &shader->tokens)
        if (strcmp(token->text, word) == 0)
            return true;
    return false;
}

bool glsl_uses(const struct glsl_shader *shader, const char *word)
{
    array_for_each(function, &shader->functions)
        for (size_t i = function->first; i < function->end && function->is_reachable; i++)
            for (size_t at = shader->statements.items[i].first; at < shader->statements.items[i].end; at++)
                if (strcmp(shader->tokens.items[at].text, word) == 0)
                    return true;
    return false;
}

struct glsl_access glsl_access_of(const struct glsl_shader *shader, const char *name, bool is_block)
{
    struct glsl_access access = {false, false};
    size_t length = strcspn(name, "[");
    array_for_each(variable, &shader->variables) {
        const char *own = is_block ? variable->block ?: "" : variable->name;
        if (!(variable->qualifiers & (is_block ? GLSL_BUFFER : GLSL_UNIFORM)) || strncmp(own, name, length) != 0 ||
            own[length])
            continue;
        access.reads |= !(variable->qualifiers & GLSL_WRITEONLY);
        access.writes |= !(variable->qualifiers & GLSL_READONLY);
    }
    return access;
}

uint32_t glsl_elements_used(const struct glsl_shader *shader, const char *array)
{
    uint32_t elements = 0;
    for (size_t at = 0; at + 3 < shader->tokens.count; at++) {
        const struct glsl_lexeme *token = &shader->tokens.items[at];
        if (strcmp(token->text, array) != 0)
            continue;
        bool is_number = *token[1].text == '[' && isdigit((unsigned char)*token[2].text) && *token[3].text == ']';
        unsigned long index = is_number ? strtoul(token[2].text, NULL, 0) : 32;
        elements |= index < 32 ? 1u << index : UINT32_MAX;
    }
    return elements;
}
