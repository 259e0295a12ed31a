#include "common/gl/state/shadow.h"

const struct state_shadow new_context_shadow = {.stencil = {{0, UINT32_MAX, UINT32_MAX}, {0, UINT32_MAX, UINT32_MAX}}};

bool command_sets_current_attribute(enum gl_command_id id)
{
    /* The registry lists the eight for floats in a row, and the four for integers. */
    _Static_assert(CMD_glVertexAttrib4fv - CMD_glVertexAttrib1f == 7, "");
    _Static_assert(CMD_glVertexAttribI4uiv - CMD_glVertexAttribI4i == 3, "");
    return (id >= CMD_glVertexAttrib1f && id <= CMD_glVertexAttrib4fv) ||
           (id >= CMD_glVertexAttribI4i && id <= CMD_glVertexAttribI4uiv);
}

void shadow_follow(struct state_shadow *shadow, const struct gl_call *call)
{
    const union gl_value *args = call->args;
    if (call->id == CMD_glStencilFunc) {
        shadow_stencil_func(shadow, GL_FRONT_AND_BACK, args[0].u, args[1].i, args[2].u);
    } else if (call->id == CMD_glStencilFuncSeparate) {
        shadow_stencil_func(shadow, args[0].u, args[1].u, args[2].i, args[3].u);
    } else if (call->id == CMD_glStencilMask) {
        shadow_stencil_mask(shadow, GL_FRONT_AND_BACK, args[0].u);
    } else if (call->id == CMD_glStencilMaskSeparate) {
        shadow_stencil_mask(shadow, args[0].u, args[1].u);
    } else if (call->id == CMD_glClearStencil) {
        shadow->stencil_clear_value = args[0].i;
    } else if (command_sets_current_attribute(call->id) && args[0].u < 32) {
        uint32_t bit = 1u << args[0].u;
        enum gl_type type = gl_call_command(call)->params[1].type;
        shadow->signed_attributes = (shadow->signed_attributes & ~bit) | (type == TYPE_INT ? bit : 0);
        shadow->unsigned_attributes = (shadow->unsigned_attributes & ~bit) | (type == TYPE_UINT ? bit : 0);
    }
}

int64_t state_integer(const struct gl_dispatch *gl, GLenum pname)
{
    GLint64 mask = 0;
    GLdouble exact = 0;
    /* Display lists and glPopAttrib change desktop OpenGL's state behind the copy, but a double holds any mask. */
    if (gl->GetDoublev && pname != GL_SAMPLE_MASK_VALUE) {
        gl->GetDoublev(pname, &exact);
        return (int64_t)exact;
    }
    switch (pname) {
    case GL_STENCIL_REF:
    case GL_STENCIL_BACK_REF:
        return gl->shadow->stencil[pname == GL_STENCIL_BACK_REF].reference;
    case GL_STENCIL_VALUE_MASK:
    case GL_STENCIL_BACK_VALUE_MASK:
        return gl->shadow->stencil[pname == GL_STENCIL_BACK_VALUE_MASK].value_mask;
    case GL_STENCIL_WRITEMASK:
    case GL_STENCIL_BACK_WRITEMASK:
        return gl->shadow->stencil[pname == GL_STENCIL_BACK_WRITEMASK].write_mask;
    case GL_STENCIL_CLEAR_VALUE:
        return gl->shadow->stencil_clear_value;
    case GL_SAMPLE_MASK_VALUE: /* it needs no copy, only a query wide enough */
        gl->GetInteger64i_v(pname, 0, &mask);
        return (GLbitfield)mask;
    default:
        return gl_integer(gl, pname);
    }
}
