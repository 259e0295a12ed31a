/* A context's state, as far as it differs from a new context's. */
#include "common/gl/state/pixel_store.h"
#include "common/gl/state/state_table.h"
#include "interposer/capture/save/saving.h"

/* The advanced equations cannot be set for colour and alpha apart. */
static void merge_blend_equations(struct gl_call *call, int first)
{
    if (call->args[first].u == call->args[first + 1].u)
        call->id = first ? CMD_glBlendEquationi : CMD_glBlendEquation;
}

static void save_settings(const struct gl_dispatch *gl, struct emitter *out)
{
    for (const struct capability *each = capabilities; each < capabilities + capability_count; each++)
        if (gl_provides(gl, &each->providers) && gl->IsEnabled(each->name) != each->enabled_at_first)
            (each->enabled_at_first ? emit_glDisable : emit_glEnable)(out, each->name);
    for (const struct setting *each = settings_table; each < settings_table + setting_count; each++) {
        struct gl_call call;
        if (!gl_provides(gl, &each->providers) || !setting_read(gl, each, &call) ||
            (call.id == CMD_glPolygonOffsetClampEXT && call.args[2].f == 0))
            continue;
        if (call.id == CMD_glBlendEquationSeparate)
            merge_blend_equations(&call, 0);
        emitter_write(out, &call);
    }
    for (enum pixel_direction direction = PIXELS_UNPACK; direction <= PIXELS_PACK; direction++) {
        struct pixel_store store = pixel_store_get(gl, direction);
        for (int which = 0; which < STORE_COUNT; which++)
            if (store.values[which] != (which == STORE_ALIGNMENT ? 4 : 0))
                emit_glPixelStorei(out, pixel_store_pname(gl, direction, which), store.values[which]);
    }
    GLint64 mask = UINT32_MAX;
    if (gl->can.multisample_textures)
        gl->GetInteger64i_v(GL_SAMPLE_MASK_VALUE, 0, &mask);
    if ((GLbitfield)mask != UINT32_MAX)
        emit_glSampleMaski(out, 0, mask);
}

struct blending {
    GLint enabled, equations[2], factors[4], mask[4];
};

static struct blending read_blending(const struct gl_dispatch *gl, GLuint buffer)
{
    static const GLenum factors[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA};
    struct blending blending = {.enabled = gl->IsEnabledi(GL_BLEND, buffer)};
    gl->GetIntegeri_v(GL_BLEND_EQUATION_RGB, buffer, &blending.equations[0]);
    gl->GetIntegeri_v(GL_BLEND_EQUATION_ALPHA, buffer, &blending.equations[1]);
    for (int i = 0; i < 4; i++)
        gl->GetIntegeri_v(factors[i], buffer, &blending.factors[i]);
    gl->GetIntegeri_v(GL_COLOR_WRITEMASK, buffer, blending.mask);
    return blending;
}

/* save_settings has set all draw buffers as the first one is. */
static void save_indexed_blending(const struct gl_dispatch *gl, struct emitter *out)
{
    struct blending first = read_blending(gl, 0);
    for (GLint buffer = 1; buffer < gl_integer(gl, GL_MAX_DRAW_BUFFERS); buffer++) {
        struct blending own = read_blending(gl, buffer);
        if (memcmp(&own, &first, sizeof own) == 0)
            continue;
        struct gl_call equations = {.id = CMD_glBlendEquationSeparatei,
                                    .args = {{.i = buffer}, {.i = own.equations[0]}, {.i = own.equations[1]}}};
        merge_blend_equations(&equations, 1);
        (own.enabled ? emit_glEnablei : emit_glDisablei)(out, GL_BLEND, buffer);
        emitter_write(out, &equations);
        emit_glBlendFuncSeparatei(out, buffer, own.factors[0], own.factors[1], own.factors[2], own.factors[3]);
        emit_glColorMaski(out, buffer, own.mask[0], own.mask[1], own.mask[2], own.mask[3]);
    }
}

static bool floats_equal(const GLfloat *a, const GLfloat *b, int count)
{
    while (count-- > 0)
        if (a[count] != b[count])
            return false;
    return true;
}

void save_viewports(struct context *context, struct emitter *out)
{
    const struct gl_dispatch *gl = &context->gl;
    GLint whole_viewport[4] = {0}, scissor[4] = {0}, own_scissor[4] = {0};
    GLfloat viewport[4], range[2] = {0}, own[4] = {0};
    gl->GetIntegerv(GL_VIEWPORT, whole_viewport);
    gl->GetIntegerv(GL_SCISSOR_BOX, scissor);
    gl->GetFloatv(GL_DEPTH_RANGE, range);
    emit_glViewport(out, whole_viewport[0], whole_viewport[1], whole_viewport[2], whole_viewport[3]);
    emit_glScissor(out, scissor[0], scissor[1], scissor[2], scissor[3]);
    for (int i = 0; i < 4; i++)
        viewport[i] = (GLfloat)whole_viewport[i];
    for (GLint i = 0; gl->has.OES_viewport_array && i < gl_integer(gl, GL_MAX_VIEWPORTS_OES); i++) {
        gl->GetFloati_vOES(GL_VIEWPORT, i, own);
        if (!floats_equal(own, viewport, 4))
            emit_glViewportIndexedfvOES(out, i, own);
        gl->GetFloati_vOES(GL_DEPTH_RANGE, i, own);
        if (!floats_equal(own, range, 2))
            emit_glDepthRangeIndexedfOES(out, i, own[0], own[1]);
        gl->GetIntegeri_v(GL_SCISSOR_BOX, i, own_scissor);
        if (memcmp(own_scissor, scissor, sizeof scissor) != 0)
            emit_glScissorIndexedvOES(out, i, own_scissor);
        if (gl->IsEnabledi(GL_SCISSOR_TEST, i) != gl->IsEnabled(GL_SCISSOR_TEST))
            (gl->IsEnabledi(GL_SCISSOR_TEST, i) ? emit_glEnablei : emit_glDisablei)(out, GL_SCISSOR_TEST, i);
    }
}

static void save_attribute_values(const struct context *context, struct emitter *out)
{
    const struct gl_dispatch *gl = &context->gl;
    for (GLint i = 0; i < gl_integer(gl, GL_MAX_VERTEX_ATTRIBS) && i < VERTEX_BINDINGS; i++) {
        GLfloat floats[4] = {0, 0, 0, 1};
        GLint integers[4] = {0};
        if (gl->can.integer_attributes && (context->signed_attributes >> i & 1)) {
            gl->GetVertexAttribIiv(i, GL_CURRENT_VERTEX_ATTRIB, integers);
            emit_glVertexAttribI4iv(out, i, integers);
        } else if (gl->can.integer_attributes && (context->unsigned_attributes >> i & 1)) {
            gl->GetVertexAttribIuiv(i, GL_CURRENT_VERTEX_ATTRIB, (GLuint *)integers);
            emit_glVertexAttribI4uiv(out, i, (GLuint *)integers);
        } else {
            gl->GetVertexAttribfv(i, GL_CURRENT_VERTEX_ATTRIB, floats);
            if (!floats_equal(floats, (const GLfloat[]){0, 0, 0, 1}, 4))
                emit_glVertexAttrib4fv(out, i, floats);
        }
    }
}

static void save_texture_units(struct context *context, struct emitter *out)
{
    const struct gl_dispatch *gl = &context->gl;
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE), active_in_replay = GL_TEXTURE0;
    for (GLint unit = 0; unit < gl_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS); unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        for (int i = 0; i < TEXTURE_TARGET_COUNT; i++) {
            GLenum target = texture_targets[i].target;
            GLuint texture = touch_bound(context, OBJECT_TEXTURE, bound_texture(gl, target), target);
            if (texture && active_in_replay != GL_TEXTURE0 + (GLenum)unit)
                emit_glActiveTexture(out, active_in_replay = GL_TEXTURE0 + unit);
            if (texture)
                emit_glBindTexture(out, target, texture);
        }
        GLuint sampler = gl->can.sampler_objects ? gl_integer(gl, GL_SAMPLER_BINDING) : 0;
        if (touch_bound(context, OBJECT_SAMPLER, sampler, 0))
            emit_glBindSampler(out, unit, sampler);
    }
    gl->ActiveTexture(active);
    if (active != active_in_replay)
        emit_glActiveTexture(out, active);
}

static void save_image_units(struct context *context, struct emitter *out)
{
    static const GLenum pnames[] = {GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
                                    GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};
    for (GLint unit = 0; unit < gl_integer(&context->gl, GL_MAX_IMAGE_UNITS); unit++) {
        GLint values[LENGTH(pnames)] = {0};
        for (size_t i = 0; i < LENGTH(pnames); i++)
            context->gl.GetIntegeri_v(pnames[i], unit, &values[i]);
        if (touch_bound(context, OBJECT_TEXTURE, values[0], 0))
            emit_glBindImageTexture(out, unit, values[0], values[1], values[2], values[3], values[4], values[5]);
    }
}

static void save_buffer_bindings(struct context *context, struct emitter *out)
{
    const struct gl_dispatch *gl = &context->gl;
    if (gl->can.uniform_buffers)
        save_indexed_buffers(context, out, GL_UNIFORM_BUFFER, gl_integer(gl, GL_MAX_UNIFORM_BUFFER_BINDINGS));
    if (gl->can.storage_buffers) {
        save_indexed_buffers(context, out, GL_SHADER_STORAGE_BUFFER,
                             gl_integer(gl, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS));
        save_indexed_buffers(context, out, GL_ATOMIC_COUNTER_BUFFER,
                             gl_integer(gl, GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS));
    }
    for (int i = 0; i < BUFFER_TARGET_COUNT; i++) {
        GLenum target = buffer_targets[i].target;
        GLuint buffer = target == GL_ELEMENT_ARRAY_BUFFER ? 0 : bound_buffer(gl, target);
        if (touch_bound(context, OBJECT_BUFFER, buffer, 0))
            emit_glBindBuffer(out, target, buffer);
    }
}

static void save_framebuffer_bindings(struct context *context, struct emitter *out)
{
    const struct gl_dispatch *gl = &context->gl;
    struct framebuffer_bindings bound = framebuffer_bindings_get(gl);
    if (context->draw) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
        save_buffer_choice(gl, out, GL_BACK);
        framebuffer_bindings_set(gl, bound);
    }
    touch(context, OBJECT_FRAMEBUFFER, bound.draw, 0);
    touch(context, OBJECT_FRAMEBUFFER, bound.read, 0);
    if (bound.draw)
        emit_glBindFramebuffer(out, GL_FRAMEBUFFER, bound.draw);
    if (bound.read != bound.draw)
        emit_glBindFramebuffer(out, GL_READ_FRAMEBUFFER, bound.read);
    GLuint renderbuffer = touch_bound(context, OBJECT_RENDERBUFFER, gl_integer(gl, GL_RENDERBUFFER_BINDING), 0);
    if (renderbuffer)
        emit_glBindRenderbuffer(out, GL_RENDERBUFFER, renderbuffer);
}

static void save_binding(struct context *context, struct emitter *out, enum gl_object_kind kind, GLenum pname,
                         void (*emit_bind)(struct emitter *, GLuint))
{
    GLuint name = touch_bound(context, kind, gl_integer(&context->gl, pname), 0);
    if (name)
        emit_bind(out, name);
}

static void emit_bind_feedback(struct emitter *out, GLuint name)
{
    emit_glBindTransformFeedback(out, GL_TRANSFORM_FEEDBACK, name);
}

/* What spans calls: feedback, queries, conditional rendering and debug groups. */
static void save_open_brackets(struct context *context, struct emitter *out)
{
    const struct gl_dispatch *gl = &context->gl;
    if (gl->can.transform_feedback && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
        !gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED))
        emit_glResumeTransformFeedback(out);
    ARRAY(struct query *) running = {0};
    map_for_each(entry, &context->objects[OBJECT_QUERY]) {
        struct query *query = entry->value;
        GLint current = 0;
        if (query->target)
            gl->GetQueryiv(query->target, GL_CURRENT_QUERY, &current);
        if ((GLuint)current == query->object.name)
            *array_add(&running) = query;
    }
    array_for_each(query, &running)
        emit_glBeginQuery(out, (*query)->target, touch_object(context, &(*query)->object));
    array_finish(&running);
    if (touch_bound(context, OBJECT_QUERY, context->condition_query, 0))
        emit_glBeginConditionalRenderNV(out, context->condition_query, context->condition_mode);
    for (GLint depth = gl->PushDebugGroup ? gl_integer(gl, GL_DEBUG_GROUP_STACK_DEPTH) : 0; depth > 1; depth--)
        emit_glPushDebugGroup(out, GL_DEBUG_SOURCE_APPLICATION, 0, -1, "(opened before the capture)");
}

static void save_default_objects(struct context *context)
{
    touch_object(context, object_obtain(context, OBJECT_VERTEX_ARRAY, 0));
    if (context->gl.can.transform_feedback)
        touch_object(context, object_obtain(context, OBJECT_TRANSFORM_FEEDBACK, 0));
    for (int i = 0; i < TEXTURE_TARGET_COUNT; i++)
        if (context->default_textures[i])
            touch_object(context, &context->default_textures[i]->object);
}

void save_state(struct context *context, struct emitter *out)
{
    const struct gl_dispatch *gl = &context->gl;
    save_default_objects(context);
    save_settings(gl, out);
    save_viewports(context, out);
    if (gl->BlendFunci && gl->GetIntegeri_v)
        save_indexed_blending(gl, out);
    save_attribute_values(context, out);
    save_texture_units(context, out);
    if (gl->can.image_units)
        save_image_units(context, out);
    save_framebuffer_bindings(context, out);
    if (gl->BindVertexArray)
        save_binding(context, out, OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY_BINDING, emit_glBindVertexArray);
    if (gl->BindProgramPipeline)
        save_binding(context, out, OBJECT_PROGRAM_PIPELINE, GL_PROGRAM_PIPELINE_BINDING, emit_glBindProgramPipeline);
    save_binding(context, out, OBJECT_PROGRAM, GL_CURRENT_PROGRAM, emit_glUseProgram);
    if (gl->can.transform_feedback)
        save_binding(context, out, OBJECT_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK_BINDING, emit_bind_feedback);
    save_buffer_bindings(context, out);
    save_open_brackets(context, out);
}
