#include "interposer/loader/driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "common/base/array.h"
#include "interposer/loader/lookups.h"
#include "interposer/loader/modules.h"

#define EGL_LIBRARY "libEGL.so.1"
#define GLES_LIBRARY "libGLESv2.so.2"
#define DRM_LIBRARY "libdrm.so.2"
#define GBM_LIBRARY "libgbm.so.1"

/* The linker's names for the start of this library and the end of its code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), __etext[] __attribute__((visibility("hidden")));

gl_function driver_gl_functions[CMD_GL_COUNT];

BEFORE_SANITIZERS void *real_dlsym_address(void)
{
    /* The version of dlsym in today's glibc, then the first on x86-64, aarch64 and 32-bit ARM. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.4"};
    static void *address;
    void *found = __atomic_load_n(&address, __ATOMIC_RELAXED);
    for (size_t i = 0; !found && i < LENGTH(versions); i++)
        __atomic_store_n(&address, found = dlvsym(RTLD_NEXT, "dlsym", versions[i]), __ATOMIC_RELAXED);
    return found;
}

void *real_dlsym(void *handle, const char *name)
{
    /* dlsym finds RTLD_NEXT from its return address, which a tail call would take out of this library. */
    void *volatile found = ((void *(*)(void *, const char *))real_dlsym_address())(handle, name);
    return found;
}

static void *find_in(const char *library, int flags, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL | flags);
    void *found = handle ? real_dlsym(handle, name) : NULL;
    if (handle && (flags & RTLD_NOLOAD))
        dlclose(handle);
    return found;
}

static void *library_of(const void *address)
{
    Dl_info info;
    return address && dladdr(address, &info) ? info.dli_fbase : NULL;
}

/* A context has up to two thousand functions in one library, so the last library is remembered. */
static void keep_loaded(const void *function)
{
    static SHIM_THREAD_LOCAL struct dl_phdr_info last;
    if (module_holds(&last, (uintptr_t)function))
        return;
    last = module_at((uintptr_t)function);
    if (last.dlpi_phdr && last.dlpi_name[0] && !dlopen(last.dlpi_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        last = (struct dl_phdr_info){0};
}

void driver_bind(void **slot, void *function)
{
    void *unbound = NULL;
    if (function && __atomic_compare_exchange_n(slot, &unbound, function, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        keep_loaded(function);
}

static bool is_ours(const void *function)
{
    return (const char *)function >= __ehdr_start && (const char *)function < __etext;
}

static void *look_up_with(void *(*lookup)(const char *name), const char *name)
{
    nested_depth++;
    void *found = lookup ? lookup(name) : NULL;
    nested_depth--;
    /* A library below us may answer with what the dynamic linker gives it, which is ours. */
    return is_ours(found) ? NULL : found;
}

static void *from_get_proc_address(const char *name)
{
    return look_up_with(driver_window_function(&real_get_proc_address, "eglGetProcAddress"), name);
}

/* Our failed lookups must not show in errno or dlerror(). */
static void *resolved(void **slot, void *function, int saved_errno)
{
    driver_bind(slot, function);
    dlerror();
    errno = saved_errno;
    return __atomic_load_n(slot, __ATOMIC_RELAXED);
}

static const char *library_for(const char *name)
{
    return strncmp(name, "egl", 3) == 0   ? EGL_LIBRARY
           : strncmp(name, "drm", 3) == 0 ? DRM_LIBRARY
           : strncmp(name, "gbm", 3) == 0 ? GBM_LIBRARY
                                          : "libGL.so.1";
}

void *driver_window_function(void **slot, const char *name)
{
    void *found = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (found)
        return found;
    int saved_errno = errno;
    bool is_egl = strncmp(name, "egl", 3) == 0;
    bool is_glx = strncmp(name, "glX", 3) == 0;
    found = real_dlsym(RTLD_NEXT, name) ?: is_glx ? find_in("libGLX.so.0", RTLD_NOLOAD, name) : NULL;
    found = found ?: find_in(library_for(name), 0, name);
    if (!found && is_egl && slot != &real_get_proc_address)
        found = from_get_proc_address(name);
    return resolved(slot, found, saved_errno);
}

static void *(*glx_lookup)(const char *name);
static bool uses_egl;

void driver_note_glx(void *(*lookup)(const char *name))
{
    __atomic_store_n(&glx_lookup, lookup, __ATOMIC_RELAXED);
}

void driver_note_egl(void)
{
    __atomic_store_n(&uses_egl, true, __ATOMIC_RELAXED);
}

bool driver_has_only_glx(void)
{
    return __atomic_load_n(&glx_lookup, __ATOMIC_RELAXED) && !__atomic_load_n(&uses_egl, __ATOMIC_RELAXED);
}

gl_function driver_gl_resolve(enum gl_command_id id)
{
    int saved_errno = errno;
    const char *name = gl_commands[id].name;
    /* libGLESv2 is loaded only as a last resort: libepoxy takes its presence as a sign of what the program uses. */
    void *found = real_dlsym(RTLD_NEXT, name);
    if (!found && driver_has_only_glx())
        found = look_up_with(glx_lookup, name);
    else if (!found)
        found = find_in(GLES_LIBRARY, RTLD_NOLOAD, name) ?: from_get_proc_address(name) ?: find_in(GLES_LIBRARY, 0, name);
    return (gl_function)resolved((void **)&driver_gl_functions[id], found, saved_errno);
}

typedef ARRAY(char *) name_list;

static int collect_name(struct dl_phdr_info *library, size_t size, void *names)
{
    (void)size;
    if (library->dlpi_name[0])
        *array_add((name_list *)names) = text_copy(library->dlpi_name);
    return 0;
}

void driver_gl_prefer_loaded(enum gl_command_id id)
{
    if (__atomic_load_n(&driver_gl_functions[id], __ATOMIC_RELAXED))
        return;
    int saved_errno = errno;
    name_list libraries = {0};
    void *found = real_dlsym(RTLD_NEXT, gl_commands[id].name);
    dl_iterate_phdr(collect_name, &libraries);
    array_for_each(library, &libraries) {
        void *own = found ? NULL : find_in(*library, RTLD_NOLOAD, gl_commands[id].name);
        found = own && !is_ours(own) && !driver_exports(gl_commands[id].name, own) ? own : found;
        free(*library);
    }
    array_finish(&libraries);
    resolved((void **)&driver_gl_functions[id], found, saved_errno);
}

bool driver_exports(const char *name, const void *function)
{
    static const char *const libraries[] = {EGL_LIBRARY,   GLES_LIBRARY,        "libGL.so.1", "libOpenGL.so.0",
                                            "libGLX.so.0", "libGLESv1_CM.so.1", DRM_LIBRARY,  GBM_LIBRARY};
    for (size_t i = 0; i < LENGTH(libraries); i++)
        if (function == find_in(libraries[i], RTLD_NOLOAD, name))
            return true;
    return function == real_dlsym(RTLD_NEXT, name);
}

bool driver_contains(const char *name, const void *address)
{
    const char *const names[] = {name, "glDrawArrays", "eglGetProcAddress"};
    const void *library = library_of(address);
    for (size_t i = 0; library && i < LENGTH(names); i++)
        if (library == library_of(real_dlsym(RTLD_NEXT, names[i])))
            return true;
    return false;
}

static struct egl_dispatch egl;

static void load_egl(void)
{
#define LOAD(name, type) driver_window_function((void **)&egl.name, "egl" #name);
    EGL_FUNCTIONS(LOAD)
#undef LOAD
}

const struct egl_dispatch *driver_egl(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_egl);
    return &egl;
}
