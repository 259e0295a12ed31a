/* Finds the real functions below the shim: the next preloaded library's, or the driver's. */
#pragma once

#include "common/gl/egl_dispatch.h"
#include "khronos/commands.h"

/* dlsym without our hook. */
void *real_dlsym(void *handle, const char *name);

/* For code that runs while a sanitizer starts, before its memory is ready. */
#define BEFORE_SANITIZERS __attribute__((no_sanitize("address", "thread", "undefined")))

/* The address of the C library's dlsym. Calls nothing that a sanitizer replaces. */
void *real_dlsym_address(void);

extern gl_function driver_gl_functions[CMD_GL_COUNT];
gl_function driver_gl_resolve(enum gl_command_id id);

/* Returns NULL if nothing has it. */
static inline gl_function driver_gl_function(enum gl_command_id id)
{
    return __atomic_load_n(&driver_gl_functions[id], __ATOMIC_RELAXED) ?: driver_gl_resolve(id);
}

/* If the command has no function yet, takes that of any loaded library, also one outside the global scope. */
void driver_gl_prefer_loaded(enum gl_command_id id);

/* Gives the call to the driver, if that has the function. */
static inline void driver_gl_run(struct gl_call *call)
{
    gl_function function = driver_gl_function(call->id);
    if (function)
        gl_call_command(call)->invoke(function, call);
}

/* While a program has contexts only from GLX, GL's functions come from its `lookup`, and we leave libEGL unloaded. */
void driver_note_glx(void *(*lookup)(const char *name));
void driver_note_egl(void);
bool driver_has_only_glx(void);

/* The real EGL, GLX, GBM or libdrm function of this name, which is kept in `*slot`. Loads libEGL if the program has
 * not. */
void *driver_window_function(void **slot, const char *name);

/* Makes `function` the real one for a slot that has none yet, and keeps its library loaded for good. */
void driver_bind(void **slot, void *function);

/* Whether `function` is what the driver's libraries export under this name, not a layer that the program brought. */
bool driver_exports(const char *name, const void *function);

/* Whether the address lies in the library that provides `name` below us, or the rest of GL or EGL. */
bool driver_contains(const char *name, const void *address);

/* For our own calls. */
const struct egl_dispatch *driver_egl(void);
