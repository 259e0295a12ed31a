#include "replay/questions/trial/changes.h"

#include "common/gl/state/state_table.h"

void changes_undo(struct changes *changes)
{
    while (changes->undo.count) {
        struct gl_call *call = &changes->undo.items[--changes->undo.count];
        gl_call_command(call)->invoke(changes->gl->functions[call->id], call);
    }
    array_finish(&changes->undo);
}

int separate_draw_buffers(const struct gl_dispatch *gl)
{
    return gl->BlendFunci && gl->GetIntegeri_v ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 1;
}

static int viewport_count(const struct gl_dispatch *gl)
{
    return gl->has.OES_viewport_array ? gl_integer(gl, GL_MAX_VIEWPORTS_OES) : 1;
}

static void set_one(struct changes *changes, GLenum capability, int index, int count, bool enabled)
{
    const struct gl_dispatch *gl = changes->gl;
    if ((count > 1 ? gl->IsEnabledi(capability, index) : gl->IsEnabled(capability)) == enabled)
        return;
    const enum gl_command_id setters[2][2] = {{CMD_glDisable, CMD_glEnable}, {CMD_glDisablei, CMD_glEnablei}};
    struct gl_call call = {.id = setters[count > 1][enabled], .args = {{.u = capability}, {.i = index}}};
    gl_call_command(&call)->invoke(gl->functions[call.id], &call);
    call.id = setters[count > 1][!enabled];
    *array_add(&changes->undo) = call;
}

void change_capability(struct changes *changes, GLenum capability, bool enabled)
{
    int count = capability == GL_BLEND          ? separate_draw_buffers(changes->gl)
                : capability == GL_SCISSOR_TEST ? viewport_count(changes->gl)
                                                : 1;
    for (int i = 0; i < count; i++)
        set_one(changes, capability, i, count, enabled);
}

/* Those draw buffers whose values differ from the first one's, which `first` sets for all. */
static void prepare_other_buffers(struct changes *changes, const struct setting *setting, const struct gl_call *first)
{
    enum gl_command_id id = setting->setter == CMD_glColorMask               ? CMD_glColorMaski
                            : setting->setter == CMD_glBlendFuncSeparate     ? CMD_glBlendFuncSeparatei
                            : setting->setter == CMD_glBlendEquationSeparate ? CMD_glBlendEquationSeparatei
                                                                             : CMD_COUNT;
    for (int buffer = id == CMD_COUNT ? 0 : separate_draw_buffers(changes->gl) - 1; buffer > 0; buffer--) {
        struct gl_call call = {.id = id, .args[0].i = buffer};
        GLint values[4] = {0};
        bool differs = false;
        for (int i = 0; i < gl_call_command(first)->param_count; i++) {
            if (setting->pnames[i])
                changes->gl->GetIntegeri_v(setting->pnames[i], buffer, &values[i]);
            call.args[i + 1].i = values[i];
            differs |= values[i] != first->args[i].i;
        }
        if (differs)
            *array_add(&changes->undo) = call;
    }
}

/* glBlendEquationSeparate refuses the advanced equations. */
static bool is_advanced_equation(const struct gl_call *call)
{
    return call->id == CMD_glBlendEquationSeparate && call->args[0].u >= GL_MULTIPLY;
}

void change_prepare(struct changes *changes, enum gl_command_id setter)
{
    for (const struct setting *setting = settings_table; setting < settings_table + setting_count; setting++) {
        if (setting->setter != setter)
            continue;
        struct gl_call call;
        setting_read(changes->gl, setting, &call);
        if (is_advanced_equation(&call))
            call.id = CMD_glBlendEquation;
        else
            prepare_other_buffers(changes, setting, &call);
        *array_add(&changes->undo) = call;
    }
}

void change_color_writes(struct changes *changes, bool enabled)
{
    change_prepare(changes, CMD_glColorMask);
    changes->gl->ColorMask(enabled, enabled, enabled, enabled);
}

void change_to_no_depth_stencil_writes(struct changes *changes)
{
    change_prepare(changes, CMD_glDepthMask);
    change_prepare(changes, CMD_glStencilMaskSeparate);
    changes->gl->DepthMask(GL_FALSE);
    changes->gl->StencilMask(0);
}

static bool box_holds(const GLint box[4], int x, int y)
{
    return x >= box[0] && y >= box[1] && (int64_t)x - box[0] < box[2] && (int64_t)y - box[1] < box[3];
}

bool scissor_admits(const struct gl_dispatch *gl, int x, int y)
{
    GLint box[4];
    gl->GetIntegerv(GL_SCISSOR_BOX, box);
    return !gl->IsEnabled(GL_SCISSOR_TEST) || box_holds(box, x, y);
}

void change_to_one_pixel(struct changes *changes, int x, int y, bool within_scissor)
{
    const struct gl_dispatch *gl = changes->gl;
    GLint box[4];
    int count = viewport_count(gl);
    if (count == 1) {
        int side = !within_scissor || scissor_admits(gl, x, y);
        gl->GetIntegerv(GL_SCISSOR_BOX, box);
        *array_add(&changes->undo) =
            (struct gl_call){.id = CMD_glScissor, .args = {{.i = box[0]}, {.i = box[1]}, {.i = box[2]}, {.i = box[3]}}};
        gl->Scissor(x, y, side, side);
    }
    for (int i = 0; count > 1 && i < count; i++) {
        gl->GetIntegeri_v(GL_SCISSOR_BOX, i, box);
        int side = !within_scissor || !gl->IsEnabledi(GL_SCISSOR_TEST, i) || box_holds(box, x, y);
        *array_add(&changes->undo) =
            (struct gl_call){.id = CMD_glScissorIndexedOES,
                             .args = {{.i = i}, {.i = box[0]}, {.i = box[1]}, {.i = box[2]}, {.i = box[3]}}};
        gl->ScissorIndexedOES(i, x, y, side, side);
    }
    change_capability(changes, GL_SCISSOR_TEST, true);
}
