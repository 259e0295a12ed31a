/* Immutable storage taken from an EGLImage, and an external texture read from a version 3.00 shader. */
#define SCENE_ES 30
#include "scene.h"

static GLuint plain, external, source, immutable;

static void setup(void)
{
    need_extension("GL_EXT_EGL_image_storage");
    need_extension("GL_OES_EGL_image_external_essl3");
    plain = new_program(QUAD_VS100, TEXTURE_FS100);
    external =
        new_program(QUAD_VS300, "#version 300 es\n#extension GL_OES_EGL_image_external_essl3 : require\n"
                                "precision highp float; in vec2 uv; uniform samplerExternalOES tex; out vec4 colour;\n"
                                "void main() { colour = texelFetch(tex, ivec2(uv.yx * 8.0), 0); }");
    new_quad();
    source = new_texture(GL_TEXTURE_2D);
    noise_image(1);
    EGLImage image = new_image(EGL_GL_TEXTURE_2D, source);
    immutable = new_texture(GL_TEXTURE_2D);
    EXT(glEGLImageTargetTexStorageEXT)(GL_TEXTURE_2D, image, NULL);
    new_texture(GL_TEXTURE_EXTERNAL_OES);
    EXT(glEGLImageTargetTexture2DOES)(GL_TEXTURE_EXTERNAL_OES, image);
}

static void frame(int n)
{
    glBindTexture(GL_TEXTURE_2D, source);
    paint_row(n, 10 + n);
    glFinish();
    glUseProgram(external);
    draw_rect(0, 0, SIZE, 32);
    glUseProgram(plain);
    glBindTexture(GL_TEXTURE_2D, immutable);
    draw_tile(2, 2);

    EGLImage image = new_image(EGL_GL_TEXTURE_2D, source);
    GLuint brief = new_texture(GL_TEXTURE_2D);
    EXT(glEGLImageTargetTexStorageEXT)(GL_TEXTURE_2D, image, (const GLint[]){GL_NONE});
    draw_tile(3, 2);
    glDeleteTextures(1, &brief);
    eglDestroyImage(display, image);
}
