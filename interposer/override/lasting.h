/* Finds the rendering that later frames depend on, such as a glyph atlas, a simulation or a history buffer, and
 * whatever feeds those. An override that is switched on in a running program leaves that rendering alone, so that
 * switching it off brings the program back.
 *
 * A target counts as made anew, and so may be overridden, if each frame replaces it before anything reads it. */
#pragma once

#include "interposer/context.h"

/* Whether the command copies between images, and so must pass lasting_note. */
bool lasting_follows_copy(enum gl_command_id canonical);

/* Notes a draw, clear or copy that is about to run. Returns whether later frames may depend on what it writes. */
bool lasting_note(struct context *context, const struct gl_call *call);

/* These need the shim's lock. */
void lasting_next_frame(void);
void lasting_forget(void);
