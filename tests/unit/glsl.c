#include "tests/unit/unit.h"

#include "common/gl/program/glsl_tokens.h"
#include "common/json/json.h"
#include "replay/glsl/compile_log.h"
#include "replay/glsl/glsl.h"

static struct glsl_shader *parse(const char *source)
{
    return glsl_parse(source, glsl_macros_of_extensions("GL_VENDOR_thing"));
}

/* Holds the tokens, each as TEXT:LINE, against what is expected. */
static void assert_tokens(const char *source, const char *expected)
{
    struct glsl_shader *shader = parse(source);
    struct bytes text = {0};
    array_for_each(token, &shader->tokens)
        if (*token->text)
            bytes_printf(&text, "%s%s:%d", text.size ? " " : "", token->text, token->line);
    assert_string_equal(bytes_text(&text), expected);
    bytes_finish(&text);
    glsl_destroy(shader);
}

TEST(the_tokenizer_knows_comments_directives_and_continuations)
{
    assert_true(glsl_mentions("dis\\\ncard", "discard") && glsl_mentions("dis\\\r\ncard", "discard"));
    assert_false(glsl_mentions("discard\\\ned // \\\ndiscard\n /\\\n* discard *\\\n/ /* discard", "discard"));
    assert_int_equal(glsl_version("/* #version 100 */ # /**/ version 3\\\n10 es"), 310);
    assert_int_equal(glsl_version("#\nversion 300"), 100);
    int in_line = 0;
    glsl_for_each_token(token, "a # line 1\n # line /*\n*/ 2 \\\n 3\n4")
        in_line += glsl_in_directive(token, "line");
    assert_int_equal(in_line, 4);
}

TEST(tokens_keep_their_lines_whatever_line_says)
{
    assert_tokens("a\n#line 0\nb\nc\n#line 900 7\nd\n#define N 1\n# line N\ne", "a:1 b:3 c:4 d:6 e:9");
    assert_tokens("a \\\nb c\\\nd\r\n/*\r\n*/ e\rf", "a:1 b:2 cd:2 e:5 f:6");
    assert_tokens("#define TWICE(x) x \\\n x\n\nTWICE(a)\nb", "a:4 a:4 b:5");
    assert_tokens("#if __LINE__ == 1\na\n#endif\n#line 40\n#if __LINE__ == 40\nb\n#endif", "a:2 b:6");
}

TEST(macros_are_the_drivers_and_not_those_of_glslang)
{
    assert_tokens("#if GL_VENDOR_thing == 1 && defined GL_ES\na\n#endif\n"
                  "#if defined(GL_OES_standard_derivatives) || defined GL_GOOGLE_include_directive\nb\n#endif",
                  "a:2");
    assert_tokens("#version 310 es\n#if __VERSION__ == 310 && !UNDEFINED\n3u __VERSION__\n#endif", "3u:3 310:3");
    struct glsl_shader *shader = parse("#if 0\n#extension GL_a : enable\n#endif\n#extension GL_b : disable\n"
                                       "# extension GL_c:warn\n");
    assert_true(shader->extensions.count == 1 && glsl_enables(shader, "GL_c"));
    glsl_destroy(shader);
}

TEST(an_include_opens_no_file)
{
    assert_tokens("#extension GL_GOOGLE_include_directive : enable\n#include \"" __FILE__ "\"\na", "a:3");
}

TEST(each_declarator_has_its_type_and_qualifiers)
{
    struct glsl_shader *shader =
        parse("#define RO readonly\nprecision highp float; layout(early_fragment_tests) in; invariant gl_Position;\n"
              "out highp uvec4 a, b[2]; const vec2[2] c = vec2[](vec2(1, 2), vec2(3)), d = c;\n"
              "uniform struct S { int x, y; } e; struct T { int z; }; float[2] f(out int g); float buffer;\n"
              "layout(binding = 0) writeonly buffer B { RO int h; vec4 i[], j; } k[2];\n"
              "void main() { int local; }");
    struct bytes text = {0};
    array_for_each(variable, &shader->variables)
        bytes_printf(&text, "%s %s.%s%s %x;", variable->type, variable->block ?: "", variable->name,
                     variable->is_array ? "[]" : "", variable->qualifiers);
    assert_string_equal(bytes_text(&text), "uvec4 .a 1;uvec4 .b[] 1;vec2 .c[] 0;vec2 .d[] 0;S .e 4;float .buffer 0;"
                                           "int B.h 38;vec4 B.i[] 28;vec4 B.j 28;");
    bytes_finish(&text);
    glsl_destroy(shader);
}

TEST(only_what_main_reaches_is_used)
{
    struct glsl_shader *shader = parse("void late(); void unused() { discard; }\n"
                                       "void main() { for (;;) do { switch (1) { case 1: if (true) ; else late(); } }"
                                       " while (true); gl_FragData[2] = vec4(0); }\n"
                                       "void late() { gl_FragDepth = 1.0; }");
    assert_true(glsl_uses(shader, "gl_FragDepth") && !glsl_uses(shader, "discard"));
    assert_int_equal(shader->statements.count, 9);
    assert_int_equal(glsl_elements_used(shader, "gl_FragData"), 4);
    glsl_destroy(shader);
}

TEST(a_wrapped_shader_keeps_its_lines_and_its_names)
{
    struct glsl_shader *shader = parse("#version 300 es\n#pragma STDGL invariant(all)\n#define main x\n"
                                       "int glspy_main, main;\n#undef main\nvoid main();");
    char *text = glsl_wrap_main(shader, "int $a;", "$main");
    size_t length = 0;
    for (const char *at = text; *at; at++)
        if (*at != ' ' || (length && isalnum(text[length - 1]) && isalnum(at[1])))
            text[length++] = *at;
    text[length] = '\0';
    assert_string_equal(text, "#version 300 es\n#pragma STDGL invariant(all)\n\nint glspy2_a;int glspy_main,x;\n\n"
                              "void glspy2_main();\nglspy2_main");
    free(text);
    glsl_destroy(shader);
}

TEST(any_text_is_parsed_to_its_end)
{
    static const char *const pieces[] = {
        "(",    ")",     "{",  "}",   "[",     "]", ";",  ",",      "\n", "\\\n", "/*",         "struct ", "layout",
        "out ", "main ", "a ", "if ", "case ", "#", "\"", "\n#if ", "1",  "'",    "\n#define ", "\n#line "};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        struct bytes source = {0};
        for (int i = 0; i < 30; i++)
            bytes_printf(&source, "%s", pieces[random_next(&seed) % LENGTH(pieces)]);
        struct glsl_shader *shader = parse(bytes_text(&source));
        char *text = glsl_wrap_main(shader, "", "end");
        assert_string_equal(text + strlen(text) - strlen("end"), "end");
        free(text);
        glsl_destroy(shader);
        bytes_finish(&source);
    }
}

TEST(logs_of_other_drivers_give_one_line_for_a_mistake)
{
    static const char *const logs[] = {
        "WARNING: 0:1: 'x' : unused\nERROR: 0:2: 'b' : undeclared\nERROR: 0:2: '=' : wrong\nERROR: 2 compilation "
        "errors.\n",
        "0(2) : error C1008: undefined variable \"b\"\r\n0(3) : error C1008: undefined variable \"b\"\r\n"};
    for (size_t i = 0; i < LENGTH(logs); i++) {
        cJSON *lines = shader_log_lines(logs[i], "a\nb\nb\n");
        assert_int_equal(cJSON_GetArraySize(lines), 1);
        assert_true(json_number(lines->child, "line") == 2);
        assert_string_equal(json_string(lines->child, "source"), "b");
        cJSON_Delete(lines);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tokenizer_knows_comments_directives_and_continuations),
        cmocka_unit_test(tokens_keep_their_lines_whatever_line_says),
        cmocka_unit_test(macros_are_the_drivers_and_not_those_of_glslang),
        cmocka_unit_test(an_include_opens_no_file),
        cmocka_unit_test(each_declarator_has_its_type_and_qualifiers),
        cmocka_unit_test(only_what_main_reaches_is_used),
        cmocka_unit_test(a_wrapped_shader_keeps_its_lines_and_its_names),
        cmocka_unit_test(any_text_is_parsed_to_its_end),
        cmocka_unit_test(logs_of_other_drivers_give_one_line_for_a_mistake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
