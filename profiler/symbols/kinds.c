#include "profiler/symbols/symbolize.h"

#include <fnmatch.h>

/* clang-format off */
static const char *const drivers[] = {
    "libEGL*", "libGL*", "libOpenGL*", "libglapi*", "*_dri.so*", "libgallium*", "libgbm*", "libdrm*", "libvulkan*",
    "libnvidia-*", "libnvrm*", "lib[Mm]ali*", "libPVR*", "libpvr*", "libsrv_um*", "libIMG*", "libusc*", "libGAL*",
    "libVSC*", "libgsl.so", "libadreno*", "lib*_adreno*", "libbrcm*GL*", "libvk_swiftshader*", NULL};
static const char *const not_drivers[] = {"libGLEW*", "libGLU*", NULL};
static const char *const used_by_drivers[] = {"libLLVM*", NULL};
static const char *const ours[] = {"glspy", "libglspy*.so", NULL};
static const char *const system_files[] = {"/lib*/*.so*", "/usr/lib*/*.so*", "/nix/store/*.so*", "[[]vdso]", NULL};
/* clang-format on */

static bool matches_any(const char *const *patterns, const char *text)
{
    while (*patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    return *patterns;
}

static enum code_kind kind_by_path(const char *path)
{
    const char *name = basename(path);
    if (matches_any(ours, name))
        return CODE_GLSPY;
    if (matches_any(drivers, name) && !matches_any(not_drivers, name))
        return CODE_DRIVER;
    return matches_any(system_files, path) ? CODE_SYSTEM : CODE_USER;
}

/* JIT code counts as driver code if the driver is its main caller, as with a software renderer's shaders. */
static void classify_jit_code(struct profile *profile)
{
    int64_t *votes = NEW_ARRAY(int64_t, profile->modules.count);
    array_for_each(node, &profile->nodes) {
        uint32_t module = profile->locations.items[node->location].module;
        uint32_t caller = profile->locations.items[profile->nodes.items[node->parent].location].module;
        if (caller != module && caller != MODULE_NONE)
            votes[module] += profile->modules.items[caller].kind == CODE_DRIVER ? 1 : -1;
    }
    array_for_each(module, &profile->modules)
        if (module->jit_pid)
            module->kind = votes[module - profile->modules.items] > 0 ? CODE_DRIVER : CODE_USER;
    free(votes);
}

void profile_classify_modules(struct profile *profile)
{
    bool has_driver = false;
    for (size_t i = MODULE_KERNEL + 1; i < profile->modules.count; i++) {
        struct module *module = &profile->modules.items[i];
        module->kind = kind_by_path(text_of(profile, module->path));
        has_driver |= module->kind == CODE_DRIVER;
    }
    array_for_each(module, &profile->modules)
        if (has_driver && matches_any(used_by_drivers, basename(text_of(profile, module->path))))
            module->kind = CODE_DRIVER;
    classify_jit_code(profile);
}
