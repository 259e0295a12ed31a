/* The vertex stage runs on points, once for each vertex number in use. That keeps gl_VertexID and gl_InstanceID, and
 * needs no indexed draw, which ES 3.0 and 3.1 do not allow during feedback. */
#include "replay/questions/mesh/outputs.h"

#include "common/gl/image/scratch.h"
#include "common/gl/state/undo.h"
#include "replay/engine/replay.h"

enum { MOST_BYTES = 256 << 20, FIRST_GUESS_BYTES = 1 << 20 };

/* What recording has changed in the program's context. */
struct recording {
    GLuint query;
    struct displaced_program old_program;
    struct state_undo undo;
};

static bool end_query(const struct gl_dispatch *gl, GLenum target)
{
    GLuint query = running_query(gl, target);
    if (query)
        gl->EndQuery(target);
    return query;
}

/* Ends the queries and the conditional rendering that would disturb recording. Returns whether anything was running
 * that cannot be resumed. */
static bool interrupt(const struct gl_dispatch *gl)
{
    bool invalidates = gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE);
    invalidates |= end_query(gl, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    invalidates |= gl->FramebufferTexture && end_query(gl, GL_PRIMITIVES_GENERATED);
    if (!gl->EndConditionalRenderNV)
        return invalidates;
    /* GL has no query for conditional rendering; only the error of ending it tells that there was none. */
    gl_succeeded(gl);
    gl->EndConditionalRenderNV();
    return gl_succeeded(gl) || invalidates;
}

/* The variant keeps outputs that the program leaves unused, so more attributes may be active in it. Their arrays may
 * point anywhere. */
static void disable_unfed_arrays(struct state_undo *undo, uint32_t fed, const struct program_variables *copy,
                                 struct bytes *names)
{
    array_for_each(attribute, &copy->attributes)
        if (attribute_locations(attribute) & ~fed)
            bytes_printf(names, "%s%s", names->size ? ", " : "", attribute->name);
    for (uint32_t left = copy->attribute_locations & ~fed; left; left &= left - 1)
        STATE_CHANGE(undo, DisableVertexAttribArray, __builtin_ctz(left));
}

/* With a framebuffer of its own and no blending, the draw is valid whatever the program's are. */
static struct recording recording_begin(const struct gl_dispatch *gl, struct variant *variant)
{
    struct recording recording = {.undo.gl = gl};
    struct state_undo *undo = &recording.undo;
    STATE_CHANGE(undo, PauseTransformFeedback);
    STATE_CHANGE(undo, Disable, GL_BLEND);
    STATE_CHANGE(undo, Enable, GL_RASTERIZER_DISCARD);
    state_bind_new(undo, OBJECT_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK);
    GLuint buffer = state_bind_new(undo, OBJECT_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER);
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    scratch_pixel_bind(undo);
    gl->GenQueries(1, &recording.query);
    recording.old_program = variant_use(variant, gl);
    return recording;
}

static void recording_end(const struct gl_dispatch *gl, struct recording *recording)
{
    displaced_program_restore(gl, recording->old_program);
    state_undo(&recording->undo);
    gl->DeleteQueries(1, &recording->query);
    gl_succeeded(gl);
}

static void feedback_begin(const struct gl_dispatch *gl, const struct recording *recording, size_t size, GLenum mode)
{
    gl->BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
    gl->BeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, recording->query);
    gl->BeginTransformFeedback(mode);
}

/* Returns the primitives that were written. */
static uint64_t feedback_end(const struct gl_dispatch *gl, const struct recording *recording)
{
    GLuint written = 0;
    gl->EndTransformFeedback();
    gl->EndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    gl->GetQueryObjectuiv(recording->query, GL_QUERY_RESULT, &written);
    return written;
}

static size_t vertex_size(const struct stage_outputs *outputs)
{
    return outputs->layout.words * sizeof *outputs->words;
}

static bool run_vertex_stage(const struct gl_dispatch *gl, const struct recording *recording,
                             const struct draw_elements *elements, struct stage_outputs *outputs)
{
    runs_plan(outputs, elements, MOST_BYTES / vertex_size(outputs));
    feedback_begin(gl, recording, (outputs->slots + 1) * vertex_size(outputs), GL_POINTS);
    array_for_each(run, &outputs->runs) {
        uint32_t base = elements->parts.items[run->part].base_instance;
        if (base)
            gl->DrawArraysInstancedBaseInstanceEXT(GL_POINTS, (GLint)run->first, (GLsizei)run->count,
                                                   (GLsizei)run->instances, base);
        else
            gl->DrawArraysInstanced(GL_POINTS, (GLint)run->first, (GLsizei)run->count, (GLsizei)run->instances);
    }
    return feedback_end(gl, recording) == outputs->slots;
}

static int corners_put_out(const struct gl_dispatch *gl, GLuint program, GLenum stage)
{
    if (stage == GL_GEOMETRY_SHADER)
        return mode_corners(gl_program_integer(gl, program, GL_GEOMETRY_OUTPUT_TYPE));
    return gl_program_integer(gl, program, GL_TESS_GEN_POINT_MODE)            ? 1
           : gl_program_integer(gl, program, GL_TESS_GEN_MODE) == GL_ISOLINES ? 2
                                                                              : 3;
}

/* How much comes out is not known before, so the buffer grows until there is room to spare. */
static bool run_all_stages(struct replay *replay, const struct recording *recording, const struct record *draw,
                           struct stage_outputs *outputs, struct error *error)
{
    static const GLenum modes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    bool ran = true;
    outputs->cut_short = true;
    for (size_t size = FIRST_GUESS_BYTES; ran && outputs->cut_short && size <= MOST_BYTES; size *= 16) {
        feedback_begin(replay_gl(replay), recording, size, modes[outputs->corners - 1]);
        ran = replay_execute_call(replay, draw, error);
        outputs->slots = feedback_end(replay_gl(replay), recording) * outputs->corners;
        outputs->cut_short = (outputs->slots + outputs->corners) * vertex_size(outputs) > size;
    }
    return ran;
}

/* Mesa refuses to choose any program's varyings while the bound feedback is active, even if it is paused. */
static struct variant *create_recorder(struct replay *replay, struct recorder_request request,
                                       struct output_layout *layout, struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    AUTO(state_undo) struct state_undo undo = {.gl = gl};
    if (gl->can.transform_feedback && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE)) {
        STATE_CHANGE(&undo, PauseTransformFeedback);
        state_bind_new(&undo, OBJECT_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK);
        replay_invalidate(replay);
    }
    return recorder_variant_create(replay, request, layout, error);
}

bool outputs_record(struct replay *replay, const struct record *draw, const struct draw_elements *elements,
                    struct recorder_request request, struct stage_outputs *outputs, struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    struct record_programs programs = record_programs(replay, draw);
    *outputs = (struct stage_outputs){0};
    struct variant *variant = create_recorder(replay, request, &outputs->layout, error);
    if (!variant)
        return false;
    GLuint program = variant_name(variant);
    GLenum stage = request.last_stage ? replay_last_vertex_stage(replay) : GL_VERTEX_SHADER;
    bool leaves_traces = interrupt(gl);
    for (int i = 0; i < programs.count; i++)
        leaves_traces |= program_describe(replay, programs.objects[i])->writes_memory;
    if (leaves_traces)
        replay_invalidate(replay);
    outputs->corners = stage == GL_VERTEX_SHADER ? 0 : corners_put_out(gl, program, stage);

    struct recording recording = recording_begin(gl, variant);
    disable_unfed_arrays(&recording.undo, program_describe(replay, programs.objects[0])->variables.attribute_locations,
                         variant_variables(variant), &outputs->layout.unfed);
    struct draw_guard guard = guard_begin_draw(replay, draw);
    bool done = vertex_size(outputs) > 0 && (outputs->corners ? run_all_stages(replay, &recording, draw, outputs, error)
                                                              : run_vertex_stage(gl, &recording, elements, outputs));
    guard_end_draw(replay, guard);
    size_t size = outputs->slots * vertex_size(outputs);
    done = gl_succeeded(gl) && done && (outputs->words = malloc(size + 1)) &&
           buffer_read_bound(gl, GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, outputs->words);
    recording_end(gl, &recording);
    variant_destroy(variant, gl);
    return done || fail(error, "the driver refused to record them with transform feedback; replay on another");
}

void outputs_finish(struct stage_outputs *outputs)
{
    output_layout_finish(&outputs->layout);
    array_finish(&outputs->runs);
    free(outputs->words);
    *outputs = (struct stage_outputs){0};
}

const double *output_values(const uint32_t *words, const struct output_column *column, double *values)
{
    for (int c = 0; c < column->components; c++) {
        union uniform_value word = {.u = {words[column->offset + c]}};
        values[c] = column->base == GL_FLOAT ? word.f[0] : column->base == GL_INT ? (double)word.i[0] : word.u[0];
    }
    return values;
}
