/* The ways in which a program asks for a function by name: dlsym, eglGetProcAddress and glXGetProcAddress.
 * Each gives our wrapper, but only where the real lookup succeeds. */
#pragma once

#include "interposer/shim.h"

/* Above 0 while this thread is inside an EGL call below us. What comes back up then is the driver's doing. */
extern SHIM_THREAD_LOCAL int nested_depth;

extern void *real_get_proc_address;

/* An EGL, GLX, GBM or libdrm function that we export. */
struct window_hook {
    const char *name;
    void *wrapper;
    void **real;
};

/* Finds any function that we export in place of the driver's, GL's included. */
bool find_hook(const char *name, struct window_hook *found);

/* Lists the exported function `name` for lookups. `slot` is where its real function is kept. */
#define WINDOW_HOOK_AT(name, slot)              \
    static const struct window_hook hook_##name \
        __attribute__((used, retain, section("window_hooks"), aligned(sizeof(void *)))) = {#name, name, &(slot)}
