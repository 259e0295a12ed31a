/* A plug-in that is loaded with RTLD_DEEPBIND prefers its own libraries to a preloaded one, and so would call the
 * driver past the shim. Its references to GL are pointed at our wrappers afterwards.
 *
 * dlopen must see its real caller, so nothing can be done as it returns. The work waits for the thread's next dlsym,
 * by which a program finds the plug-in's functions, or its next EGL call. */
#pragma once

#include "interposer/shim.h"

extern SHIM_THREAD_LOCAL bool deep_binding_is_due;

void deep_binding_redirect(void);
