/* Sample mask, coverage, alpha-to-coverage and sample shading, left from the frame before and set again, on multisample
 * storage made in the frame. */
#define SCENE_ES 32
#include "scene.h"

static GLuint multisampled, resolved;

static void set_sample_state(const char *suffix, int step)
{
    glSampleMaski(0, 0xf ^ 1u << step % 4);
    glSampleCoverage(step % 2 ? 0.75f : 0.25f, step % 2 == 0);
    AS(suffix, glMinSampleShading)(step % 2 ? 1.0f : 0.0f);
}

static void setup(void)
{
    need_extension("GL_OES_sample_shading");
    new_program(QUAD_VS300,
                FS300 "out vec4 colour; void main() { colour = vec4(fract(uv * 23.0), 1.0, 0.25 + uv.x); }");
    new_quad();
    resolved = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    multisampled = new_framebuffer();
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    glEnable(GL_SAMPLE_MASK);
    glEnable(GL_SAMPLE_COVERAGE);
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glEnable(GL_SAMPLE_SHADING);
    set_sample_state("", 1);
}

static void frame(int n)
{
    GLfloat position[2] = {-1, -1};
    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, SIZE, SIZE);
    glGetMultisamplefv(GL_SAMPLE_POSITION, 3, position);
    EXPECT(position[0] >= 0 && position[1] <= 1);
    clear();
    draw_rect(n, 0, 56, 20);
    set_sample_state("", 2 * n);
    draw_rect(n, 22, 56, 20);
    set_sample_state("OES", 2 * n + 1);
    draw_rect(n, 44, 56, 20);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    blit_tile(resolved, 0, 1);
}
