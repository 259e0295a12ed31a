/* Puts copies in place of the storage buffers, atomic counters and images that a draw's shaders could write, so that
 * a repeat of the draw does the same work and changes nothing. */
#pragma once

#include "common/gl/override/program_cache.h"
#include "common/gl/state/undo.h"
#include "interposer/context.h"

/* Zeroed memory holds none. */
struct scratch_storage {
    ARRAY(GLuint) buffers, textures;
};

/* Notes the bindings that it changes in `undo`. Returns false if something could not be copied; the draw must then not
 * be repeated. GL's errors must be the shim's own. */
bool scratch_storage_bind(struct scratch_storage *scratch, struct context *context, const struct program_set *set,
                          struct state_undo *undo);

/* Deletes the copies. Undo the bindings first. */
void scratch_storage_finish(struct scratch_storage *scratch, const struct gl_dispatch *gl);

/* Each frame may copy only so much. */
void scratch_storage_next_frame(void);
