/* Changes to GL's state that can be taken back. Zeroed memory with `gl` set has none. */
#pragma once

#include "common/base/array.h"
#include "khronos/dispatch.h"

struct changes {
    const struct gl_dispatch *gl;
    ARRAY(struct gl_call) undo;
};

/* Takes them back, the last first, and frees the list. */
void changes_undo(struct changes *changes);

/* For each draw buffer or viewport, where the capability has one for each. */
void change_capability(struct changes *changes, GLenum capability, bool enabled);

/* Notes what this setter of the state table has set now, for both faces and each draw buffer. The caller then
 * changes it. */
void change_prepare(struct changes *changes, enum gl_command_id setter);

void change_color_writes(struct changes *changes, bool enabled);
void change_to_no_depth_stencil_writes(struct changes *changes);

/* Lets nothing through but one pixel, counted as GL does; with `within_scissor`, only if the scissor test does. */
void change_to_one_pixel(struct changes *changes, int x, int y, bool within_scissor);

/* How many draw buffers have a mask and blending of their own. */
int separate_draw_buffers(const struct gl_dispatch *gl);

/* Whether the first viewport's scissor test lets the pixel through. */
bool scissor_admits(const struct gl_dispatch *gl, int x, int y);
