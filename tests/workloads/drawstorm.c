/* A frame of many small draws, five calls each: the worst case for an interposer.
 *
 *   drawstorm [FRAMES [DRAWS [IDLE_TEXTURE_MIB]]]
 *
 * IDLE_TEXTURE_MIB of textures are uploaded and never drawn, as in a game between levels.
 * With GALLIUM_NOOP=1 the driver draws nothing, which leaves the cost of the calls alone. */
#include "workload.h"

enum { MESHES = 16, TEXTURES = 32, CALLS_PER_DRAW = 5 };

static GLuint quad_mesh(GLuint vertices)
{
    static const GLushort corners[] = {0, 1, 2, 2, 1, 3};
    GLuint mesh, indices;

    glGenVertexArrays(1, &mesh);
    glBindVertexArray(mesh);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glGenBuffers(1, &indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    return mesh;
}

int main(int argc, char **argv)
{
    int frames = argc > 1 ? atoi(argv[1]) : 300;
    int draws = argc > 2 ? atoi(argv[2]) : 2000;
    int idle_mib = argc > 3 ? atoi(argv[3]) : 0;
    static const float quad[] = {0, 0, 1, 0, 0, 1, 1, 1};
    GLuint vertices, meshes[MESHES], textures[TEXTURES];
    double *frame_ms = calloc(frames, sizeof *frame_ms), slowest = 0;

    open_pbuffer(512, 512);
    GLuint program =
        link_program(GLSL(layout(location = 0) in vec2 corner; uniform mat4 place; out vec2 uv; void main() {
                         uv = corner;
                         gl_Position = place * vec4(corner, 0.0, 1.0);
                     }),
                     GLSL(in vec2 uv; uniform sampler2D image; uniform vec4 tint; out vec4 color;
                          void main() { color = tint * texture(image, uv); }));
    GLint place = glGetUniformLocation(program, "place"), tint = glGetUniformLocation(program, "tint");
    glUseProgram(program);
    glGenBuffers(1, &vertices);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBufferData(GL_ARRAY_BUFFER, sizeof quad, quad, GL_STATIC_DRAW);
    for (int i = 0; i < MESHES; i++)
        meshes[i] = quad_mesh(vertices);
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = noise_texture(64);
    for (int i = 0; i < idle_mib; i++)
        noise_texture(512);

    for (int frame = 0; frame < frames; frame++) {
        double start = now_ms();
        glClear(GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < draws; i++) {
            float x = (i * 37 + frame) % 480 / 250.f - .98f, y = i * 101 % 479 / 250.f - .98f;
            const float matrix[] = {.03f, 0, 0, 0, 0, .03f, 0, 0, 0, 0, 1, 0, x, y, 0, 1};
            const float color[] = {.5f + x / 2, .5f + y / 2, 1, 1};
            glBindVertexArray(meshes[i % MESHES]);
            glBindTexture(GL_TEXTURE_2D, textures[i % TEXTURES]);
            glUniformMatrix4fv(place, 1, GL_FALSE, matrix);
            glUniform4fv(tint, 1, color);
            glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL);
        }
        glFinish(); /* a pbuffer's swap does not wait for the frame */
        eglSwapBuffers(display, surface);
        frame_ms[frame] = now_ms() - start;
        if (frame > 0 && frame_ms[frame] > slowest)
            slowest = frame_ms[frame];
    }
    double typical = median(frame_ms, frames);
    printf("frame_ms %.4f ns_per_call %.1f slowest_frame_ms %.2f\n", typical, typical * 1e6 / (draws * CALLS_PER_DRAW),
           slowest);
    return glGetError() != GL_NO_ERROR;
}
