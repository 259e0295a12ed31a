/* Reads a context's state as the calls that would set it so again. A capture writes those calls to its file, and an
 * undo list (undo.h) runs them. */
#pragma once

#include "common/base/array.h"
#include "common/gl/state/state_table.h"

struct state_values {
    double of[SETTING_MAX_VALUES];
};

/* What glGet or glIsEnabled should give for a pname of the table, for one draw buffer or viewport. A context with one
 * value for all of them gives that. */
struct state_values state_get(const struct gl_dispatch *gl, GLenum pname, uint32_t index);

struct state_call {
    struct gl_call call;
    GLuint data[16]; /* what its last argument points to, if that is a pointer */
};

typedef ARRAY(struct state_call) state_call_list;

/* Runs a call, and keeps the context's shadow in step. */
void state_run(const struct gl_dispatch *gl, struct gl_call call);

/* The index of the argument that names the object to bind, or -1. */
int state_call_object(const struct gl_call *call);

/* Each of these appends calls that are to be run in order. */

void state_read_setting(const struct gl_dispatch *gl, const struct gl_setting *setting, state_call_list *out);

/* Reads what `call` would overwrite. It knows settings, bindings, a texture's or sampler's single parameters, draw and
 * read buffers, the disabling of a vertex array, and the pausing of transform feedback. Returns false for any other
 * call. */
bool state_read_before(const struct gl_dispatch *gl, const struct gl_call *call, state_call_list *out);

/* Reads every setting, current attribute and binding that is not as in a new context. */
void state_read_changed(const struct gl_dispatch *gl, state_call_list *out);

/* Makes all of those as in a new context again, apart from the viewport and the scissor box. */
void state_reset(const struct gl_dispatch *gl);
