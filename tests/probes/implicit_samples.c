/* One pass with EXT_multisampled_render_to_texture, in the middle of which objects are used for the first time in the
 * frame: a texture that can be attached, one that can only be sampled, a compressed one and a buffer. Two triangles
 * share a slanted edge, and the draws after them lie behind. So the picture changes if the pass loses its samples or
 * its depth. */
#include "../shapes/shape.h"

enum { LATE_TEXTURES = 3 };

static GLuint create_target(void)
{
    PFNGLFRAMEBUFFERTEXTURE2DMULTISAMPLEEXTPROC attach = need_function("glFramebufferTexture2DMultisampleEXT");
    PFNGLRENDERBUFFERSTORAGEMULTISAMPLEEXTPROC store = need_function("glRenderbufferStorageMultisampleEXT");
    GLuint colors = create_texture(GL_TEXTURE_2D), depth;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    store(GL_RENDERBUFFER, 4, GL_DEPTH_COMPONENT16, WIDTH, HEIGHT);
    attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colors, 0, 4);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    CHECK(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "the framebuffer is incomplete");
    return colors;
}

static GLuint create_noise(GLenum format, uint32_t seed)
{
    struct pattern noise = pattern_from_seed(seed);
    GLuint texture = create_texture(GL_TEXTURE_2D);
    if (format == GL_COMPRESSED_RGB_S3TC_DXT1_EXT)
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, 4, 4, 0, 8, &noise);
    else
        glTexImage2D(GL_TEXTURE_2D, 0, format, TEXTURE_SIDE, TEXTURE_SIDE, 0, format, GL_UNSIGNED_BYTE, &noise);
    return texture;
}

int main(void)
{
    /* Two triangles that fill the left half, and a quad behind them that fills all. */
    static const GLfloat vertices[] = {-1, -1, 0,    0, -1, 0,    -1, 1, 0,    0, 1, 0,
                                       -1, -1, 0.5f, 1, -1, 0.5f, -1, 1, 0.5f, 1, 1, 0.5f};
    struct stage stage = stage_default();
    need_gl_extension("GL_EXT_multisampled_render_to_texture");
    struct painter painter = painter_create(1);
    const GLuint late[LATE_TEXTURES] = {create_noise(GL_RGBA, 2), create_noise(GL_LUMINANCE, 3),
                                        create_noise(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4)};
    GLuint buffers[2], framebuffer;
    glGenBuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
        glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    }
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    GLuint colors = create_target();

    for (int frame = 0; frame < 4; frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        glBindTexture(GL_TEXTURE_2D, painter.texture);
        for (int i = 0; i < 2; i++) {
            glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
            glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
            glDrawArrays(GL_TRIANGLES, i, 3);
        }
        for (int i = 0; i < LATE_TEXTURES; i++) {
            glBindTexture(GL_TEXTURE_2D, late[i]);
            glViewport(0, i * HEIGHT / 4, WIDTH, HEIGHT / 4);
            glDrawArrays(GL_TRIANGLE_STRIP, 4, 4);
        }
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDisable(GL_DEPTH_TEST);
        painter_bind(&painter);
        glBindTexture(GL_TEXTURE_2D, colors);
        glClear(GL_COLOR_BUFFER_BIT);
        draw_quad(stage.area);
        stage_end_frame(&stage, frame);
    }
    return 0;
}
