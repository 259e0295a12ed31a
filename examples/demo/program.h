/* Shader programs, and the GLSL that several of them share. */
#pragma once

#include <GLES3/gl3.h>

#define GLSL_HEADER "#version 300 es\nprecision highp float;\n"

/* Every program finds its samplers, by these names in lower case, on these texture units. */
enum { UNIT_IMAGE, UNIT_SHADOW_MAP, UNIT_BLOOM };

/* A program that declares the View block finds it at this binding. */
enum { BINDING_VIEW };

/* One triangle that covers the viewport at the far plane, with `uv` from 0 to 1. It needs no vertex buffer. */
extern const char cover_vertex_source[];

/* Leaves the program in use. */
GLuint program_create(const char *name, const char *vertex_source, const char *fragment_source);

void draw_cover(void);
