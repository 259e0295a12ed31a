/* A 4x multisample renderbuffer that gains one slice of a fan per frame, so shared edges need each sample kept; it
 * stays bound across the swap. */
#define SCENE_ES 30
#include "scene.h"

static GLuint multisampled, resolved;

static GLuint target(GLsizei samples)
{
    GLuint buffer, framebuffer = new_framebuffer();
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_RGBA8, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffer);
    complete();
    return framebuffer;
}

static void setup(void)
{
    static const GLfloat rim[FRAMES][2] = {{0.9f, 0.13f},    {0.37f, 0.88f},  {-0.55f, 0.79f},
                                           {-0.93f, -0.17f}, {-0.31f, -0.9f}, {0.6f, -0.75f}};
    Vertex fan[FRAMES][3];
    for (int n = 0; n < FRAMES; n++)
        for (int i = 0; i < 3; i++) {
            fan[n][i].x = i ? rim[(n + i - 1) % FRAMES][0] : 0.0f;
            fan[n][i].y = i ? rim[(n + i - 1) % FRAMES][1] : 0.0f;
            for (int c = 0; c < 4; c++)
                fan[n][i].tint[c] = (n + 1) >> c & 1 ? 255 : 64;
        }
    new_program(TINT_VS100, TINT_FS100);
    new_buffer(GL_ARRAY_BUFFER, sizeof fan, fan);
    vertex_pointers(NULL);
    resolved = target(0);
    multisampled = target(4);
    clear();
}

static void blit(GLuint from, GLuint to)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void frame(int n)
{
    glDrawArrays(GL_TRIANGLES, 3 * n, 3);
    blit(multisampled, resolved);
    blit(resolved, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
}
