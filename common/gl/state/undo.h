/* Changes to a context's state that can be taken back exactly:
 *
 *     struct state_undo undo = {.gl = gl};
 *     STATE_CHANGE(&undo, Disable, GL_BLEND);
 *     ...
 *     state_undo(&undo);
 *
 * Each draw buffer and viewport gets its own value back, and so does what GL's queries would alter (shadow.h). */
#pragma once

#include "common/gl/state/reader.h"

struct state_undo {
    const struct gl_dispatch *gl;
    state_call_list calls; /* the last is run first */
};

/* Saves what a call that is about to run would overwrite. Returns false unless state_read_before knows the call. */
bool state_save_before(struct state_undo *undo, const struct gl_call *call);

/* Saves that, and runs the call unless it would change nothing. A call that could not be taken back is not run, and
 * gives false. */
bool state_change(struct state_undo *undo, struct gl_call call);
#define STATE_CHANGE(undo, name, ...) state_change(undo, GL_CALL(name, __VA_ARGS__))

/* Changes a setting for one draw buffer or viewport, or for all if the context has only one. */
void state_change_at(struct state_undo *undo, GLenum pname, uint32_t index, const double *values);

/* Makes a texture, buffer, renderbuffer, framebuffer or transform feedback object, and binds it. Taking that back also
 * deletes it. */
GLuint state_bind_new(struct state_undo *undo, enum gl_object_kind kind, GLenum target);

/* Adds a call of the caller's own making. If its last argument is a pointer, `data` gives the 16 words behind it. */
void state_undo_add(struct state_undo *undo, struct gl_call call, const void *data);

/* Takes back all but the first `count` of the saved calls. */
void state_undo_to(struct state_undo *undo, size_t count);

/* Takes back all, and frees the list, which may then be used again. */
void state_undo(struct state_undo *undo);
