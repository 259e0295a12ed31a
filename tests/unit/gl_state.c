/* The state reader, the undo list and the reset, on a real context. What GL holds is asked for directly. */
#include "tests/unit/unit.h"

#include "common/base/message.h"
#include "common/gl/state/shadow.h"
#include "common/gl/state/undo.h"
#include "common/gl/state/vertex_attributes.h"
#include "replay/platform/platform.h"

enum { ROUNDS = 40, CALLS = 30 };

static const struct egl_dispatch *egl;
static struct gl_dispatch gl;
static struct state_shadow shadow;
static GLuint textures[3], buffers[3];

static int open_context(__attribute__((unused)) void **state)
{
    const struct platform *platform = platform_open(&(struct error){0});
    if (!platform)
        return -1;
    egl = &platform->egl;
    EGLContext context =
        egl->CreateContext(platform->display, NULL, NULL, (const EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
    if (!egl->MakeCurrent(platform->display, NULL, NULL, context) || !gl_dispatch_load(&gl, platform->look_up))
        return -1;
    shadow = new_context_shadow;
    gl.shadow = &shadow;
    gl.GenTextures(LENGTH(textures), textures);
    gl.GenBuffers(LENGTH(buffers), buffers);
    return 0;
}

static struct gl_call random_call(uint64_t *seed)
{
    uint32_t n = random_next(seed) % 997, index = n % 3;
    const struct gl_call calls[] = {
        GL_CALL(Viewport, n, 2, 30, 40),
        GL_CALL(ViewportIndexedfOES, index, n + 0.5, 1, 2, 3),
        GL_CALL(Scissor, n, 0, INT32_MAX - n, 4),
        GL_CALL(ScissorIndexedOES, index, 1, n, 3, 4),
        GL_CALL(DepthRangeIndexedfOES, index, 0.25, n / 1024.0),
        GL_CALL(Enable, n % 2 ? GL_BLEND : GL_SCISSOR_TEST),
        GL_CALL(Disablei, n % 2 ? GL_BLEND : GL_SCISSOR_TEST, index),
        GL_CALL(Disable, GL_DITHER),
        GL_CALL(BlendEquation, n % 2 ? GL_MULTIPLY : GL_MAX),
        GL_CALL(BlendEquationi, index, n % 2 ? GL_SCREEN : GL_MIN),
        GL_CALL(BlendFunc, GL_SRC_COLOR + n % 4, GL_ONE),
        GL_CALL(BlendFunci, index, GL_ONE, GL_SRC_COLOR + n % 4),
        GL_CALL(ColorMaski, index, n & 1, 0, 1, 1),
        GL_CALL(PolygonOffsetClampEXT, 1, 2, n),
        GL_CALL(PolygonOffset, n, 3),
        GL_CALL(SampleMaski, 0, ~n),
        GL_CALL(PixelStorei, GL_UNPACK_ROW_LENGTH, n),
        GL_CALL(StencilOpSeparate, GL_BACK, GL_KEEP + index, GL_KEEP, GL_ZERO),
        GL_CALL(ActiveTexture, GL_TEXTURE0 + index),
        GL_CALL(BindTexture, GL_TEXTURE_2D, textures[index]),
        GL_CALL(BindBufferBase, GL_UNIFORM_BUFFER, index, buffers[n % 2]),
        GL_CALL(BindBuffer, GL_UNIFORM_BUFFER, index ? buffers[index] : 0),
    };
    struct gl_call call = calls[random_next(seed) % LENGTH(calls)];
    return gl.functions[call.id] ? call : GL_CALL(LineWidth, 1 + index);
}

struct observed {
    GLfloat boxes[3][2][4], offset[3];
    GLint indexed[3][8][4], plain[7];
};

/* With `boxes`, the viewports and scissor boxes too. */
static struct observed observe(bool boxes)
{
    static const GLenum indexed[] = {GL_BLEND_EQUATION_RGB, GL_BLEND_SRC_RGB, GL_BLEND_DST_ALPHA, GL_COLOR_WRITEMASK,
                                     GL_UNIFORM_BUFFER_BINDING};
    struct observed seen = {.plain = {gl_integer(&gl, GL_ACTIVE_TEXTURE), gl_integer(&gl, GL_UNPACK_ROW_LENGTH),
                                      gl_integer(&gl, GL_STENCIL_BACK_FAIL), gl_integer(&gl, GL_UNIFORM_BUFFER_BINDING),
                                      gl.IsEnabled(GL_DITHER), gl_integer_at(&gl, GL_SAMPLE_MASK_VALUE, 0)}};
    for (int i = 0; i < 3; i++) {
        for (size_t which = 0; which < LENGTH(indexed); which++)
            gl.GetIntegeri_v(indexed[which], i, seen.indexed[i][which]);
        seen.indexed[i][5][0] = gl.IsEnabledi(GL_BLEND, i);
        seen.indexed[i][5][1] = gl.IsEnabledi(GL_SCISSOR_TEST, i);
        gl.ActiveTexture(GL_TEXTURE0 + i);
        seen.indexed[i][6][0] = gl_integer(&gl, GL_TEXTURE_BINDING_2D);
        gl.GetFloati_vOES(GL_DEPTH_RANGE, i, seen.boxes[i][0]);
        if (boxes) {
            gl.GetFloati_vOES(GL_VIEWPORT, i, seen.boxes[i][1]);
            gl.GetIntegeri_v(GL_SCISSOR_BOX, i, seen.indexed[i][7]);
        }
    }
    gl.ActiveTexture(seen.plain[0]);
    gl.GetFloatv(GL_POLYGON_OFFSET_FACTOR, &seen.offset[0]);
    gl.GetFloatv(GL_POLYGON_OFFSET_CLAMP_EXT, &seen.offset[1]);
    assert_int_equal(gl.GetError(), GL_NO_ERROR);
    return seen;
}

static void assert_state(struct observed expected, bool boxes)
{
    struct observed seen = observe(boxes);
    assert_memory_equal(&seen, &expected, sizeof seen);
}

static void skip_on_a_poor_driver(void)
{
    if (!gl.has.OES_viewport_array || !gl.has.EXT_polygon_offset_clamp || !gl.BlendBarrier || !gl.BlendFunci)
        skip();
}

TEST(a_reset_gives_a_new_contexts_state_and_the_readers_calls_bring_the_old_one_back)
{
    skip_on_a_poor_driver();
    struct observed at_first = observe(false);
    for (uint64_t round = 0, seed = 1; round < ROUNDS; round++) {
        for (int i = 0; i < CALLS; i++)
            state_run(&gl, random_call(&seed));
        struct observed before = observe(true);
        state_call_list calls = {0};
        state_read_changed(&gl, &calls);
        state_reset(&gl);
        assert_state(at_first, false);
        gl.Viewport(0, 0, 1, 1);
        gl.Scissor(0, 0, 1, 1);
        array_for_each(each, &calls)
            state_run(&gl, each->call);
        array_finish(&calls);
        assert_state(before, true);
    }
}

TEST(any_changes_are_taken_back_exactly)
{
    skip_on_a_poor_driver();
    for (uint64_t round = 0, seed = 2; round < ROUNDS; round++) {
        for (int i = 0; i < CALLS; i++)
            state_run(&gl, random_call(&seed));
        struct observed before = observe(true);
        struct state_undo undo = {.gl = &gl};
        for (int i = 0; i < CALLS; i++)
            state_change(&undo, random_call(&seed));
        struct observed changed = observe(true);
        assert_memory_not_equal(&changed, &before, sizeof before);
        state_undo(&undo);
        assert_state(before, true);
    }
}

static int messages;

static void count_message(__attribute__((unused)) const char *line, __attribute__((unused)) size_t length)
{
    messages++;
}

TEST(a_change_that_cannot_be_taken_back_is_reported_and_left_out)
{
    struct state_undo undo = {.gl = &gl};
    gl.DisableVertexAttribArray(5);
    unsetenv("STRICT_STATE_CHANGES");
    message_sink = count_message;
    STATE_CHANGE(&undo, EnableVertexAttribArray, 5);
    assert_int_equal(messages, 1);
    assert_false(vertex_attribute_is_array(&gl, 5, NULL));

    STATE_CHANGE(&undo, Enablei, GL_BLEND, 1000); /* a setting that this context lacks is no bug */
    assert_int_equal(messages, 1);
    message_sink = NULL;
    state_undo(&undo);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reset_gives_a_new_contexts_state_and_the_readers_calls_bring_the_old_one_back),
        cmocka_unit_test(any_changes_are_taken_back_exactly),
        cmocka_unit_test(a_change_that_cannot_be_taken_back_is_reported_and_left_out),
    };
    return cmocka_run_group_tests(tests, open_context, NULL);
}
