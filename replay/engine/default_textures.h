/* Texture 0, of which each context has one for each target. */
#pragma once

#include "replay/engine/session.h"

/* Made on first use; it goes with the context. Returns NULL unless `target` is a texture's. */
struct replay_object *default_texture(struct replay_context *context, GLenum target);
