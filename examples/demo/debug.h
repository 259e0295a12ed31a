/* Names for passes and objects, for a debugger to show. Without GL_KHR_debug these do nothing. */
#pragma once

#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>

/* Needs a current context. */
void debug_init(void);

void debug_group_push(const char *name);
void debug_group_pop(void);
void debug_label(GLenum type, GLuint object, const char *name);
