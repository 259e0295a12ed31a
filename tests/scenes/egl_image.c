/* An EGLImage made from a texture that keeps changing, seen through a 2D sibling and an external sampler; another
 * outlives its source. */
#define SCENE_ES 20
#include "scene.h"

static GLuint plain, external, source, sibling, outside, survivor;

static GLuint texture_of(GLenum target, EGLImage image)
{
    GLuint texture = new_texture(target);
    EXT(glEGLImageTargetTexture2DOES)(target, image);
    return texture;
}

static void setup(void)
{
    need_extension("GL_OES_EGL_image");
    need_extension("GL_OES_EGL_image_external");
    external = new_program(
        QUAD_VS100,
        "#extension GL_OES_EGL_image_external : require\n" FS100
        "uniform samplerExternalOES tex; void main() { gl_FragColor = vec4(texture2D(tex, uv).bgr, 1.0); }");
    plain = new_program(QUAD_VS100, TEXTURE_FS100);
    new_quad();

    source = new_texture(GL_TEXTURE_2D);
    noise_image(1);
    EGLImage image = new_image(EGL_GL_TEXTURE_2D, source);
    sibling = texture_of(GL_TEXTURE_2D, image);
    outside = texture_of(GL_TEXTURE_EXTERNAL_OES, image);

    GLuint brief = new_texture(GL_TEXTURE_2D);
    noise_image(2);
    image = new_image(EGL_GL_TEXTURE_2D, brief);
    survivor = texture_of(GL_TEXTURE_2D, image);
    eglDestroyImage(display, image);
    glDeleteTextures(1, &brief);
}

static void frame(int n)
{
    glUseProgram(plain);
    glBindTexture(GL_TEXTURE_2D, source);
    paint_row(n, 50 + n);
    glFinish();
    draw_tile(0, 2);
    glBindTexture(GL_TEXTURE_2D, sibling);
    draw_tile(1, 2);
    glBindTexture(GL_TEXTURE_2D, survivor);
    draw_tile(2, 2);
    glUseProgram(external);
    glBindTexture(GL_TEXTURE_EXTERNAL_OES, outside);
    draw_tile(3, 2);
}
