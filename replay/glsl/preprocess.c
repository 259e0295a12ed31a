/* glslang expands the macros and follows the conditions. Everything that depends on the driver or on the language's
 * version is kept from it: it always preprocesses for GLSL ES 1.00, which it sets up in 2 ms where 3.20 takes 60. */
#include "replay/glsl/preprocess.h"

#include <glslang/Include/glslang_c_interface.h>
#include <pthread.h>

#include "common/gl/program/glsl_tokens.h"
#include "khronos/dispatch.h"

/* What glslang is given. */
struct input {
    struct glsl_shader *shader;
    struct bytes code;
    ARRAY(char *) driver_macros;   /* the names that start with GL_ */
    ARRAY(char *) held_directives; /* each stands in the code as the shader's prefix and its index here */
};

static char *keep(struct glsl_shader *shader, char *text)
{
    return *array_add(&shader->strings) = text;
}

static int count_lines(const char *from, const char *to)
{
    int lines = 0;
    for (; from < to; from++)
        lines += *from == '\n' || (*from == '\r' && from[1] != '\n');
    return lines;
}

/* glslang would garble a #pragma, judge an #extension by its own list, and open the file that an #include names. */
static bool is_for_glslang(struct glsl_token token)
{
    static const char *const names[] = {"define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "line"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (glsl_in_directive(token, names[i]))
            return true;
    return !token.directive;
}

/* Moves to the directive's last token. */
static void hold_directive(struct input *input, struct glsl_token *token)
{
    struct bytes directive = {0};
    bytes_printf(&directive, "#");
    for (struct glsl_token next = *token; glsl_next(&next) && next.directive == token->directive; *token = next) {
        char *text = glsl_token_text(next);
        bytes_printf(&directive, "%s%s", next.after_space ? " " : "", text);
        free(text);
    }
    bytes_printf(&input->code, "%s%zu", input->shader->prefix, input->held_directives.count);
    *array_add(&input->held_directives) = keep(input->shader, bytes_text(&directive));
}

static void note_driver_macro(struct input *input, const char *name)
{
    array_for_each(known, &input->driver_macros)
        if (strcmp(*known, name) == 0)
            return;
    *array_add(&input->driver_macros) = keep(input->shader, text_copy(name));
}

/* glslang drops the newline after a line that is numbered 0, so it counts one ahead of the shader; see run_glslang. */
static void write_token(struct input *input, struct glsl_token token)
{
    char *text = glsl_token_text(token);
    bool is_ours = strcmp(text, "__LINE__") == 0 || strcmp(text, "__VERSION__") == 0;
    bool starts_line_number = strcmp(text, "line") == 0 && glsl_in_directive(token, "line") &&
                              bytes_text(&input->code)[input->code.size - 1] == '#';
    bool needs_space = token.after_space && !starts_line_number;
    bytes_printf(&input->code, "%s%s%s%s", needs_space ? " " : "", is_ours ? input->shader->prefix : "", text,
                 starts_line_number ? " 1 +" : "");
    if (strncmp(text, "GL_", strlen("GL_")) == 0)
        note_driver_macro(input, text);
    free(text);
}

/* Each token stays on its line, unless a line continuation joins it to the one before. */
static void write_source(struct input *input, const char *source)
{
    const char *counted = source;
    glsl_for_each_token(token, source) {
        if (token.directive ? token.text == token.directive : token.after_space) {
            for (int lines = count_lines(counted, token.text); lines > 0; lines--)
                bytes_append(&input->code, "\n", 1);
            counted = token.text;
        }
        if (is_for_glslang(token))
            write_token(input, token);
        else
            hold_directive(input, &token);
    }
}

static void start_glslang(void)
{
    glslang_initialize_process();
}

/* glslang objects to what 1.00 lacks and to our defining GL_ names, but carries on, so its verdict is not asked. */
static char *run_glslang(struct input *input, struct glsl_macros macros)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static const glslang_resource_t limits = {.max_draw_buffers = 1, .max_dual_source_draw_buffers_ext = 1};
    const char *prefix = input->shader->prefix;
    struct bytes code = {0};
    array_for_each(name, &input->driver_macros) {
        bytes_printf(&code, "#undef %s\n", *name);
        if (macros.is_defined(macros.user, *name))
            bytes_printf(&code, "#define %s 1\n", *name);
    }
    bytes_printf(&code, "#define %s__VERSION__ %d\n#define %s__LINE__ (__LINE__ - 1)\n#line 2\n%s\n", prefix,
                 input->shader->version, prefix, bytes_text(&input->code));
    const glslang_input_t request = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = GLSLANG_STAGE_VERTEX,
        .code = bytes_text(&code),
        .default_version = 100,
        .default_profile = GLSLANG_ES_PROFILE,
        .messages = GLSLANG_MSG_RELAXED_ERRORS_BIT | GLSLANG_MSG_CASCADING_ERRORS_BIT,
        .resource = &limits,
    };
    pthread_once(&once, start_glslang);
    glslang_shader_t *shader = glslang_shader_create(&request);
    glslang_shader_preprocess(shader, &request);
    char *output = text_copy(glslang_shader_get_preprocessed_code(shader));
    glslang_shader_delete(shader);
    bytes_finish(&code);
    return output;
}

static void add_directive(struct glsl_shader *shader, const char *text, int line)
{
    *array_add(&shader->directives) = (struct glsl_lexeme){text, line, false};
    struct glsl_token name = {.text = text};
    if (glsl_next(&name) && glsl_in_directive(name, "extension") && glsl_next(&name) && glsl_next(&name) &&
        !glsl_mentions(text, "disable"))
        *array_add(&shader->extensions) = keep(shader, glsl_token_text(name));
}

/* The only directives in the output are #line, and the first of them is ours, just above the shader's first line. */
static void read_output(struct input *input, const char *output)
{
    struct glsl_shader *shader = input->shader;
    const char *counted = NULL;
    int line = 0;
    glsl_for_each_token(token, output) {
        line += counted ? count_lines(counted, token.text) : 0;
        counted = token.text;
        if (token.directive)
            continue;
        const char *text = keep(shader, glsl_token_text(token));
        size_t held =
            glsl_starts_with(token, shader->prefix) ? strtoul(text + strlen(shader->prefix), NULL, 10) : SIZE_MAX;
        if (held < input->held_directives.count)
            add_directive(shader, input->held_directives.items[held], line);
        else
            *array_add(&shader->tokens) = (struct glsl_lexeme){text, line, token.after_space};
    }
    *array_add(&shader->tokens) = (struct glsl_lexeme){"", line, false};
}

static bool is_usual_or_listed(void *list, const char *name)
{
    return extension_listed("GL_ES GL_FRAGMENT_PRECISION_HIGH", name) || extension_listed(list, name);
}

struct glsl_macros glsl_macros_of_extensions(const char *list)
{
    return (struct glsl_macros){is_usual_or_listed, (void *)list};
}

static char *choose_prefix(const char *source)
{
    char *prefix = text_copy("glspy_");
    for (int number = 2; strstr(source, prefix); number++) {
        free(prefix);
        prefix = text_format("glspy%d_", number);
    }
    return prefix;
}

void glsl_preprocess(struct glsl_shader *shader, const char *source, struct glsl_macros macros)
{
    struct input input = {.shader = shader};
    shader->version = glsl_version(source);
    shader->prefix = keep(shader, choose_prefix(source));
    write_source(&input, source);
    char *output = run_glslang(&input, macros);
    read_output(&input, output);
    free(output);
    bytes_finish(&input.code);
    array_finish(&input.driver_macros);
    array_finish(&input.held_directives);
}
