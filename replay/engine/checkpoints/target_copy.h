/* A copy of all that the bound framebuffer holds, kept in the driver. Needs OpenGL ES 3.0. */
#pragma once

#include "replay/engine/session.h"

struct target_copy;

/* Returns NULL unless a blit is known to copy its buffers exactly: no samples, layers, floats or sRGB. */
struct target_copy *target_copy_create(struct replay *replay);

/* The same context must be current. */
void target_copy_destroy(struct target_copy *copy, struct replay *replay);

/* Roughly, in bytes. */
size_t target_copy_size(const struct target_copy *copy);

/* The same framebuffer must be bound, with the same buffers. Returns false if the driver refused. */
bool target_copy_restore(const struct target_copy *copy, struct replay *replay);
