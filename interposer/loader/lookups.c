#include "interposer/loader/lookups.h"

#include <dlfcn.h>
#include <errno.h>

#include "interposer/intercept.h"
#include "interposer/loader/deep_binding.h"
#include "interposer/loader/driver.h"
#include "interposer/loader/tail_jump.h"

SHIM_THREAD_LOCAL int nested_depth;
void *real_get_proc_address;

/* The linker gathers them. */
extern const struct window_hook __start_window_hooks[] __attribute__((visibility("hidden")));
extern const struct window_hook __stop_window_hooks[] __attribute__((visibility("hidden")));

bool find_hook(const char *name, struct window_hook *found)
{
    enum gl_command_id id = gl_command_find(name);
    if ((int)id < CMD_GL_COUNT) {
        *found = (struct window_hook){name, exported_table.functions[id], (void **)&driver_gl_functions[id]};
        return true;
    }
    for (const struct window_hook *hook = __start_window_hooks; hook != __stop_window_hooks; hook++) {
        if (strcmp(hook->name, name) == 0) {
            *found = *hook;
            return true;
        }
    }
    return false;
}

static void *get_proc_address(void **slot, const char *lookup_name, const char *name)
{
    void *(*lookup)(const char *) = driver_window_function(slot, lookup_name);
    nested_depth++;
    void *function = lookup ? lookup(name) : NULL;
    nested_depth--;
    struct window_hook hook;
    if (!function || nested_depth > 0 || !name || !find_hook(name, &hook))
        return function;
    int saved_errno = errno;
    if (function != hook.wrapper)
        driver_bind(hook.real, function);
    errno = saved_errno;
    return hook.wrapper;
}

SHIM_EXPORT void *eglGetProcAddress(const char *name)
{
    return get_proc_address(&real_get_proc_address, __func__, name);
}
WINDOW_HOOK_AT(eglGetProcAddress, real_get_proc_address);

static void *real_glx_lookup, *real_glx_lookup_arb;

SHIM_EXPORT void *glXGetProcAddress(const char *name)
{
    return get_proc_address(&real_glx_lookup, __func__, name);
}
WINDOW_HOOK_AT(glXGetProcAddress, real_glx_lookup);

SHIM_EXPORT void *glXGetProcAddressARB(const char *name)
{
    return get_proc_address(&real_glx_lookup_arb, __func__, name);
}
WINDOW_HOOK_AT(glXGetProcAddressARB, real_glx_lookup_arb);

/* What RTLD_DEFAULT would find without us: a later global library's function, or that of a caller's own library. */
static void *find_without_us(void *handle, const char *name, const void *caller, const void *wrapper)
{
    void *found = real_dlsym(RTLD_NEXT, name);
    Dl_info info;
    void *library = !found && handle == RTLD_DEFAULT && dladdr(caller, &info)
                        ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                        : NULL;
    if (library) {
        found = real_dlsym(library, name);
        dlclose(library);
    }
    return found == wrapper ? NULL : found;
}

/* dlsym for the names that we export. The caller's return address is intact, since we were jumped to. */
static void *wrapping_dlsym(void *handle, const char *name)
{
    const void *caller = __builtin_return_address(0);
    struct window_hook hook = {0};
    find_hook(name, &hook);
    void *found = real_dlsym(handle, name);
    if (!found)
        return NULL;
    int saved_errno = errno;
    bool is_ours = found == hook.wrapper;
    if (is_ours && !(found = find_without_us(handle, name, caller, hook.wrapper)))
        return real_dlsym(RTLD_NEXT, name); /* fails, for dlerror() to tell of */

    /* One layer only: what lies below us, such as an overlay or ANGLE, gets the function below itself. */
    if (nested_depth == 0 && !driver_contains(name, caller) && (is_ours || driver_exports(name, found))) {
        driver_bind(hook.real, found);
        found = hook.wrapper;
    }
    dlerror();
    errno = saved_errno;
    return found;
}

/* Picks the function that dlsym jumps to. Sanitizers call dlsym while they start, so the usual path calls nothing. */
__attribute__((used)) BEFORE_SANITIZERS void *dlsym_route(void *handle, const char *name)
{
    if (deep_binding_is_due)
        deep_binding_redirect();
    const char *rest = name + (name[0] == 'e');
    struct window_hook hook;
    bool may_be_ours = (rest[0] == 'g' && (rest[1] == 'l' || rest[1] == 'b')) || (name[0] == 'd' && name[1] == 'r');
    bool is_ours = handle != RTLD_NEXT && may_be_ours && find_hook(name, &hook);
    return is_ours ? (void *)wrapping_dlsym : real_dlsym_address();
}
EXPORT_BY_TAIL_JUMP(dlsym, dlsym_route);
