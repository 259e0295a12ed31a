/* Those of EGL's functions that the shim itself calls, by way of GLX. A mistake in GLX is an X error, which ends
 * the program, so what might be one is refused here. */
#include "interposer/glx/glx.h"

#include <errno.h>
#include <stdlib.h>

#include "common/base/map.h"
#include "common/base/memory.h"
#include "interposer/egl/egl_hooks.h"

static struct map displays;
static struct map visual_configs; /* by context: the id of the configuration that has its visual */

static struct {
    void **(*ChooseFBConfig)(void *display, int screen, const int *attributes, int *count);
    void **(*GetFBConfigs)(void *display, int screen, int *count);
    int (*GetFBConfigAttrib)(void *display, void *config, int attribute, int *value);
    void *(*CreateContextAttribsARB)(void *display, void *config, void *share, int direct, const int *attributes);
    void *(*CreateNewContext)(void *display, void *config, int type, void *share, int direct);
    void (*DestroyContext)(void *display, void *context);
    int (*QueryContext)(void *display, void *context, int attribute, int *value);
    void (*QueryDrawable)(void *display, glx_drawable drawable, int attribute, unsigned *value);
    int (*MakeContextCurrent)(void *display, glx_drawable draw, glx_drawable read, void *context);
    void *(*GetCurrentContext)(void);
    void *(*GetCurrentDisplay)(void);
    glx_drawable (*GetCurrentDrawable)(void);
    glx_drawable (*GetCurrentReadDrawable)(void);
    const char *(*QueryExtensionsString)(void *display, int screen);
    void (*SwapIntervalEXT)(void *display, glx_drawable drawable, int interval);
    int (*SwapIntervalMESA)(unsigned interval);
} glx;

static void load_functions(void)
{
    static void *slot;
    void *(*lookup)(const char *) = driver_window_function(&slot, "glXGetProcAddressARB");
#define LOAD(name) *(void **)&glx.name = lookup("glX" #name)
    LOAD(ChooseFBConfig);
    LOAD(GetFBConfigs);
    LOAD(GetFBConfigAttrib);
    LOAD(CreateContextAttribsARB);
    LOAD(CreateNewContext);
    LOAD(DestroyContext);
    LOAD(QueryContext);
    LOAD(QueryDrawable);
    LOAD(MakeContextCurrent);
    LOAD(GetCurrentContext);
    LOAD(GetCurrentDisplay);
    LOAD(GetCurrentDrawable);
    LOAD(GetCurrentReadDrawable);
    LOAD(QueryExtensionsString);
    LOAD(SwapIntervalEXT);
    LOAD(SwapIntervalMESA);
#undef LOAD
    driver_note_glx(lookup);
}

static int config_of_visual(void *display, const struct visual_info *visual)
{
    int count = 0, id = 0, its_visual = 0;
    void **configs = glx.GetFBConfigs(display, visual->screen, &count);
    for (int i = 0; configs && i < count && !id; i++)
        if (glx.GetFBConfigAttrib(display, configs[i], GLX_VISUAL_ID, &its_visual) == 0 &&
            (unsigned long)its_visual == visual->id)
            glx.GetFBConfigAttrib(display, configs[i], GLX_FBCONFIG_ID, &id);
    free(configs);
    return id;
}

void glx_adopt(EGLDisplay display, EGLContext context, const struct visual_info *visual)
{
    int saved_errno = errno;
    nested_depth++;
    if (!glx.QueryContext)
        load_functions();
    map_put(&displays, (uintptr_t)display, display);
    map_remove(&visual_configs, (uintptr_t)context);
    intptr_t id = visual ? config_of_visual(display, visual) : 0;
    if (id)
        map_put(&visual_configs, (uintptr_t)context, (void *)id);
    nested_depth--;
    errno = saved_errno;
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
    shim_lock();
    int value = attribute == GLX_FBCONFIG_ID ? (int)(intptr_t)map_get(&visual_configs, (uintptr_t)context) : 0;
    shim_unlock();
    if (context && !value)
        glx.QueryContext(display, context, attribute, &value);
    return value;
}

static bool has_extension(EGLDisplay display, const char *name)
{
    return extension_listed(
        glx.QueryExtensionsString(display, context_value(display, glx.GetCurrentContext(), GLX_SCREEN)), name);
}

static EGLBoolean bind_api(EGLenum api)
{
    (void)api; /* create_context goes by the attributes */
    return EGL_TRUE;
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

/* Without a version, it makes a context of desktop OpenGL's compatibility profile. */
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
    EGLContext context = attribute_in(attributes, EGL_CONTEXT_CLIENT_VERSION, EGL_NONE)
                             ? glx.CreateContextAttribsARB(display, config, share, true, wanted)
                             : glx.CreateNewContext(display, config, GLX_RGBA_TYPE, share, true);
    shim_lock();
    map_remove(&visual_configs, (uintptr_t)context);
    shim_unlock();
    return context;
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

static EGLBoolean swap_interval(EGLDisplay display, EGLint interval)
{
    if (has_extension(display, "GLX_EXT_swap_control")) {
        glx.SwapIntervalEXT(display, glx.GetCurrentDrawable(), interval);
        return EGL_TRUE;
    }
    return has_extension(display, "GLX_MESA_swap_control") && glx.SwapIntervalMESA(interval) == 0;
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
        .SwapInterval = swap_interval,
    };
    return glx_owns(display) ? &adaptors : driver_egl();
}
