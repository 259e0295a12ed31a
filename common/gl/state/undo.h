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
bool state_try_change(struct state_undo *undo, struct gl_call call) __attribute__((warn_unused_result));

/* The same for a call of our own. A setting that the context lacks is left alone. Any other call that could not be
 * taken back is a bug in glspy, and is reported. With STRICT_STATE_CHANGES in the environment, as in the tests, it
 * also aborts. */
void state_change(struct state_undo *undo, struct gl_call call);
#define STATE_CHANGE(undo, name, ...) state_change(undo, GL_CALL(name, __VA_ARGS__))

/* Changes a setting for one draw buffer or viewport, or for all if the context has only one. */
void state_change_at(struct state_undo *undo, GLenum pname, uint32_t index, const double *values);

/* The commands that generate, delete and bind the names of a kind. All are 0 for shaders, programs and fences, and
 * `bind` also where it takes no target. */
extern const struct name_commands {
    enum gl_command_id generate, delete, bind;
} name_commands[OBJECT_KIND_COUNT];

/* Keeps GL from giving out the name of a deleted texture, renderbuffer or buffer again, by binding it for a moment. */
void name_reserve(const struct gl_dispatch *gl, enum gl_object_kind kind, GLuint name);

/* Makes a texture, buffer, renderbuffer, framebuffer or transform feedback object, and binds it. Taking that back also
 * deletes it. */
GLuint state_bind_new(struct state_undo *undo, enum gl_object_kind kind, GLenum target);

/* Adds a call of the caller's own making. If its last argument is a pointer, `data` gives the 16 words behind it. */
void state_undo_add(struct state_undo *undo, struct gl_call call, const void *data);

/* Takes back all but the first `count` of the saved calls. */
void state_undo_to(struct state_undo *undo, size_t count);

/* Takes back all, and frees the list, which may then be used again. */
void state_undo(struct state_undo *undo);
