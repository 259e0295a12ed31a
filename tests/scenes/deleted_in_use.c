/* Objects deleted in set-up that live on: buffers in an unbound vertex array, images in an unbound framebuffer, and the
 * program in use. */
#define SCENE_ES 30
#include "scene.h"

static GLuint array, framebuffer, program;

static void setup(void)
{
    GLushort indices[96];
    for (int i = 0; i < 96; i++)
        indices[i] = (i + 6 * (i / 6 * 6)) % 96;
    array = new_vertex_array();
    const GLuint buffers[] = {new_cells(1), new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices)};
    glBindVertexArray(0);
    glDeleteBuffers(2, buffers);
    for (GLuint unused = array + 1; unused < array + 4; unused++)
        EXPECT(!glIsVertexArray(unused));
    if (getenv("DELETE_UNUSED_NAME")) /* GL ignores that, but the shim may be using the name */
        glDeleteVertexArrays(1, &(GLuint){array + 1});

    framebuffer = new_framebuffer();
    const GLuint texture = attach_texture(GL_COLOR_ATTACHMENT1);
    const GLuint renderbuffers[] = {attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0),
                                    attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0)};
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    complete();
    clear_all();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteRenderbuffers(2, renderbuffers);
    glDeleteTextures(1, &texture);

    /* New objects take over the freed names. */
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, 16, exact_noise(16, 2), GL_STATIC_DRAW);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers[0]);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, 2, 2);

    program = new_program(ESSL300 "in vec2 pos; in vec4 tint; out vec2 uv; uniform float depth;\n"
                                  "void main() { uv = tint.rg; gl_Position = vec4(pos, depth, 1.0); }",
                          FS300 "layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;\n"
                                "void main() { a = vec4(uv, 0.25, 1.0); b = vec4(0.75, uv, 1.0); }");
    glDeleteProgram(program);
    glEnable(GL_DEPTH_TEST);
}

static void frame(int n)
{
    GLint deleted = 0;
    glGetProgramiv(program, GL_DELETE_STATUS, &deleted);
    EXPECT(deleted);
    clear();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindVertexArray(array);
    glUniform1f(uniform(program, "depth"), 0.125f * (float)n);
    glViewport(3 * n, 2 * n, 50, 50);
    glDrawElements(GL_TRIANGLES, 36, GL_UNSIGNED_SHORT, OFFSET(n * 12 * sizeof(GLushort)));
    glBindVertexArray(0);
    for (int i = 0; i < 2; i++) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
        blit_tile(framebuffer, 3 * i, 2);
    }
}
