/* Object names picked by the program with no glGen: small ones claimed in mid-run, a large one, and one reused while
 * its old texture is still attached. */
#define SCENE_ES 30
#include "scene.h"

enum { QUAD = 1, FRAMEBUFFER = 1, REUSED = 1, FIRST_SMALL = 2, LARGE = 1000003 };

static void claim(GLuint name, uint32_t seed)
{
    glBindTexture(GL_TEXTURE_2D, name);
    nearest(GL_TEXTURE_2D);
    noise_image(seed);
}

static void setup(void)
{
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    new_program(QUAD_VS100, TEXTURE_FS100);
    glBindBuffer(GL_ARRAY_BUFFER, QUAD);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);

    claim(REUSED, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, FRAMEBUFFER);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, REUSED, 0);
    complete();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void frame(int n)
{
    const GLuint reused = REUSED;
    clear();
    glBindTexture(GL_TEXTURE_2D, REUSED);
    draw_tile(0, 4);
    glDeleteTextures(1, &reused);
    claim(REUSED, 10 + n);
    draw_tile(1, 4);

    /* The framebuffer still holds the very first texture of that name. */
    glBindFramebuffer(GL_READ_FRAMEBUFFER, FRAMEBUFFER);
    glBlitFramebuffer(0, 0, 8, 8, 48, 0, 64, 16, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);

    for (int i = 0; i <= n; i++) {
        GLuint name = i == 1 ? LARGE : FIRST_SMALL + i - (i > 1);
        if (i == n) {
            CHECK(!glIsTexture(name), "texture name %u is already taken", name);
            claim(name, 20 + n);
        }
        glBindTexture(GL_TEXTURE_2D, name);
        draw_tile(8 + i, 4);
    }
}
