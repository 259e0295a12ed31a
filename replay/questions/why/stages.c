/* The evidence for a draw that is lost at a stage before the output. */
#include "common/gl/state/vertex_attributes.h"
#include "replay/questions/why/inquiry.h"
#include "replay/questions/why/primitives.h"

static void explain_empty(struct inquiry *inquiry, const struct primitive_tally *tally, GLenum mode)
{
    inquiry->in_doubt |= tally->is_partial;
    if (tally->submitted) {
        say(inquiry, "it submits %s, and its geometry or tessellation stage puts out none",
            counted(inquiry, tally->submitted, "primitive"));
        advise(inquiry, setter_of(inquiry, GL_CURRENT_PROGRAM, 0),
               "emit whole primitives, and set tessellation levels above 0");
        return;
    }
    if (tally->is_partial)
        say(inquiry, "its indices lie beyond the end of their buffer, where drivers differ in what they draw");
    else
        say(inquiry, "it asks for %s of %s, which makes no primitive of %s",
            counted(inquiry, tally->instances, "instance"), counted(inquiry, tally->elements, "element"),
            enum_text(GROUP_PrimitiveType, mode));
    advise(inquiry, (int64_t)inquiry->call,
           tally->is_partial ? "correct the offset or the count, or fill the index buffer"
                             : "draw at least one instance, with enough vertices for one primitive");
}

static bool is_zero_matrix(const struct gl_dispatch *gl, GLuint program, const struct variable *uniform)
{
    const struct variable_type *type = variable_type_find(uniform->type);
    if (!type || type->columns < 2)
        return false;
    union uniform_value value = uniform_get(gl, program, uniform->location, type);
    for (size_t i = 0; i < LENGTH(value.f); i++)
        if (value.f[i] != 0)
            return false;
    return true;
}

/* The two usual causes of collapsed vertices. Neither is proof, so they are only reported. */
static void report_likely_causes(struct inquiry *inquiry)
{
    const struct entity *program = history_program(&inquiry->walk.history, GL_VERTEX_SHADER);
    const struct replay_object *object = replay_stage_program(inquiry->replay, GL_VERTEX_SHADER);
    const struct program_variables *variables = &program_describe(inquiry->replay, object)->variables;
    array_for_each(input, &variables->attributes)
        if (!vertex_attribute_is_array(inquiry->gl, input->location, NULL))
            say(inquiry, "the attribute `%s` has no enabled array, so all vertices get one value", input->name);
    array_for_each(uniform, &variables->uniforms) {
        if (!is_zero_matrix(inquiry->gl, object->name, uniform))
            continue;
        const struct entry *entry = program_entry(program, GL_UNIFORM, uniform->name);
        say(inquiry, "the matrix `%s` is all zero (%s)", uniform->name,
            origin(inquiry, entry ? entry->set_by : NO_CALL));
        advise(inquiry, entry ? entry->set_by : NO_CALL, phrase(inquiry, "give `%s` a value", uniform->name));
        break;
    }
}

static const char *where_outside(const struct primitive_tally *tally)
{
    static const char *const sides[SIDE_COUNT] = {"left of the view", "right of the view",     "below the view",
                                                  "above the view",   "before the near plane", "beyond the far plane"};
    for (enum view_side side = 0; side < SIDE_COUNT; side++)
        if (tally->beyond[side] == tally->outside)
            return sides[side];
    return tally->behind == tally->outside ? "behind the eye" : "outside the view or the target";
}

static void explain_positions(struct inquiry *inquiry, const struct primitive_tally *tally)
{
    const char *noun = tally->corners == 3 ? "triangle" : tally->corners == 2 ? "line" : "point";
    const struct {
        uint64_t count;
        const char *what;
    } kinds[] = {{tally->outside, where_outside(tally)},
                 {tally->invalid, "with a position that is NaN or infinite"},
                 {tally->flat, tally->corners == 3 ? "without area" : "without extent"},
                 {tally->tiny, "in view but too small to cover a pixel"}};
    const char *list = NULL;
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (kinds[i].count)
            list = phrase(inquiry, "%s%s%s %s", list ?: "", list ? ", and " : "",
                          counted(inquiry, kinds[i].count, noun), kinds[i].what);
    say(inquiry, "it covers no pixel: it has %s", list);
    say(inquiry, "one gl_Position is (%g, %g, %g, %g)", tally->example[0], tally->example[1], tally->example[2],
        tally->example[3]);
    if (tally->is_partial)
        doubt(inquiry, "only a part of its vertices was examined");
}

static bool explain_geometry(struct inquiry *inquiry, struct error *error)
{
    const struct record *record = replay_seek_before_call(inquiry->replay, inquiry->call, error);
    struct primitive_tally tally;
    if (!record)
        return false;
    primitives_tally(inquiry->replay, record, false, &tally);
    inquiry->reason = tally.reason;
    const GLfloat *box = tally.volume.viewport;
    advise(inquiry, (int64_t)inquiry->call, "check the matrices and vertices; `glspy mesh` shows where each one goes");
    if (tally.is_known && !tally.total) {
        explain_empty(inquiry, &tally, record->call.args[0].u);
    } else if (tally.viewport_misses && tally.reason == REASON_CLIPPED) {
        say(inquiry, "the viewport, %gx%g at %g, %g (%s), holds no pixel of the target", box[2], box[3], box[0], box[1],
            origin_text(inquiry, GL_VIEWPORT));
        advise(inquiry, setter_of(inquiry, GL_VIEWPORT, 0), "set a viewport that lies on the target");
    } else if (!tally.is_known) {
        doubt(inquiry, "it covers no pixel, and whether it is clipped or degenerate is not known: %s",
              tally.cause.text);
    } else {
        explain_positions(inquiry, &tally);
        if (tally.outside)
            return true;
        if (!replay_seek_before_call(inquiry->replay, inquiry->call, error))
            return false;
        report_likely_causes(inquiry);
    }
    return true;
}

static void explain_culling(struct inquiry *inquiry, const char *fragments)
{
    GLenum mode = gl_integer(inquiry->gl, GL_CULL_FACE_MODE), front = gl_integer(inquiry->gl, GL_FRONT_FACE);
    say(inquiry, "every triangle in view is culled; with GL_CULL_FACE off (it is %s) the draw has %s",
        origin_text(inquiry, GL_CULL_FACE), fragments);
    say(inquiry, "the mode is %s (%s) and front faces are %s (%s)", enum_text(GROUP_TriangleFace, mode),
        origin_text(inquiry, GL_CULL_FACE_MODE), enum_text(GROUP_FrontFaceDirection, front),
        origin_text(inquiry, GL_FRONT_FACE));
    if (mode != GL_BACK)
        advise(inquiry, setter_of(inquiry, GL_CULL_FACE_MODE, 0), "cull GL_BACK, or turn culling off for this draw");
    else
        advise(inquiry, setter_of(inquiry, front != GL_CCW ? GL_FRONT_FACE : GL_CULL_FACE, 0),
               "reverse the winding or glFrontFace, as a mirroring matrix needs; or turn culling off for this draw");
}

static void explain_scissor(struct inquiry *inquiry, const struct coverage *covered, const char *fragments)
{
    GLint box[4];
    inquiry->gl->GetIntegerv(GL_SCISSOR_BOX, box);
    say(inquiry, "the scissor test (%s) stops all of its %s", origin_text(inquiry, GL_SCISSOR_TEST), fragments);
    say(inquiry, "the box is %dx%d at %d, %d from the bottom left (%s)", box[2], box[3], box[0], box[1],
        origin_text(inquiry, GL_SCISSOR_BOX));
    if (covered->pixels)
        say(inquiry, "also counted from the bottom left, the draw lies around %d, %d", covered->x, covered->y);
    int64_t setter = setter_of(inquiry, GL_SCISSOR_BOX, 0);
    advise(inquiry, setter != NO_CALL ? setter : setter_of(inquiry, GL_SCISSOR_TEST, 0),
           "correct the box, or turn the scissor test off for this draw");
}

static void explain_switch(struct inquiry *inquiry, const GLenum *capabilities, size_t count, const char *fragments)
{
    for (size_t i = 0; i < count; i++) {
        if (!inquiry->gl->IsEnabled(capabilities[i]))
            continue;
        const char *name = enum_text(GROUP_EnableCap, capabilities[i]);
        say(inquiry, "%s is on (%s)", name, origin_text(inquiry, capabilities[i]));
        advise(inquiry, setter_of(inquiry, capabilities[i], 0),
               phrase(inquiry, "turn %s off for this draw%s", name,
                      count > 1 ? ", or correct the value that it uses" : ""));
    }
    gl_succeeded(inquiry->gl);
    say(inquiry, "that stops all of its %s", fragments);
}

static void explain_early_test(struct inquiry *inquiry, enum fragment_test test, const struct coverage *covered,
                               const char *fragments)
{
    static const GLenum masks[] = {GL_SAMPLE_MASK, GL_SAMPLE_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE};
    GLenum distances[8];
    for (size_t i = 0; i < LENGTH(distances); i++)
        distances[i] = GL_CLIP_DISTANCE0_EXT + i;
    if (test == TEST_CLIP_DISTANCES) {
        explain_switch(inquiry, distances, LENGTH(distances), fragments);
    } else if (test == TEST_CULL) {
        explain_culling(inquiry, fragments);
    } else if (test == TEST_CONDITION) {
        say(inquiry, "rendering is conditional (%s) on a query that no sample passed, which stops all of its %s",
            origin_text(inquiry, CONDITION_BINDING), fragments);
        advise(inquiry, setter_of(inquiry, CONDITION_BINDING, 0), "ask why the draws of that query pass no sample");
    } else if (test == TEST_RASTERIZER_DISCARD) {
        explain_switch(inquiry, &(GLenum){GL_RASTERIZER_DISCARD}, 1, fragments);
    } else if (test == TEST_SCISSOR) {
        explain_scissor(inquiry, covered, fragments);
    } else if (test == TEST_SAMPLE_MASKS) {
        explain_switch(inquiry, masks, LENGTH(masks), fragments);
    } else {
        say(inquiry, "the fragment shader (its program is %s) discards all of its %s, which a plain shader draws",
            origin_text(inquiry, GL_CURRENT_PROGRAM), fragments);
        advise(inquiry, setter_of(inquiry, GL_CURRENT_PROGRAM, 0),
               "check the uniforms and textures that the discard depends on; see `glspy shader` and `glspy state`");
    }
}

/* The tests that would still stop the draw with this one switched off, and then with those too. */
static unsigned find_later_losses(struct trial *trial, enum fragment_test test)
{
    unsigned losses = 0;
    for (enum fragment_test next; trial->waived |= 1 << test, (next = trial_first_loss(trial)) > test; test = next) {
        if (next == TEST_COUNT)
            break;
        losses |= 1 << next;
    }
    trial->waived = 0;
    return losses;
}

bool explain_loss(struct inquiry *inquiry, enum fragment_test test, struct error *error)
{
    if (test == TEST_RASTER)
        return explain_geometry(inquiry, error);
    struct trial trial;
    struct coverage covered;
    if (!trial_begin(&trial, &inquiry->trials, inquiry->call, error))
        return false;
    inquiry->reason = fragment_test_reason(test);
    unsigned later_losses = find_later_losses(&trial, test);
    const char *fragments = "fragments";
    struct position position = {0};
    if (coverage_measure(&trial, test - 1, &covered, &(struct error){0}) && covered.pixels) {
        fragments = counted(inquiry, covered.fragments, "fragment");
        if (covered.saturated || covered.approximate)
            fragments = phrase(inquiry, "%s (%s)", fragments, covered.saturated ? "or more" : "approximately");
        position = (struct position){covered.x, covered.height - 1 - covered.y};
        json_add_count(inquiry->answer, "fragments", covered.fragments);
        inquiry->pixel = (struct example_pixel){"call", inquiry->call, position};
    }
    coverage_finish(&covered);
    if (test < TEST_STENCIL)
        explain_early_test(inquiry, test, &covered, fragments);
    else if (!explain_depth_or_stencil(inquiry, test, fragments, covered.pixels ? &position : NULL, error))
        return false;
    cJSON *later = cJSON_AddArrayToObject(inquiry->answer, "later_reasons");
    for (; later_losses; later_losses &= later_losses - 1) {
        const char *reason = reason_names[fragment_test_reason(__builtin_ctz(later_losses))];
        cJSON_AddItemToArray(later, json_text(reason));
        say(inquiry, "with that test switched off, it would still be lost, and the reason would be %s", reason);
    }
    return true;
}
