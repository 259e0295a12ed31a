/* Transform feedback and queries. */
#include "common/gl/program/link_record.h"
#include "common/gl/program/variables.h"
#include "common/gl/state/undo.h"
#include "interposer/capture/save/saving.h"

static void emit_binding(struct emitter *out, struct indexed_buffer buffer)
{
    struct gl_call call = indexed_buffer_call(GL_TRANSFORM_FEEDBACK_BUFFER, buffer);
    emitter_write(out, &call);
}

/* The program whose outputs are fed back. `counted` is false if a geometry or tessellation shader
 * decides how much it writes, so that the counts of the draws do not tell. */
static GLuint feeding_program(struct context *context, const struct feedback *feedback, bool *counted)
{
    GLuint found = feedback->program;
    *counted = true;
    for (int stage = 0; stage < MAX_DRAW_STAGES - 1; stage++) {
        GLint name = feedback->program;
        if (!name && gl_provides(&context->gl, &pipeline_stages[stage].providers))
            context->gl.GetProgramPipelineiv(feedback->pipeline, pipeline_stages[stage].type, &name);
        const struct program *program = name ? (struct program *)object_find(context, OBJECT_PROGRAM, name) : NULL;
        if (program && link_record_stage(&program->linked, pipeline_stages[stage].type)) {
            found = name;
            *counted = stage == 0;
        }
    }
    return found;
}

/* The bytes that one vertex adds to the buffer at this index. */
static GLint64 vertex_size(const struct gl_dispatch *gl, GLuint program, GLuint index)
{
    bool interleaved = gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_BUFFER_MODE) == GL_INTERLEAVED_ATTRIBS;
    GLint64 total = 0;
    for (GLuint i = 0; i < (GLuint)gl_program_integer(gl, program, GL_TRANSFORM_FEEDBACK_VARYINGS); i++) {
        GLsizei count = 0;
        GLenum type = 0;
        gl->GetTransformFeedbackVarying(program, i, 1, NULL, &count, &type, (char[1]){0});
        const struct variable_type *known = variable_type_find(type);
        if (known && index == (interleaved ? 0 : i))
            total += (GLint64)sizeof(GLfloat) * count * known->columns * known->rows;
    }
    return total;
}

/* GL cannot be told to carry on in the middle of a buffer, so the replay binds only the part that is left.
 * feedback_after_end puts the real bindings back. */
static void skip_what_is_written(struct context *context, struct feedback *feedback, struct indexed_buffer *binding)
{
    bool counted;
    GLuint program = feeding_program(context, feedback, &counted);
    /* A running one is saved at the context's first call, which its wrapper has counted already if it is a draw. */
    uint64_t primitives = feedback->primitives;
    if (!feedback->paused)
        primitives += context->primitives_before_capture - feedback->primitives_at_resume;
    int vertices = feedback->mode == GL_TRIANGLES ? 3 : feedback->mode == GL_LINES ? 2 : 1;
    GLint64 written = (GLint64)primitives * vertices * vertex_size(&context->gl, program, binding->index);
    if (written == 0)
        return;
    GLint64 size = binding->size ?: (GLint64)buffer_describe(context, binding->name).size & ~3;
    if (!counted || feedback->shifted_count == LENGTH(feedback->shifted))
        recording_mark_object(FIDELITY_APPROXIMATE, &feedback->object,
                              "was active when the capture began, and how far it had written is an estimate");
    if (feedback->shifted_count == LENGTH(feedback->shifted))
        return;
    feedback->shifted[feedback->shifted_count++] = *binding;
    if (written < size)
        *binding = (struct indexed_buffer){binding->index, binding->name, binding->offset + written, size - written};
    else
        binding->name = 0;
}

/* Stands in for a buffer that is full, or that has lost its name: what is written to it is never seen. */
static GLuint emit_unseen_buffer(struct emitter *out, GLsizeiptr size)
{
    GLuint name = recording_spare_name();
    emit_glBindBuffer(out, GL_ARRAY_BUFFER, name);
    emit_glBufferData(out, GL_ARRAY_BUFFER, size, NULL, GL_STREAM_COPY);
    emit_glBindBuffer(out, GL_ARRAY_BUFFER, 0);
    return name;
}

static int read_feedback_bindings(const struct gl_dispatch *gl, GLuint name, struct indexed_buffer *bindings, int most)
{
    struct state_undo undo = {.gl = gl};
    int count = 0;
    if (name != (GLuint)gl_integer(gl, GL_TRANSFORM_FEEDBACK_BINDING))
        STATE_CHANGE(&undo, PauseTransformFeedback);
    STATE_CHANGE(&undo, BindTransformFeedback, GL_TRANSFORM_FEEDBACK, name);
    for (GLuint i = 0; i < indexed_buffer_count(gl, GL_TRANSFORM_FEEDBACK_BUFFER) && count < most; i++)
        count += (bindings[count] = indexed_buffer_get(gl, GL_TRANSFORM_FEEDBACK_BUFFER, i)).name != 0;
    state_undo(&undo);
    return count;
}

/* An active one is left paused; save_state resumes it if it was running. */
void save_feedback(struct context *context, struct emitter *out, struct feedback *feedback)
{
    GLuint name = feedback->object.name;
    struct indexed_buffer bindings[16];
    int count = read_feedback_bindings(&context->gl, name, bindings, LENGTH(bindings));
    feedback->shifted_count = 0;
    for (struct indexed_buffer *binding = bindings; binding < bindings + count; binding++) {
        binding->name = touch_bound(context, OBJECT_BUFFER, binding->name, 0);
        if (feedback->active && binding->name)
            skip_what_is_written(context, feedback, binding);
        if (!binding->name)
            *binding = (struct indexed_buffer){binding->index, emit_unseen_buffer(out, sizeof(GLfloat)), 0, 0};
    }
    if (feedback->active) {
        touch(context, OBJECT_PROGRAM, feedback->program, 0);
        touch(context, OBJECT_PROGRAM_PIPELINE, feedback->pipeline, 0);
    }

    if (name) {
        emit_glGenTransformFeedbacks(out, 1, &name);
        emit_glBindTransformFeedback(out, GL_TRANSFORM_FEEDBACK, name);
    }
    for (int i = 0; i < count; i++)
        emit_binding(out, bindings[i]);
    if (count)
        emit_glBindBuffer(out, GL_TRANSFORM_FEEDBACK_BUFFER, 0);
    if (feedback->active) {
        void (*use)(struct emitter *, GLuint) = feedback->program ? emit_glUseProgram : emit_glBindProgramPipeline;
        use(out, feedback->program ?: feedback->pipeline);
        emit_glBeginTransformFeedback(out, feedback->mode);
        emit_glPauseTransformFeedback(out);
        use(out, 0);
    }
    if (name)
        emit_glBindTransformFeedback(out, GL_TRANSFORM_FEEDBACK, 0);
}

void feedback_after_end(struct context *context, struct emitter *out)
{
    struct feedback *feedback = (struct feedback *)object_obtain(
        context, OBJECT_TRANSFORM_FEEDBACK, gl_integer(&context->gl, GL_TRANSFORM_FEEDBACK_BINDING));
    for (int i = 0; i < feedback->shifted_count; i++)
        emit_binding(out, feedback->shifted[i]);
    if (feedback->shifted_count)
        emit_glBindBuffer(out, GL_TRANSFORM_FEEDBACK_BUFFER, bound_buffer(&context->gl, GL_TRANSFORM_FEEDBACK_BUFFER));
    feedback->shifted_count = 0;
}

/* Only conditional rendering lets a result reach the picture without passing through the program. */
void save_query(struct context *context, struct emitter *out, const struct query *query)
{
    const struct gl_dispatch *gl = &context->gl;
    GLuint name = query->object.name, passed = 0;
    emit_glGenQueries(out, 1, &name);
    if (!query->target)
        return;
    bool is_occlusion = query->target == GL_ANY_SAMPLES_PASSED || query->target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE;
    if (is_occlusion && gl->has.NV_conditional_render && running_query(gl, query->target) != name)
        gl->GetQueryObjectuiv(name, GL_QUERY_RESULT, &passed);
    emit_glspyQueryResult(out, query->target, name, passed != 0);
}
