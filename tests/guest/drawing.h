/* The frame that these programs draw. Its compressed texture is data that the shim must keep in a file of its own. */
#pragma once
#include "../workloads/workload.h"

#include <GLES2/gl2ext.h>

static inline void start_drawing(void)
{
    unsigned blocks[32];
    open_pbuffer(32, 32);
    glUseProgram(link_program(COVER_VS, GLSL(in vec2 uv; uniform sampler2D image; out vec4 color;
                                             void main() { color = texture(image, uv); })));
    noise_texture(16);
    fill_noise(blocks, sizeof blocks);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_ETC1_RGB8_OES, 16, 16, 0, sizeof blocks, blocks);
}

static inline void draw_frame(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 3);
    eglSwapBuffers(display, surface);
    glFinish();
}
