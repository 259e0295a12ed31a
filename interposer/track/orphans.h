/* An orphan is a buffer that the program has deleted while a vertex array or a texture still holds it. GL gives no way
 * to its contents, and reading them before the delete would make the program wait for the GPU. So a vertex array of
 * ours holds it as its element buffer, through which a capture can read it. All of this needs the shim's lock. */
#pragma once

#include "interposer/track/objects.h"

/* Call just before the buffer is deleted. */
void orphan_keep(struct context *context, struct buffer *buffer);

/* Reads an orphan into `buffer->kept`, if this context has kept it. */
void orphan_read(struct context *context, struct buffer *buffer);

/* Lets go of the orphans that only we still hold. */
void orphans_sweep(struct context *context);

/* The orphan that the vertex array of this name holds for us, or NULL if that is not ours. */
struct buffer *orphan_kept_by(const struct context *context, GLuint vertex_array);

/* Until the program uses a barrier, nothing that its shaders wrote to a buffer is defined for a later draw. */
void orphans_note_barrier(void);
