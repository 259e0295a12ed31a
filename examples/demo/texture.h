/* Textures, painted by code so that the demo needs no files. Each function leaves its texture bound. */
#pragma once

#include <GLES3/gl3.h>

/* Linear filtering and no contents. */
GLuint texture_create(const char *name, GLenum format, int levels, int width, int height);

/* These tile and have mipmaps. */
GLuint texture_marble(void);
GLuint texture_paving(void);
GLuint texture_clouds(void); /* red: clouds; green and blue: two mountain ranges */
