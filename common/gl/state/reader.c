#include "common/gl/state/reader.h"

#include <math.h>

#include "common/gl/state/attachments.h"
#include "common/gl/state/shadow.h"
#include "common/gl/state/texture_parameters.h"
#include "common/gl/state/vertex_attributes.h"

static void add(state_call_list *out, struct gl_call call)
{
    array_add(out)->call = call;
}

void state_run(const struct gl_dispatch *gl, struct gl_call call)
{
    gl_call_command(&call)->invoke(gl->functions[call.id], &call);
    shadow_follow(gl->shadow, &call);
}

int state_call_object(const struct gl_call *call)
{
    for (int i = 0; i < gl_call_command(call)->param_count; i++)
        if (gl_call_object_kind(call, i) != OBJECT_NONE)
            return i;
    return -1;
}

/* Gives the values of the setting's pname number `which`. */
static void query(const struct gl_dispatch *gl, const struct gl_setting *setting, int which, uint32_t index,
                  double *values)
{
    GLenum pname = setting->pnames[which];
    GLfloat floats[SETTING_MAX_VALUES] = {0};
    GLint integers[SETTING_MAX_VALUES] = {0};
    int count = setting_values_per_pname(setting);
    bool is_float = setting_param(setting, which)->type == TYPE_FLOAT;
    if (setting->setter == CMD_glEnable) {
        values[0] = index ? gl->IsEnabledi(pname, index) : gl->IsEnabled(pname);
    } else if (!index && !is_float && count == 1) {
        values[0] = (double)state_integer(gl, pname);
    } else if (setting_has_pname(gl, pname)) {
        if (is_float)
            index ? gl->GetFloati_vOES(pname, index, floats) : gl->GetFloatv(pname, floats);
        else
            index ? gl->GetIntegeri_v(pname, index, integers) : gl->GetIntegerv(pname, integers);
        for (int i = 0; i < count; i++)
            values[i] = is_float ? (double)floats[i] : (double)integers[i];
    }
}

struct state_values state_get(const struct gl_dispatch *gl, GLenum pname, uint32_t index)
{
    const struct gl_setting *setting = setting_find(pname);
    struct state_values values = {0};
    int which = 0;
    while (setting->pnames[which] != pname)
        which++;
    query(gl, setting, which, index && index < setting_index_count(gl, setting) ? index : 0, values.of);
    return values;
}

/* The values of all the setting's pnames. */
static struct state_values setting_get(const struct gl_dispatch *gl, const struct gl_setting *setting, uint32_t index)
{
    struct state_values values = {0};
    for (size_t which = 0; which < LENGTH(setting->pnames) && setting->pnames[which]; which++)
        query(gl, setting, which, index, values.of + which);
    return values;
}

static bool are_equal(const double *a, const double *b, int count)
{
    while (count > 0 && a[count - 1] == b[count - 1])
        count--;
    return count == 0;
}

/* One call sets every index as the first one is, and others follow for those that differ. */
static void read_setting(const struct gl_dispatch *gl, const struct gl_setting *setting, bool only_changed,
                         state_call_list *out)
{
    struct state_values all = setting_get(gl, setting, 0);
    uint32_t indices = setting_index_count(gl, setting);
    for (int i = 0; setting->setter == CMD_glViewport && i < 4; i++)
        all.of[i] = (double)(int64_t)all.of[i]; /* only the indexed setter takes fractions */
    if (!only_changed || !are_equal(all.of, setting->initial, SETTING_MAX_VALUES))
        add(out, setting_call(setting, ALL_INDICES, all.of));
    for (uint32_t index = 0; indices > 1 && index < indices; index++) {
        struct state_values own = setting_get(gl, setting, index);
        if (!are_equal(own.of, all.of, SETTING_MAX_VALUES))
            add(out, setting_call(setting, index, own.of));
    }
}

void state_read_setting(const struct gl_dispatch *gl, const struct gl_setting *setting, state_call_list *out)
{
    read_setting(gl, setting, false, out);
}

static bool read_settings_before(const struct gl_dispatch *gl, const struct gl_call *call, state_call_list *out)
{
    struct setting_write writes[2];
    int count = settings_written_by(call, writes);
    for (const struct setting_write *write = writes; write < writes + count; write++) {
        bool is_indexed = write->index != ALL_INDICES;
        if (!gl_provides(gl, &write->setting->providers) ||
            (is_indexed && write->index >= setting_index_count(gl, write->setting)))
            return false;
        if (is_indexed)
            add(out, setting_call(write->setting, write->index, setting_get(gl, write->setting, write->index).of));
        else
            state_read_setting(gl, write->setting, out);
    }
    return count > 0;
}

/* The bindings of which a context has one, in the order in which they are restored. */
static const struct single_binding {
    enum gl_command_id bind;
    GLenum target, pname;
} single_bindings[] = {
    {CMD_glBindRenderbuffer, GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING},
    {CMD_glBindVertexArray, 0, GL_VERTEX_ARRAY_BINDING},
    {CMD_glBindProgramPipeline, 0, GL_PROGRAM_PIPELINE_BINDING},
    {CMD_glUseProgram, 0, GL_CURRENT_PROGRAM},
    {CMD_glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK_BINDING},
};

static struct gl_call read_single_binding(const struct gl_dispatch *gl, const struct single_binding *binding)
{
    GLuint name = gl_integer(gl, binding->pname);
    return gl_call_of(binding->bind, (const double[]){binding->target ?: name, name});
}

static void read_framebuffers(const struct gl_dispatch *gl, state_call_list *out)
{
    struct framebuffer_bindings bound = framebuffer_bindings_get(gl);
    add(out, GL_CALL(BindFramebuffer, GL_FRAMEBUFFER, bound.draw));
    if (bound.read != bound.draw)
        add(out, GL_CALL(BindFramebuffer, GL_READ_FRAMEBUFFER, bound.read));
}

static struct gl_call read_sampler(const struct gl_dispatch *gl, GLuint unit)
{
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    GLuint name = bound_sampler(gl);
    gl->ActiveTexture(active);
    return GL_CALL(BindSampler, unit, name);
}

static struct gl_call read_image_unit(const struct gl_dispatch *gl, GLuint unit)
{
    static const GLenum pnames[] = {GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
                                    GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};
    struct gl_call call = GL_CALL(BindImageTexture, unit);
    for (size_t i = 0; i < LENGTH(pnames); i++)
        call.args[1 + i].u = (GLuint)gl_integer_at(gl, pnames[i], unit);
    return call;
}

static struct gl_call read_parameter(const struct gl_dispatch *gl, const struct gl_call *call)
{
    bool of_sampler = call->id == CMD_glSamplerParameteri || call->id == CMD_glSamplerParameterf;
    struct gl_call now = *call;
    GLint integer = (GLint)call->args[2].i;
    if (gl_call_command(call)->params[2].type == TYPE_FLOAT) {
        (of_sampler ? gl->GetSamplerParameterfv : gl->GetTexParameterfv)(now.args[0].u, now.args[1].u, &now.args[2].f);
    } else {
        (of_sampler ? gl->GetSamplerParameteriv : gl->GetTexParameteriv)(now.args[0].u, now.args[1].u, &integer);
        now.args[2].i = integer;
    }
    return now;
}

bool state_read_before(const struct gl_dispatch *gl, const struct gl_call *call, state_call_list *out)
{
    GLuint first = call->args[0].u;
    switch (gl_call_canonical(call)) {
    case CMD_glActiveTexture:
        add(out, GL_CALL(ActiveTexture, gl_integer(gl, GL_ACTIVE_TEXTURE)));
        return true;
    case CMD_glBindTexture:
        add(out, GL_CALL(BindTexture, first, bound_texture(gl, first)));
        return texture_target_index(first) >= 0;
    case CMD_glBindSampler:
        add(out, read_sampler(gl, first));
        return true;
    case CMD_glBindImageTexture:
        add(out, read_image_unit(gl, first));
        return true;
    case CMD_glBindBufferBase:
    case CMD_glBindBufferRange: /* it sets the target's general binding too */
        add(out, indexed_buffer_call(first, indexed_buffer_get(gl, first, call->args[1].u)));
        __attribute__((fallthrough));
    case CMD_glBindBuffer:
        add(out, GL_CALL(BindBuffer, first, bound_buffer(gl, first)));
        return buffer_target_find(first);
    case CMD_glBindFramebuffer:
        read_framebuffers(gl, out);
        return true;
    case CMD_glDrawBuffers:
        add(out, GL_CALL(DrawBuffers));
        array_last(out)->call.args[0].i = draw_buffers_get(gl, array_last(out)->data);
        return true;
    case CMD_glReadBuffer:
        add(out, GL_CALL(ReadBuffer, read_buffer_get(gl)));
        return true;
    case CMD_glTexParameteri:
    case CMD_glTexParameterf:
    case CMD_glSamplerParameteri:
    case CMD_glSamplerParameterf:
        add(out, read_parameter(gl, call));
        return true;
    case CMD_glDisableVertexAttribArray:
        add(out, vertex_attribute_is_array(gl, first, NULL) ? GL_CALL(EnableVertexAttribArray, first) : *call);
        return true;
    case CMD_glStencilMask:
        if (gl->StencilMaskSeparate)
            return read_settings_before(gl, call, out);
        add(out, GL_CALL(StencilMask, state_integer(gl, GL_STENCIL_WRITEMASK)));
        return true;
    case CMD_glPauseTransformFeedback:
        add(out, feedback_is_running(gl) ? GL_CALL(ResumeTransformFeedback) : *call);
        return true;
    default:
        for (size_t i = 0; i < LENGTH(single_bindings); i++) {
            if (single_bindings[i].bind == gl_call_canonical(call)) {
                add(out, read_single_binding(gl, &single_bindings[i]));
                return true;
            }
        }
        return read_settings_before(gl, call, out);
    }
}

static bool add_if_bound(state_call_list *out, struct gl_call bind)
{
    bool is_bound = bind.args[state_call_object(&bind)].u;
    if (is_bound)
        add(out, bind);
    return is_bound;
}

static void read_current_attributes(const struct gl_dispatch *gl, state_call_list *out)
{
    for (GLint i = 0, count = gl_integer(gl, GL_MAX_VERTEX_ATTRIBS); i < count && i < 32; i++) {
        GLenum type = !gl->can.integer_attributes                ? GL_FLOAT
                      : gl->shadow->signed_attributes >> i & 1   ? GL_INT
                      : gl->shadow->unsigned_attributes >> i & 1 ? GL_UNSIGNED_INT
                                                                 : GL_FLOAT;
        double arguments[5] = {i};
        vertex_attribute_constant(gl, i, type, arguments + 1);
        if (type != GL_FLOAT)
            add(out, gl_call_of(type == GL_INT ? CMD_glVertexAttribI4i : CMD_glVertexAttribI4ui, arguments));
        else if (!are_equal(arguments + 1, (const double[]){0, 0, 0, 1}, 4))
            add(out, gl_call_of(CMD_glVertexAttrib4f, arguments));
    }
}

static void read_texture_units(const struct gl_dispatch *gl, state_call_list *out)
{
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE), last_selected = GL_TEXTURE0;
    for (GLint unit = 0, count = gl_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS); unit < count; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        for (int i = 0; i < TEXTURE_TARGET_COUNT; i++) {
            GLuint texture = bound_texture(gl, texture_targets[i].target);
            if (texture && last_selected != GL_TEXTURE0 + (GLenum)unit)
                add(out, GL_CALL(ActiveTexture, last_selected = GL_TEXTURE0 + unit));
            if (texture)
                add(out, GL_CALL(BindTexture, texture_targets[i].target, texture));
        }
        add_if_bound(out, GL_CALL(BindSampler, unit, bound_sampler(gl)));
    }
    gl->ActiveTexture(active);
    if (active != last_selected)
        add(out, GL_CALL(ActiveTexture, active));
}

/* The element buffer belongs to the vertex array, and the indexed feedback buffers to the feedback object. */
static void read_buffer_bindings(const struct gl_dispatch *gl, state_call_list *out)
{
    for (const struct binding_point *point = buffer_targets; point < buffer_targets + BUFFER_TARGET_COUNT; point++) {
        GLenum target = point->target;
        GLuint count = target == GL_TRANSFORM_FEEDBACK_BUFFER ? 0 : indexed_buffer_count(gl, target);
        bool is_overwritten = false;
        for (GLuint index = 0; index < count; index++)
            is_overwritten |= add_if_bound(out, indexed_buffer_call(target, indexed_buffer_get(gl, target, index)));
        if (target != GL_ELEMENT_ARRAY_BUFFER && (is_overwritten || bound_buffer(gl, target)))
            add(out, GL_CALL(BindBuffer, target, bound_buffer(gl, target)));
    }
}

void state_read_changed(const struct gl_dispatch *gl, state_call_list *out)
{
    for (const struct gl_setting *setting = NULL; (setting = setting_next(gl, setting));)
        read_setting(gl, setting, true, out);
    read_current_attributes(gl, out);
    read_texture_units(gl, out);
    for (GLint unit = 0, count = gl->can.image_units ? gl_integer(gl, GL_MAX_IMAGE_UNITS) : 0; unit < count; unit++)
        add_if_bound(out, read_image_unit(gl, unit));
    struct framebuffer_bindings bound = framebuffer_bindings_get(gl);
    if (bound.draw || bound.read)
        read_framebuffers(gl, out);
    for (size_t i = 0; i < LENGTH(single_bindings); i++)
        if (gl->functions[single_bindings[i].bind])
            add_if_bound(out, read_single_binding(gl, &single_bindings[i]));
    read_buffer_bindings(gl, out);
}

void state_reset(const struct gl_dispatch *gl)
{
    AUTO_FREE state_call_list changed = {0};
    state_read_changed(gl, &changed);
    gl->ActiveTexture(GL_TEXTURE0);
    array_for_each(each, &changed) {
        int object = state_call_object(&each->call);
        if (object >= 0)
            each->call.args[object].u = 0;
        if (object >= 0 || each->call.id == CMD_glActiveTexture)
            state_run(gl, each->call);
        else if (command_sets_current_attribute(each->call.id))
            state_run(gl, GL_CALL(VertexAttrib4f, each->call.args[0].u, 0, 0, 0, 1));
    }
    gl->ActiveTexture(GL_TEXTURE0);
    for (const struct gl_setting *setting = NULL; (setting = setting_next(gl, setting));)
        if (!isnan(setting->initial[0]))
            state_run(gl, setting_call(setting, ALL_INDICES, setting->initial));
}
