#include "interposer/egl/egl_hooks.h"

#include <errno.h>

#include "interposer/lifetime.h"
#include "interposer/loader/deep_binding.h"

/* EGL's error cannot be set, and every call of ours resets it. So we keep an error that the program has not read, and
 * leave this one in its place. Any later call of the program, hooked or not, replaces the marker as it would have
 * replaced the error. */
enum { MARKER_ERROR = EGL_BAD_PARAMETER };

static SHIM_THREAD_LOCAL struct {
    int depth, saved_errno;
    bool calls_egl;
    EGLint pending_error; /* the program's, for which the marker stands; or 0 */
} own;

/* `error` is what the driver's eglGetError has just returned. */
static EGLint error_behind_marker(EGLint error, EGLint pending)
{
    return pending && error == MARKER_ERROR ? pending : error;
}

void egl_work_begin(void)
{
    nested_depth++;
    if (own.depth++ > 0)
        return;
    own.saved_errno = errno;
    own.calls_egl = !driver_has_only_glx();
    if (!own.calls_egl)
        return;
    EGLint error =
        driver_egl()->GetError ? error_behind_marker(driver_egl()->GetError(), own.pending_error) : EGL_SUCCESS;
    own.pending_error = error == EGL_SUCCESS ? 0 : error;
}

void egl_work_end(void)
{
    if (--own.depth == 0) {
        if (own.calls_egl && own.pending_error)
            driver_egl()->BindAPI(EGL_NONE); /* raises the marker */
        else if (own.calls_egl && driver_egl()->GetError)
            driver_egl()->GetError();
        errno = own.saved_errno;
    }
    nested_depth--;
}

void egl_call_begin(void)
{
    lifetime_start();
    if (deep_binding_is_due)
        deep_binding_redirect();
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
    return error_behind_marker(error, pending);
}
