/* A copy of all that the bound framebuffer holds, kept in the driver. Needs OpenGL ES 3.0. */
#pragma once

#include "replay/engine/session.h"

struct stash;

/* Returns NULL unless a blit is known to copy its buffers exactly: no samples, layers, floats or sRGB. */
struct stash *stash_create(struct replay *replay);

/* The same context must be current. */
void stash_destroy(struct stash *stash, struct replay *replay);

/* Roughly, in bytes. */
size_t stash_size(const struct stash *stash);

/* The same framebuffer must be bound, with the same buffers. Returns false if the driver refused. */
bool stash_restore(const struct stash *stash, struct replay *replay);
