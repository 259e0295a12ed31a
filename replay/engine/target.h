/* The framebuffer or surface that the replay's record draws to, or shows if it is a frame's picture. */
#pragma once

#include "replay/engine/session.h"

/* One of the two is NULL. */
struct target {
    const struct replay_object *framebuffer;
    const struct replay_surface *surface;
    uint32_t surface_id;
};

bool target_find(struct replay *replay, struct target *target, struct error *error);

/* The one that the current context draws to, whatever the record is. */
bool target_find_bound(struct replay *replay, struct target *target, struct error *error);

/* Returns false if it has no such buffer. `color` is 0 for depth and stencil. */
bool target_image(struct replay *replay, struct target target, GLenum aspect, int color, struct gl_image *image);

struct extent {
    int width, height;
};

/* The part that all its buffers have. It must be bound. */
struct extent target_extent(struct replay *replay, struct target target);
