/* Pictures in which each pixel differs from its neighbours, at sizes and depths that 16-bit floats cannot tell apart.
 *
 *   kept WxH        draws once on a surface that keeps its picture, and checks it after three swaps
 *   luminance WxH   draws from a texture that can be read back only by sampling it
 *   floats WxH      shows the low bits of a float renderbuffer that was filled before the first frame; needs ES 3.0 */
#include "../shapes/shape.h"

#include <GLES3/gl3.h>

static void upload_noise(GLenum format, int channels, struct rect area)
{
    size_t size = (size_t)area.width * area.height * channels;
    GLubyte *noise = malloc(size);
    CHECK(noise, "out of memory");
    for (size_t i = 0; i < size; i++)
        noise[i] = (uint32_t)i * 0x9e3779b1u >> 24;
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, format, area.width, area.height, 0, format, GL_UNSIGNED_BYTE, noise);
    free(noise);
}

static void check_kept(const struct stage *stage)
{
    GLubyte *before = read_pixels(stage->area);
    for (int frame = 0; frame < 3; frame++)
        stage_swap(stage);
    GLubyte *after = read_pixels(stage->area);
    CHECK(memcmp(before, after, (size_t)stage->area.width * stage->area.height * 4) == 0, "the picture changed");
    free(before);
    free(after);
}

static GLuint create_float_target(struct rect area)
{
    GLuint framebuffer, renderbuffer;
    need_gl_extension("GL_EXT_color_buffer_float");
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, area.width, area.height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[]){0.123456f, 1234.567f, 98765.43f, 1});
    return framebuffer;
}

int main(int argc, char **argv)
{
    int width, height;
    CHECK(argc == 3 && sscanf(argv[2], "%dx%d", &width, &height) == 2, "give a kind and a size");
    struct stage stage = stage_on_pbuffer(open_default_display(), RGBA8_WITH_DEPTH, width, height);
    painter_create(1);
    bool floats = has_argument(argc, argv, "floats");
    GLuint float_target = floats ? create_float_target(stage.area) : 0;
    create_program("precision highp float; uniform highp sampler2D image; uniform float gain; varying vec2 uv;\n"
                   "void main() { gl_FragColor = fract(texture2D(image, uv) * gain); }\n");
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glUniform1f(glGetUniformLocation(program, "gain"), floats ? 10.0f : 0.999f);
    upload_noise(GL_LUMINANCE, 1, stage.area);
    if (has_argument(argc, argv, "kept")) {
        draw_quad(stage.area);
        check_kept(&stage);
        return 0;
    }
    for (int frame = 0; frame < 3; frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, float_target);
        if (floats)
            glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 0, 0, width, height, 0);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClear(GL_COLOR_BUFFER_BIT);
        draw_quad(stage.area);
        stage_end_frame(&stage, frame);
    }
    return 0;
}
