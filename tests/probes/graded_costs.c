/* Draws whose order of cost is known, in two passes. Into a texture: draw 0, all vertex work. Into the window: draws
 * 1 to 4 run one shader over areas that shrink 16, 8 and 8 times. */
#include "../workloads/workload.h"

enum { SIDE = 256 };

int main(void)
{
    static const int areas[][2] = {{256, 256}, {64, 64}, {32, 16}, {8, 8}};
    GLuint framebuffer;
    open_pbuffer(SIDE, SIDE);
    GLuint vertex_work = link_program(GLSL(void main() {
                                          float a = float(gl_VertexID / 3);
                                          for (int i = 0; i < 100; i++)
                                              a = sin(a) + float(i);
                                          gl_Position = vec4(fract(a), 0.5, 0.0, 1.0);
                                      }),
                                      GLSL(out vec4 color; void main() { color = vec4(1.0); }));
    GLuint fragment_work = link_program(COVER_VS, GLSL(in vec2 uv; uniform int steps; out vec4 color; void main() {
                                            float a = uv.x;
                                            for (int i = 0; i < steps; i++)
                                                a = sin(a * 3.0) + uv.y;
                                            color = vec4(fract(a), uv, 0.5);
                                        }));
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, noise_texture(64), 0);
    for (int frame = 0; frame < 2; frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glDisable(GL_BLEND);
        glUseProgram(vertex_work);
        glDrawArrays(GL_TRIANGLES, 0, 24000);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glEnable(GL_BLEND);
        glUseProgram(fragment_work);
        glUniform1i(glGetUniformLocation(fragment_work, "steps"), 200);
        for (int i = 0; i < 4; i++) {
            glViewport(0, 0, areas[i][0], areas[i][1]);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        eglSwapBuffers(display, surface);
    }
    return glGetError() != GL_NO_ERROR;
}
