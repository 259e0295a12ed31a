/* Making and using EGLImages. */
#pragma once

#include "shape.h"

/* Of a texture or renderbuffer of the stage's context, with its contents. */
static inline EGLImageKHR image_of_object(const struct stage *stage, EGLenum target, GLuint name)
{
    static const EGLint preserved[] = {EGL_IMAGE_PRESERVED_KHR, EGL_TRUE, EGL_NONE};
    PFNEGLCREATEIMAGEKHRPROC create_image = need_function("eglCreateImageKHR");
    EGLImageKHR image =
        create_image(stage->display, stage->context, target, (EGLClientBuffer)(uintptr_t)name, preserved);
    CHECK_EGL(image != EGL_NO_IMAGE_KHR);
    return image;
}

static inline void image_destroy(const struct stage *stage, EGLImageKHR image)
{
    PFNEGLDESTROYIMAGEKHRPROC destroy_image = need_function("eglDestroyImageKHR");
    CHECK_EGL(destroy_image(stage->display, image));
}

static inline GLuint texture_of_image(GLenum target, EGLImageKHR image)
{
    need_gl_extension(target == GL_TEXTURE_2D ? "GL_OES_EGL_image" : "GL_OES_EGL_image_external");
    PFNGLEGLIMAGETARGETTEXTURE2DOESPROC attach_image = need_function("glEGLImageTargetTexture2DOES");
    GLuint texture = create_texture(target);
    attach_image(target, image);
    return texture;
}

static inline GLuint create_external_program(void)
{
    need_gl_extension("GL_OES_EGL_image_external");
    return create_program("#extension GL_OES_EGL_image_external : require\n"
                          "precision mediump float; uniform samplerExternalOES image; varying vec2 uv;\n"
                          "void main() { gl_FragColor = texture2D(image, uv); }\n");
}
