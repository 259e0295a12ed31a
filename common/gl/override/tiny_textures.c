#include "common/gl/override/tiny_textures.h"

#include "common/gl/image/image.h"
#include "common/gl/image/readback.h"
#include "common/gl/state/pixel_store.h"
#include "gl_other_enums.h"

enum { SIDE = 2, TEXELS = SIDE * SIDE };

/* Red, green, blue and yellow. Shadow maps hold the far plane, so nothing is in shadow. */
static const GLubyte colors[TEXELS][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 0, 255}};
static const GLbyte signed_colors[TEXELS][4] = {
    {127, 0, 0, 127}, {0, 127, 0, 127}, {0, 0, 127, 127}, {127, 127, 0, 127}};
static const GLushort depths[TEXELS] = {UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX};

static const struct {
    GLenum internal;
    const void *texels;
} contents[SAMPLED_KIND_COUNT] = {
    [SAMPLED_FLOAT] = {GL_RGBA8, colors},
    [SAMPLED_INT] = {GL_RGBA8I, signed_colors},
    [SAMPLED_UINT] = {GL_RGBA8UI, colors},
    [SAMPLED_SHADOW] = {GL_DEPTH_COMPONENT16, depths},
};

static void upload(const struct gl_dispatch *gl, GLenum target, enum sampled_kind kind)
{
    struct gl_format format = gl_format_describe(contents[kind].internal, 0, 0);
    GLenum internal = gl->can.sized_texture_formats ? format.internal : format.format;
    int layers = target == GL_TEXTURE_CUBE_MAP || target == GL_TEXTURE_CUBE_MAP_ARRAY ? CUBE_FACES : 1;
    if (texture_target_is_layered(target))
        gl->TexImage3D(target, 0, internal, SIDE, SIDE, layers, 0, format.format, format.type, NULL);
    for (int layer = 0; layer < layers; layer++) {
        if (texture_target_is_layered(target))
            gl->TexSubImage3D(target, 0, 0, 0, layer, SIDE, SIDE, 1, format.format, format.type, contents[kind].texels);
        else if (target == GL_TEXTURE_1D)
            gl->TexImage1D(target, 0, internal, SIDE, 0, format.format, format.type, contents[kind].texels);
        else
            gl->TexImage2D(target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer : target, 0,
                           internal, SIDE, SIDE, 0, format.format, format.type, contents[kind].texels);
    }
    GLint filter = kind == SAMPLED_FLOAT ? GL_LINEAR : GL_NEAREST;
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    if (gl->can.texture_max_level)
        gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0); /* complete under a sampler that wants mipmaps */
    if (kind == SAMPLED_SHADOW)
        gl->TexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

/* A multisample texture cannot be uploaded, and a clear would depend on the program's state, so a swizzle makes it
 * yellow. */
static void define_multisample(const struct gl_dispatch *gl, GLenum target, enum sampled_kind kind)
{
    if (target == GL_TEXTURE_2D_MULTISAMPLE)
        gl->TexStorage2DMultisample(target, 1, contents[kind].internal, SIDE, SIDE, GL_TRUE);
    else
        gl->TexStorage3DMultisample(target, 1, contents[kind].internal, SIDE, SIDE, 1, GL_TRUE);
    for (int channel = 0; channel < 4; channel++)
        gl->TexParameteri(target, GL_TEXTURE_SWIZZLE_R + channel, colors[TEXELS - 1][channel] ? GL_ONE : GL_ZERO);
}

static void define_buffer(const struct gl_dispatch *gl, enum sampled_kind kind)
{
    GLuint previous = bound_buffer(gl, GL_TEXTURE_BUFFER), buffer;
    gl->GenBuffers(1, &buffer);
    gl->BindBuffer(GL_TEXTURE_BUFFER, buffer);
    gl->BufferData(GL_TEXTURE_BUFFER, sizeof colors, contents[kind].texels, GL_STATIC_DRAW);
    gl->TexBuffer(GL_TEXTURE_BUFFER, contents[kind].internal, buffer);
    gl->BindBuffer(GL_TEXTURE_BUFFER, previous);
    gl->DeleteBuffers(1, &buffer);
}

static bool define_external(const struct gl_dispatch *gl, const struct egl_dispatch *egl)
{
    if (!egl->CreateImageKHR)
        return false;
    GLuint previous = bound_texture(gl, GL_TEXTURE_2D), source;
    gl->GenTextures(1, &source);
    gl->BindTexture(GL_TEXTURE_2D, source);
    upload(gl, GL_TEXTURE_2D, SAMPLED_FLOAT);
    gl->BindTexture(GL_TEXTURE_2D, previous);
    EGLDisplay display = egl->GetCurrentDisplay();
    EGLImageKHR image = egl->CreateImageKHR(display, egl->GetCurrentContext(), EGL_GL_TEXTURE_2D_KHR,
                                            (EGLClientBuffer)(uintptr_t)source,
                                            (const EGLint[]){EGL_IMAGE_PRESERVED_KHR, EGL_TRUE, EGL_NONE});
    if (image) {
        gl->EGLImageTargetTexture2DOES(GL_TEXTURE_EXTERNAL_OES, image);
        egl->DestroyImageKHR(display, image);
    }
    gl->DeleteTextures(1, &source);
    return image;
}

static GLuint create(const struct gl_dispatch *gl, const struct egl_dispatch *egl, GLenum target,
                     enum sampled_kind kind)
{
    struct pixel_store store = pixel_store_tighten(gl, PIXELS_UNPACK);
    GLuint previous = bound_texture(gl, target), name;
    bool defined = true;
    gl->GenTextures(1, &name);
    gl->BindTexture(target, name);
    if (target == GL_TEXTURE_EXTERNAL_OES)
        defined = define_external(gl, egl);
    else if (target == GL_TEXTURE_BUFFER)
        define_buffer(gl, kind);
    else if (texture_target_is_multisample(target) && !gl->TexStorage2DMultisample)
        defined = false;
    else if (texture_target_is_multisample(target))
        define_multisample(gl, target, kind);
    else
        upload(gl, target, kind);
    gl->BindTexture(target, previous);
    pixel_store_restore(gl, &store);
    if (gl_succeeded(gl) && defined)
        return name;
    gl->DeleteTextures(1, &name);
    return 0;
}

GLuint tiny_texture_get(struct tiny_textures *tiny, const struct gl_dispatch *gl, const struct egl_dispatch *egl,
                        const struct variable_type *sampler)
{
    int index = texture_target_index(sampler->sampler_target);
    if (!tiny->tried[index][sampler->sampled]) {
        tiny->tried[index][sampler->sampled] = true;
        tiny->names[index][sampler->sampled] = create(gl, egl, sampler->sampler_target, sampler->sampled);
    }
    return tiny->names[index][sampler->sampled];
}

void tiny_textures_yield(struct tiny_textures *tiny, const struct gl_dispatch *gl, GLuint name)
{
    for (int index = 0; name && index < TEXTURE_TARGET_COUNT; index++) {
        for (int kind = 0; kind < SAMPLED_KIND_COUNT; kind++) {
            if (tiny->names[index][kind] == name) {
                gl->DeleteTextures(1, &name);
                tiny->names[index][kind] = 0;
                tiny->tried[index][kind] = false;
            }
        }
    }
}
