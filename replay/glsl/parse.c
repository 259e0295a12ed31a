/* Finds the declarations, functions and statements among a shader's tokens. Expressions stay runs of tokens. Any
 * input ends, since every step takes at least one token. */
#include "common/gl/program/glsl_tokens.h"
#include "replay/glsl/preprocess.h"

struct parser {
    struct glsl_shader *shader;
    size_t at;
};

/* The token is empty at the end. */
static const char *peek(const struct parser *parser)
{
    return parser->shader->tokens.items[parser->at].text;
}

static const char *take(struct parser *parser)
{
    const char *text = peek(parser);
    parser->at += *text != '\0';
    return text;
}

static bool accept(struct parser *parser, const char *text)
{
    return strcmp(peek(parser), text) == 0 && take(parser);
}

/* Goes to the next of these punctuation marks that is not inside brackets, or to the end. */
static void skip_to(struct parser *parser, const char *marks)
{
    for (int depth = 0; *peek(parser) && (depth > 0 || !strchr(marks, *peek(parser)));) {
        char mark = *take(parser);
        depth += (strchr("([{", mark) != NULL) - (strchr(")]}", mark) != NULL);
    }
}

static void skip_past(struct parser *parser, const char *marks)
{
    skip_to(parser, marks);
    take(parser);
}

static bool accept_array_sizes(struct parser *parser)
{
    bool is_array = false;
    for (; accept(parser, "["); is_array = true)
        skip_past(parser, "]");
    return is_array;
}

static bool accept_qualifier(struct parser *parser, unsigned *qualifiers)
{
    static const struct {
        const char *word;
        unsigned bit;
    } known[] = {
        {"out", GLSL_OUT},       {"varying", GLSL_OUT},       {"inout", GLSL_INOUT},         {"uniform", GLSL_UNIFORM},
        {"buffer", GLSL_BUFFER}, {"readonly", GLSL_READONLY}, {"writeonly", GLSL_WRITEONLY}, {"invariant", 0},
        {"precise", 0}};
    struct parser next = *parser;
    const char *word = take(&next);
    if (strcmp(word, "layout") == 0 && accept(&next, "(")) {
        skip_past(&next, ")");
        *parser = next;
        return true;
    }
    /* Some are keywords only in later versions, and may be names in earlier ones. */
    for (size_t i = 0; i < LENGTH(known) && glsl_is_word_character(*peek(&next)); i++) {
        if (strcmp(word, known[i].word) == 0) {
            *qualifiers |= known[i].bit;
            *parser = next;
            return true;
        }
    }
    return false;
}

/* Reads up to the first declarator's name, or to the name of a block. The type is the last word before that, so
 * qualifiers that tell us nothing, such as those of extensions, need not be known. */
static void parse_qualified_type(struct parser *parser, struct glsl_variable *common)
{
    while (glsl_is_word_character(*peek(parser))) {
        if (accept_qualifier(parser, &common->qualifiers))
            continue;
        struct parser next = *parser;
        const char *word = take(&next);
        bool is_struct = strcmp(word, "struct") == 0;
        if (is_struct) {
            word = glsl_is_word_character(*peek(&next)) ? take(&next) : word;
            take(&next);
            skip_past(&next, "}");
        }
        bool is_array = accept_array_sizes(&next);
        if (!is_struct && !glsl_is_word_character(*peek(&next)))
            return;
        common->type = word;
        common->is_array = is_array;
        *parser = next;
    }
}

static void parse_declarators(struct parser *parser, struct glsl_variable common)
{
    do {
        struct glsl_variable variable = common;
        if (common.type && glsl_is_word_character(*peek(parser))) {
            variable.name = take(parser);
            variable.is_array |= accept_array_sizes(parser);
            *array_add(&parser->shader->variables) = variable;
        }
        skip_to(parser, ",;");
    } while (*take(parser) == ',');
}

static void parse_block(struct parser *parser, const char *name, unsigned qualifiers)
{
    while (*peek(parser) && !accept(parser, "}")) {
        struct glsl_variable member = {.block = name, .qualifiers = qualifiers};
        parse_qualified_type(parser, &member);
        parse_declarators(parser, member);
    }
    skip_past(parser, ";");
}

static void parse_statement(struct parser *parser)
{
    size_t first = parser->at;
    if (accept(parser, "case") || accept(parser, "default"))
        skip_past(parser, ":");
    else if (accept(parser, "if") || accept(parser, "for") || accept(parser, "while") || accept(parser, "switch"))
        skip_past(parser, accept(parser, "(") ? ")" : ";");
    else
        skip_past(parser, ";");
    *array_add(&parser->shader->statements) = (struct glsl_statement){first, parser->at};
}

static void parse_function_body(struct parser *parser, const char *name)
{
    struct glsl_shader *shader = parser->shader;
    size_t first = shader->statements.count;
    for (int depth = 1; depth > 0 && *peek(parser);) {
        if (accept(parser, "{"))
            depth++;
        else if (accept(parser, "}"))
            depth--;
        else if (!accept(parser, "else") && !accept(parser, "do") && !accept(parser, ";"))
            parse_statement(parser);
    }
    *array_add(&shader->functions) = (struct glsl_function){name, first, shader->statements.count, false};
}

static void parse_external_declaration(struct parser *parser)
{
    struct glsl_variable common = {0};
    if (accept(parser, "precision")) {
        skip_past(parser, ";");
        return;
    }
    parse_qualified_type(parser, &common);
    struct parser next = *parser;
    const char *name = take(&next);
    if (*name != ';' && accept(&next, "{")) {
        *parser = next;
        parse_block(parser, name, common.qualifiers);
    } else if (*name != ';' && accept(&next, "(")) {
        *parser = next;
        skip_past(parser, ")");
        if (accept(parser, "{"))
            parse_function_body(parser, name);
    } else {
        parse_declarators(parser, common);
    }
}

static void mark_reachable(struct glsl_shader *shader)
{
    ARRAY(const char *) called = {0};
    *array_add(&called) = "main";
    while (called.count > 0) {
        const char *name = called.items[--called.count];
        array_for_each(function, &shader->functions) {
            if (function->is_reachable || strcmp(function->name, name) != 0)
                continue;
            function->is_reachable = true;
            for (size_t i = function->first; i < function->end; i++)
                for (size_t at = shader->statements.items[i].first; at < shader->statements.items[i].end; at++)
                    if (*shader->tokens.items[at + 1].text == '(')
                        *array_add(&called) = shader->tokens.items[at].text;
        }
    }
    array_finish(&called);
}

static void find_fragment_effects(struct glsl_shader *shader)
{
    shader->may_discard = glsl_uses(shader, "discard") || glsl_uses(shader, "gl_SampleMask");
    shader->may_set_depth = glsl_uses(shader, "gl_FragDepth") || glsl_uses(shader, "gl_FragDepthEXT");
    shader->fetches_depth = glsl_uses(shader, "gl_LastFragDepthARM") || glsl_uses(shader, "gl_LastFragStencilARM");
    shader->fetches_color = glsl_uses(shader, "gl_LastFragData") || glsl_uses(shader, "gl_LastFragColorARM");
    array_for_each(variable, &shader->variables)
        shader->fetches_color |= (variable->qualifiers & GLSL_INOUT) != 0;
}

struct glsl_shader *glsl_parse(const char *source, struct glsl_macros macros)
{
    struct glsl_shader *shader = NEW(struct glsl_shader);
    glsl_preprocess(shader, source, macros);
    for (struct parser parser = {shader, 0}; *peek(&parser);)
        parse_external_declaration(&parser);
    mark_reachable(shader);
    find_fragment_effects(shader);
    return shader;
}

void glsl_destroy(struct glsl_shader *shader)
{
    if (!shader)
        return;
    array_for_each(text, &shader->strings)
        free(*text);
    array_finish(&shader->strings);
    array_finish(&shader->tokens);
    array_finish(&shader->directives);
    array_finish(&shader->extensions);
    array_finish(&shader->variables);
    array_finish(&shader->functions);
    array_finish(&shader->statements);
    free(shader);
}
