/* Sends new vertices and a new picture in every frame, as a video player with an interface does.
 *
 *   streaming [FRAMES]
 *
 * The picture is smooth, and so compresses. */
#include "workload.h"

enum { SIDE = 512, SPRITES = 8192, BATCHES = 16 };

int main(int argc, char **argv)
{
    static GLubyte picture[SIDE][SIDE][4];
    static float corners[SPRITES][3][2];
    int frames = argc > 1 ? atoi(argv[1]) : 300;
    double *frame_ms = calloc(frames, sizeof *frame_ms);
    GLuint buffer;

    open_pbuffer(SIDE, SIDE);
    glUseProgram(link_program(
        GLSL(layout(location = 0) in vec2 corner; out vec2 uv; void main() {
            uv = corner * 0.5 + 0.5;
            gl_Position = vec4(corner, 0.0, 1.0);
        }),
        GLSL(in vec2 uv; uniform sampler2D image; out vec4 color; void main() { color = texture(image, uv); })));
    noise_texture(SIDE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    for (int frame = 0; frame < frames; frame++) {
        double start = now_ms();
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                memcpy(picture[y][x], (GLubyte[]){(x + frame) / 2, (y + frame / 3) / 2, x * y / 1024, 255}, 4);
        for (int i = 0; i < SPRITES * 3; i++) {
            corners[i / 3][i % 3][0] = (float)((i / 3 * 37 + frame) % 480 + (i % 3 == 1) * 6) / 250 - .98f;
            corners[i / 3][i % 3][1] = (float)(i / 3 * 101 % 479 + (i % 3 == 2) * 6) / 250 - .98f;
        }
        glClear(GL_COLOR_BUFFER_BIT);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, picture);
        for (int batch = 0; batch < BATCHES; batch++) {
            glBufferData(GL_ARRAY_BUFFER, sizeof corners / BATCHES, corners[batch * SPRITES / BATCHES], GL_STREAM_DRAW);
            glDrawArrays(GL_TRIANGLES, 0, 3 * SPRITES / BATCHES);
        }
        glFinish();
        eglSwapBuffers(display, surface);
        frame_ms[frame] = now_ms() - start;
    }
    printf("frame_ms %.4f\n", median(frame_ms, frames));
    free(frame_ms);
    return glGetError() != GL_NO_ERROR;
}
