#include "tests/unit/unit.h"

#include "khronos/dispatch.h"

static struct gl_dispatch described(const char *version, const char *extensions)
{
    struct gl_dispatch gl = {0};
    gl_dispatch_describe(&gl, gl_version_parse(version), extensions);
    return gl;
}

TEST(version_strings_give_their_api_and_number)
{
    static const struct {
        const char *text;
        struct gl_version version;
    } cases[] = {
        {"OpenGL ES 3.2 Mesa 22.3.6", {GL_API_ES, 32}},
        {"OpenGL ES 2.0 (ANGLE 2.1.0)", {GL_API_ES, 20}},
        {"OpenGL ES 3.1 v1.r26p0-01rel0", {GL_API_ES, 31}},
        {"OpenGL ES-CM 1.1 Mesa 22.3.6", {GL_API_ES, 11}},
        {"3.0 Mesa 22.3.6", {GL_API_DESKTOP, 30}},
        {"4.6.0 NVIDIA 535.54", {GL_API_DESKTOP, 46}},
        {"OpenGL ES", {GL_API_NONE, 0}},
        {"", {GL_API_NONE, 0}},
        {NULL, {GL_API_NONE, 0}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(gl_version_parse(cases[i].text).api, cases[i].version.api);
        assert_int_equal(gl_version_parse(cases[i].text).number, cases[i].version.number);
    }
}

TEST(desktop_gl_does_not_pass_for_the_es_version_of_the_same_number)
{
    struct gl_dispatch es = described("OpenGL ES 3.0", ""), desktop = described("3.0 Mesa", "");
    assert_true(es.can.sampler_objects && es.can.uniform_buffers && es.can.transform_feedback && es.can.glsl_es_300);
    assert_false(desktop.can.sampler_objects || desktop.can.uniform_buffers || desktop.can.transform_feedback ||
                 desktop.can.glsl_es_300);
    assert_true(gl_provides(&es, &gl_commands[CMD_glBindSampler].providers));
    assert_false(gl_provides(&desktop, &gl_commands[CMD_glBindSampler].providers));
    assert_false(described("3.2 Mesa", "").can.compute_shaders);
    assert_true(described("4.3 Mesa", "").can.compute_shaders);
    assert_false(described("4.6 Mesa", "").can.depth_filter_rule);
}

TEST(old_es_has_only_the_features_that_its_extensions_bring)
{
    const struct gl_features old = {.fixed_function = true},
                             one = {.glsl_es_100 = true, .shaders = true, .occlusion_queries = true};
    struct gl_dispatch es1 = described("OpenGL ES-CM 1.1", NULL);
    struct gl_dispatch es2 = described("OpenGL ES 2.0", "GL_OES_mapbuffer GL_EXT_occlusion_query_boolean");
    assert_memory_equal(&es1.can, &old, sizeof old);
    assert_memory_equal(&es2.can, &one, sizeof one);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_strings_give_their_api_and_number),
        cmocka_unit_test(desktop_gl_does_not_pass_for_the_es_version_of_the_same_number),
        cmocka_unit_test(old_es_has_only_the_features_that_its_extensions_bring),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
