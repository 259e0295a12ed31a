/* Lookups that fail must keep failing, and dlerror must tell the truth, before and between frames. What holds for any
 * driver is checked. The rest goes to standard output, to be compared with a run under no shim. Needs no display. */
#include "shape.h"

#include <dlfcn.h>

static void check_missing(void *library, const char *name)
{
    CHECK(!dlsym(library, name), "dlsym found %s where it is not", name);
    const char *error = dlerror();
    CHECK(error && strstr(error, name), "after a lookup of %s failed, dlerror says: %s", name,
          error ? error : "nothing");
    CHECK(!dlerror(), "dlerror reports the lookup of %s twice", name);
}

static void check_found(void *library, const char *name)
{
    CHECK(dlsym(library, name), "dlsym did not find %s", name);
    const char *error = dlerror();
    CHECK(!error, "after %s was found, dlerror says: %s", name, error);
}

static void check_lookups(void *egl, void *gles)
{
    void *libc = dlopen("libc.so.6", RTLD_LAZY);
    CHECK(libc, "cannot open libc");
    check_missing(RTLD_DEFAULT, "glNoSuchFunction");
    check_missing(RTLD_NEXT, "eglNoSuchFunction");
    check_missing(egl, "eglNoSuchFunction");
    check_missing(gles, "glNoSuchFunction");
    check_missing(libc, "eglSwapBuffers");
    check_missing(libc, "glDrawArrays");
    check_found(RTLD_DEFAULT, "glDrawArrays");
    check_found(RTLD_NEXT, "eglSwapBuffers");
    check_found(egl, "eglSwapBuffers");
    check_found(gles, "glDrawArrays");
    check_found(libc, "puts");
    CHECK(!eglGetProcAddress("eglNoSuchFunction"), "eglGetProcAddress found eglNoSuchFunction");
    dlclose(libc);
}

static void print_lookups(void *egl, void *gles)
{
    static const char *const names[] = {"glDrawArrays",
                                        "glDispatchCompute",
                                        "glBegin",
                                        "glQueryCounterEXT",
                                        "glEGLImageTargetTexture2DOES",
                                        "glNoSuchFunction",
                                        "eglSwapBuffers",
                                        "eglCreateImageKHR",
                                        "eglSwapBuffersWithDamageKHR",
                                        "eglSetDamageRegionKHR",
                                        "eglPresentationTimeANDROID",
                                        "glXGetProcAddressARB"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        printf("%s: libEGL %d, libGLESv2 %d, eglGetProcAddress %d\n", names[i], !!dlsym(egl, names[i]),
               !!dlsym(gles, names[i]), !!eglGetProcAddress(names[i]));
}

int main(void)
{
    void *egl = dlopen("libEGL.so.1", RTLD_LAZY), *gles = dlopen("libGLESv2.so.2", RTLD_LAZY);
    CHECK(egl && gles, "dlopen failed: %s", dlerror());
    check_lookups(egl, gles);

    struct stage stage = stage_default();
    struct painter painter = painter_create(1);
    print_lookups(egl, gles);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        draw_frames(&stage, &painter, frame, frame + 1);
        check_lookups(egl, gles);

        /* Any lookup that a wrapper makes on its first call would wipe the message. */
        CHECK(!dlsym(gles, "glNoSuchFunction"), "dlsym found glNoSuchFunction");
        glLineWidth(1);
        CHECK(dlerror(), "a GL call cleared dlerror");
    }
    stage_terminate(&stage);
    return 0;
}
