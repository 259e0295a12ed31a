/* The textures that a draw samples and that are incomplete, and so give opaque black. */
#pragma once

#include "replay/engine/replay.h"

struct incomplete_texture {
    char uniform[64]; /* the sampler in the shader */
    int unit;
    GLenum target;
    bool is_plain;           /* a sampler2D or samplerCube */
    GLuint texture, sampler; /* the program's names; `texture` is 0 if none is bound, `sampler` if none overrides it */
    GLenum parameter;        /* the one to change, such as GL_TEXTURE_MIN_FILTER; 0 if the images are at fault */
    bool tolerated;          /* the specification forbids it, but common drivers sample it all the same */
    char cause[192];         /* "it has no level 1, which its filter GL_NEAREST_MIPMAP_LINEAR needs" */
    const char *fix;         /* "call glGenerateMipmap, or set GL_TEXTURE_MIN_FILTER to GL_LINEAR" */
};

typedef ARRAY(struct incomplete_texture) incomplete_list;

/* Appends those of the draw at which the replay stands. It changes no state. The caller finishes the array. */
void incomplete_textures_find(struct replay *replay, incomplete_list *list);
