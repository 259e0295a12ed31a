/* The first step of glsl_parse. */
#pragma once

#include "replay/glsl/glsl.h"

/* Fills in the shader's version, prefix, tokens, directives and extensions. */
void glsl_preprocess(struct glsl_shader *shader, const char *source, struct glsl_macros macros);
