/* Holds many objects or much data, and uses all of it in each frame.
 *
 *   hoard FRAMES OBJECTS [TEXTURE_MIB [compressed]]
 *
 * Half the objects are buffers, and half tiny textures. */
#include "workload.h"

enum { MIB = 1 << 20, OBJECTS_PER_DRAW = 100 };

static GLuint large_texture(int number, int is_compressed)
{
    static GLuint texels[MIB / sizeof(GLuint)];
    GLuint texture;
    for (size_t i = 0; i < MIB / sizeof(GLuint); i += number ? 1024 : 1)
        texels[i] = (GLuint)(i / 7 + number);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    if (is_compressed)
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA8_ETC2_EAC, 1024, 1024, 0, MIB, texels);
    else
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 512, 512, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return texture;
}

int main(int argc, char **argv)
{
    int frames = atoi(argv[1]), pairs = atoi(argv[2]) / 2, large_count = argc > 3 ? atoi(argv[3]) : 0;
    GLuint *buffers = calloc(pairs + 1, sizeof *buffers), *textures = calloc(pairs + large_count + 1, sizeof *textures);

    open_pbuffer(64, 64);
    glUseProgram(link_program(COVER_VS, GLSL(in vec2 uv; uniform sampler2D image; out vec4 color;
                                             void main() { color = texture(image, uv); })));
    glGenBuffers(pairs, buffers);
    for (int i = 0; i < pairs; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
        glBufferData(GL_ARRAY_BUFFER, sizeof i, &i, GL_STATIC_DRAW);
        textures[i] = noise_texture(1);
    }
    for (int i = 0; i < large_count; i++)
        textures[pairs + i] = large_texture(i, argc > 4);
    for (int frame = 0; frame < frames; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < pairs + large_count; i++) {
            glBindBuffer(GL_ARRAY_BUFFER, buffers[i < pairs ? i : pairs]);
            glBindTexture(GL_TEXTURE_2D, textures[i]);
            if (i >= pairs || i % (OBJECTS_PER_DRAW / 2) == 0)
                glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        glFinish();
        eglSwapBuffers(display, surface);
    }
    free(buffers);
    free(textures);
    return glGetError() != GL_NO_ERROR;
}
