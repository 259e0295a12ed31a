/* Desktop OpenGL's direct state access names the object that other calls find bound. */
#pragma once

#include "interposer/context.h"

/* If the call clears, blits or attaches to framebuffers that it names, rewrites it as the call that would do the same
 * to bound ones, and puts their names in `bindings`. Returns whether it did. */
bool framebuffer_call_as_bound(struct gl_call *call, struct framebuffer_bindings *bindings);
