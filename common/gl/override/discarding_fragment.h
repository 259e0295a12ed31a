/* Makes a fragment shader do all of its work and then discard the fragment. */
#pragma once

#include "common/gl/program/fragment_outputs.h"
#include "common/gl/program/variant.h"

/* The discard appears to depend on these `outputs` of the shader, so that no compiler can drop the work that computes
 * them. If the source defeats the rewriting, the result does not compile. The caller frees it. */
char *discarding_fragment_source(const char *source, int version, const struct fragment_outputs *outputs);

/* A variant of the program with such a shader. Returns NULL if it has no fragment stage or does not build. */
struct variant *discarding_variant(const struct gl_dispatch *gl, GLuint program, const struct bytes *record);
