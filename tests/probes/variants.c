/* Eight stripes, each a draw. The argument changes one thing: adds, removes, blends, shader, renumbers or count. */
#include "../workloads/workload.h"

#define STRIPE_FS(factor)                                                                   \
    "#version 300 es\nprecision highp float;\nuniform float shade;\nuniform sampler2D t;\n" \
    "out vec4 color;\nvoid main() {\n  color = vec4(shade, " factor ", texture(t, vec2(0.5)).b, 0.5);\n}\n"

static void draw_stripe(GLuint program, int place, float shade, int vertices)
{
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "shade"), shade);
    glScissor(place * 8, 0, 8, 64);
    glDrawArrays(GL_TRIANGLES, 0, vertices);
}

int main(int count, char **words)
{
    const char *variant = count > 1 ? words[1] : "";
    GLuint texture;
    open_pbuffer(64, 64);
    if (strcmp(variant, "renumbers") == 0) {
        glCreateProgram();
        glGenTextures(1, &texture);
    }
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){0, 0, 200, 255});
    GLuint usual = link_program(COVER_VS, STRIPE_FS("0.2"));
    GLuint last = link_program(COVER_VS, strcmp(variant, "shader") == 0 ? STRIPE_FS("0.9") : STRIPE_FS("0.4"));
    glBlendFunc(GL_SRC_ALPHA, GL_ZERO);
    for (int frame = 0; frame < 3; frame++) {
        glDisable(GL_SCISSOR_TEST);
        glClear(GL_COLOR_BUFFER_BIT);
        glEnable(GL_SCISSOR_TEST);
        for (int stripe = 0; stripe < 8; stripe++) {
            (strcmp(variant, "blends") == 0 && stripe == 5 ? glEnable : glDisable)(GL_BLEND);
            if (strcmp(variant, "adds") == 0 && stripe == 3)
                draw_stripe(usual, 0, 1, 3);
            if (strcmp(variant, "removes") != 0 || stripe != 2)
                draw_stripe(stripe == 7 ? last : usual, stripe, (float)stripe / 10,
                            strcmp(variant, "count") == 0 && stripe == 4 ? 4 : 3);
        }
        eglSwapBuffers(display, surface);
    }
    return 0;
}
