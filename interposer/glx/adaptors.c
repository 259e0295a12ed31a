/* Those of EGL's functions that the shim itself calls, by way of GLX. A mistake in GLX is an X error, which ends
 * the program, so what might be one is refused here. */
#include "interposer/glx/glx.h"

#include <stdlib.h>

#include "common/base/map.h"
#include "common/base/memory.h"
#include "interposer/egl/egl_hooks.h"

static struct map displays;

static struct {
    void **(*ChooseFBConfig)(void *display, int screen, const int *attributes, int *count);
    int (*GetFBConfigAttrib)(void *display, void *config, int attribute, int *value);
    void *(*CreateContextAttribsARB)(void *display, void *config, void *share, int direct, const int *attributes);
    void (*DestroyContext)(void *display, void *context);
    int (*QueryContext)(void *display, void *context, int attribute, int *value);
    void (*QueryDrawable)(void *display, glx_drawable drawable, int attribute, unsigned *value);
    int (*MakeContextCurrent)(void *display, glx_drawable draw, glx_drawable read, void *context);
    void *(*GetCurrentContext)(void);
    void *(*GetCurrentDisplay)(void);
    glx_drawable (*GetCurrentDrawable)(void);
    glx_drawable (*GetCurrentReadDrawable)(void);
} glx;

void glx_adopt(EGLDisplay display)
{
    static void *slot;
    void *(*lookup)(const char *) = driver_window_function(&slot, "glXGetProcAddressARB");
#define LOAD(name) *(void **)&glx.name = lookup("glX" #name)
    LOAD(ChooseFBConfig);
    LOAD(GetFBConfigAttrib);
    LOAD(CreateContextAttribsARB);
    LOAD(DestroyContext);
    LOAD(QueryContext);
    LOAD(QueryDrawable);
    LOAD(MakeContextCurrent);
    LOAD(GetCurrentContext);
    LOAD(GetCurrentDisplay);
    LOAD(GetCurrentDrawable);
    LOAD(GetCurrentReadDrawable);
#undef LOAD
    map_put(&displays, (uintptr_t)display, display);
}

bool glx_owns(EGLDisplay display)
{
    shim_lock();
    bool owned = map_get(&displays, (uintptr_t)display);
    shim_unlock();
    return owned;
}

static int context_value(EGLDisplay display, EGLContext context, int attribute)
{
    int value = 0;
    if (context)
        glx.QueryContext(display, context, attribute, &value);
    return value;
}

static EGLBoolean bind_api(EGLenum api)
{
    return api == EGL_OPENGL_ES_API;
}

static EGLenum query_api(void)
{
    return EGL_OPENGL_ES_API;
}

static const char *query_string(EGLDisplay display, EGLint name)
{
    (void)display, (void)name;
    return "EGL_KHR_surfaceless_context EGL_KHR_gl_colorspace";
}

/* By id only, on the current context's screen. */
static EGLBoolean choose_config(EGLDisplay display, const EGLint *attributes, EGLConfig *configs, EGLint room,
                                EGLint *count)
{
    const int wanted[] = {GLX_FBCONFIG_ID, attribute_in(attributes, EGL_CONFIG_ID, EGL_NONE), 0};
    int screen = context_value(display, glx.GetCurrentContext(), GLX_SCREEN), found = 0;
    void **list = glx.ChooseFBConfig(display, screen, wanted, &found);
    *count = list && found > 0 && room > 0;
    if (*count)
        configs[0] = list[0];
    free(list); /* which is all that XFree does */
    return EGL_TRUE;
}

static EGLBoolean get_config_attribute(EGLDisplay display, EGLConfig config, EGLint attribute, EGLint *value)
{
    static const int names[][2] = {
        {EGL_RED_SIZE, GLX_RED_SIZE},     {EGL_GREEN_SIZE, GLX_GREEN_SIZE},
        {EGL_BLUE_SIZE, GLX_BLUE_SIZE},   {EGL_ALPHA_SIZE, GLX_ALPHA_SIZE},
        {EGL_DEPTH_SIZE, GLX_DEPTH_SIZE}, {EGL_STENCIL_SIZE, GLX_STENCIL_SIZE},
        {EGL_SAMPLES, GLX_SAMPLES},       {EGL_GL_COLORSPACE, GLX_FRAMEBUFFER_SRGB_CAPABLE},
    };
    for (size_t i = 0; config && i < LENGTH(names); i++)
        if (names[i][0] == attribute)
            return glx.GetFBConfigAttrib(display, config, names[i][1], value) == 0;
    return EGL_FALSE;
}

static EGLBoolean query_context(EGLDisplay display, EGLContext context, EGLint attribute, EGLint *value)
{
    *value = context_value(display, context, GLX_FBCONFIG_ID);
    return attribute == EGL_CONFIG_ID;
}

/* For a current drawable, whose buffers are those of the current context's configuration. */
static EGLBoolean query_surface(EGLDisplay display, EGLSurface surface, EGLint attribute, EGLint *value)
{
    if (attribute == EGL_WIDTH || attribute == EGL_HEIGHT) {
        glx.QueryDrawable(display, (uintptr_t)surface, attribute == EGL_WIDTH ? GLX_WIDTH : GLX_HEIGHT,
                          (unsigned *)value);
        return EGL_TRUE;
    }
    EGLint id = context_value(display, glx.GetCurrentContext(), GLX_FBCONFIG_ID), count = 0, srgb = 0;
    EGLConfig config = NULL;
    if (attribute == EGL_GL_COLORSPACE) {
        choose_config(display, (const EGLint[]){EGL_CONFIG_ID, id, EGL_NONE}, &config, 1, &count);
        get_config_attribute(display, config, attribute, &srgb);
    }
    *value = attribute == EGL_CONFIG_ID ? id : srgb ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR;
    return attribute == EGL_CONFIG_ID || attribute == EGL_GL_COLORSPACE;
}

static EGLContext create_context(EGLDisplay display, EGLConfig config, EGLContext share, const EGLint *attributes)
{
    bool robust = attribute_in(attributes, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT, EGL_NONE);
    const int wanted[] = {GLX_CONTEXT_PROFILE_MASK,
                          GLX_CONTEXT_ES_PROFILE_BIT,
                          GLX_CONTEXT_MAJOR_VERSION,
                          attribute_in(attributes, EGL_CONTEXT_CLIENT_VERSION, EGL_NONE),
                          robust ? GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY : 0,
                          GLX_LOSE_CONTEXT_ON_RESET,
                          0};
    if (!config || attribute_in(attributes, EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_NONE))
        return NULL;
    return glx.CreateContextAttribsARB(display, config, share, true, wanted);
}

static EGLBoolean destroy_context(EGLDisplay display, EGLContext context)
{
    glx.DestroyContext(display, context);
    return EGL_TRUE;
}

/* A context that wants no surface borrows the current one, and draws nothing to it. */
static EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context)
{
    if (draw || !context)
        return glx.MakeContextCurrent(display, (uintptr_t)draw, (uintptr_t)read, context);
    if (glx.GetCurrentDisplay() != display || context_value(display, context, GLX_FBCONFIG_ID) !=
                                                  context_value(display, glx.GetCurrentContext(), GLX_FBCONFIG_ID))
        return EGL_FALSE;
    return glx.MakeContextCurrent(display, glx.GetCurrentDrawable(), glx.GetCurrentDrawable(), context);
}

static EGLContext get_current_context(void)
{
    return glx.GetCurrentContext();
}

static EGLDisplay get_current_display(void)
{
    return glx.GetCurrentDisplay();
}

static EGLSurface get_current_surface(EGLint which)
{
    return (EGLSurface)(which == EGL_READ ? glx.GetCurrentReadDrawable() : glx.GetCurrentDrawable());
}

const struct egl_dispatch *window_system(EGLDisplay display)
{
    static const struct egl_dispatch adaptors = {
        .BindAPI = bind_api,
        .ChooseConfig = choose_config,
        .CreateContext = create_context,
        .DestroyContext = destroy_context,
        .GetConfigAttrib = get_config_attribute,
        .GetCurrentContext = get_current_context,
        .GetCurrentDisplay = get_current_display,
        .GetCurrentSurface = get_current_surface,
        .MakeCurrent = make_current,
        .QueryAPI = query_api,
        .QueryContext = query_context,
        .QueryString = query_string,
        .QuerySurface = query_surface,
    };
    return glx_owns(display) ? &adaptors : driver_egl();
}
