#include "interposer/egl/egl_hooks.h"

#include <errno.h>

#include "interposer/lifetime.h"

static SHIM_THREAD_LOCAL struct {
    int depth, saved_errno;
    EGLint pending_error; /* the program's, taken from EGL before our calls would have reset it; or 0 */
} own;

void egl_work_begin(void)
{
    nested_depth++;
    if (own.depth++ > 0)
        return;
    own.saved_errno = errno;
    EGLint error = driver_egl()->GetError ? driver_egl()->GetError() : EGL_SUCCESS;
    if (error != EGL_SUCCESS)
        own.pending_error = error;
}

void egl_work_end(void)
{
    if (--own.depth == 0) {
        if (driver_egl()->GetError)
            driver_egl()->GetError();
        errno = own.saved_errno;
    }
    nested_depth--;
}

void egl_call_begin(void)
{
    lifetime_start();
    if (nested_depth++ == 0)
        own.pending_error = 0;
}

void egl_call_end(void)
{
    nested_depth--;
}

EGL_HOOK(EGLint, eglGetError, void)
{
    EGLint pending = egl_call_is_outermost() ? own.pending_error : 0, error = CALL_REAL(eglGetError);
    return pending && error == EGL_SUCCESS ? pending : error;
}
