/* Follows the making current and the destruction of contexts, for EGL's hooks and GLX's. */
#pragma once

#include "interposer/context.h"

/* Whether the call would change nothing, or is not the program's. */
bool switch_is_idle(EGLSurface draw, EGLSurface read, EGLContext handle);

/* Before the real call. The timer's last answers can be had only while its context is current, so they are
 * waited for if that may be the last time. */
void switch_begin(bool may_be_last);

/* After the real call has succeeded. */
void switch_end(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle);

/* After a context has been made. */
void context_note_created(EGLDisplay display, EGLContext handle, EGLContext share, bool is_es2);

/* All of the display's contexts if `handle` is NULL. Call before the real call, while their timers can be asked. */
void contexts_note_destroyed(EGLDisplay display, EGLContext handle);
