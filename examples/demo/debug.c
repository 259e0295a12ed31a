#include "debug.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <string.h>

static PFNGLPUSHDEBUGGROUPKHRPROC push_group;
static PFNGLPOPDEBUGGROUPKHRPROC pop_group;
static PFNGLOBJECTLABELKHRPROC object_label;

void debug_init(void)
{
    if (!strstr((const char *)glGetString(GL_EXTENSIONS), "GL_KHR_debug"))
        return;
    push_group = (PFNGLPUSHDEBUGGROUPKHRPROC)eglGetProcAddress("glPushDebugGroupKHR");
    pop_group = (PFNGLPOPDEBUGGROUPKHRPROC)eglGetProcAddress("glPopDebugGroupKHR");
    object_label = (PFNGLOBJECTLABELKHRPROC)eglGetProcAddress("glObjectLabelKHR");
}

void debug_group_push(const char *name)
{
    if (push_group)
        push_group(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, name);
}

void debug_group_pop(void)
{
    if (pop_group)
        pop_group();
}

void debug_label(GLenum type, GLuint object, const char *name)
{
    if (object_label)
        object_label(type, object, -1, name);
}
