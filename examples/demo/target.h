/* A framebuffer that renders into a texture. */
#pragma once

#include <GLES3/gl3.h>

struct target {
    GLuint framebuffer, texture;
    int width, height;
};

/* With GL_DEPTH_COMPONENT16 the texture is a shadow map; any other format is a colour. Leaves both objects bound. */
struct target target_create(const char *name, GLenum format, int width, int height);

/* Gives a colour target a depth buffer. */
void target_add_depth(const struct target *target, const char *name);

/* Also sets the viewport. */
void target_bind(const struct target *target);
