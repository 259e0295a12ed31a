/* Shaders that read the colour that earlier frames left on the surface, coherently and after a barrier. */
#define SCENE_ES 30
#include "scene.h"

#define FETCH_FS(extension, qualifier)                                      \
    "#version 300 es\n#extension " extension " : require\n"                 \
    "precision highp float; in vec2 uv; " qualifier " inout vec4 colour;\n" \
    "void main() { colour = vec4(fract(colour.gbr + uv.xyx * 0.375), 1.0); }"

static GLuint coherent, non_coherent;

static void setup(void)
{
    need_extension("GL_EXT_shader_framebuffer_fetch");
    need_extension("GL_EXT_shader_framebuffer_fetch_non_coherent");
    coherent = new_program(QUAD_VS300, FETCH_FS("GL_EXT_shader_framebuffer_fetch", ""));
    non_coherent =
        new_program(QUAD_VS300, FETCH_FS("GL_EXT_shader_framebuffer_fetch_non_coherent", "layout(noncoherent)"));
    new_quad();
    clear();
}

static void frame(int n)
{
    glUseProgram(coherent);
    draw_rect(5 * n, 2, 36, 40);
    glUseProgram(non_coherent);
    EXT(glFramebufferFetchBarrierEXT)();
    draw_rect(4 * n, 24, 40, 36);
}
