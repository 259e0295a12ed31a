#include "common/gl/image/surface_format.h"

struct surface_format surface_format_of(const struct egl_dispatch *egl, EGLDisplay display, EGLConfig config)
{
    struct surface_format format = {0};
    EGLint component_type = 0;
    egl->GetConfigAttrib(display, config, EGL_RED_SIZE, &format.red);
    egl->GetConfigAttrib(display, config, EGL_GREEN_SIZE, &format.green);
    egl->GetConfigAttrib(display, config, EGL_BLUE_SIZE, &format.blue);
    egl->GetConfigAttrib(display, config, EGL_ALPHA_SIZE, &format.alpha);
    egl->GetConfigAttrib(display, config, EGL_DEPTH_SIZE, &format.depth);
    egl->GetConfigAttrib(display, config, EGL_STENCIL_SIZE, &format.stencil);
    egl->GetConfigAttrib(display, config, EGL_SAMPLES, &format.samples);
    if (extension_listed(egl->QueryString(display, EGL_EXTENSIONS), "EGL_EXT_pixel_format_float"))
        egl->GetConfigAttrib(display, config, EGL_COLOR_COMPONENT_TYPE_EXT, &component_type);
    format.is_float = component_type == EGL_COLOR_COMPONENT_TYPE_FLOAT_EXT;
    return format;
}

bool surface_image(const struct surface_format *format, int width, int height, GLenum aspect, struct gl_image *image)
{
    *image = (struct gl_image){
        .target = GL_FRAMEBUFFER,
        .attachment = GL_BACK,
        .width = width,
        .height = height,
        .samples = format->samples,
        .format = aspect == GL_COLOR ? gl_format_for_color(format->red, format->alpha, format->is_float, format->srgb)
                                     : gl_format_for_depth_stencil(format->depth, format->stencil, false),
    };
    return aspect == GL_COLOR || (aspect == GL_DEPTH ? format->depth : format->stencil);
}
