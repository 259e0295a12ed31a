/* An overlay, as a second preloaded library: it hooks linked calls of eglSwapBuffers and glDrawArrays, and makes one GL
 * call of its own at each swap. It also wraps puts, which finds itself again, and fails, if a dlsym hook resolves
 * RTLD_NEXT from the wrong library. A process that called any of the three prints at exit, on standard error:
 *
 *     swap_counter: swaps 8, draws 8, puts 0, viewport 96x64 */
#define _GNU_SOURCE
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_int swap_count, draw_count, puts_count, viewport_width, viewport_height;

/* Looks up on every call, so that a hook in dlsym gets exercised throughout the run. */
static void *find_next(const char *name)
{
    void *function = dlsym(RTLD_NEXT, name);
    Dl_info found, own;

    if (!function || !dladdr(function, &found) || !dladdr(&swap_count, &own) || found.dli_fbase == own.dli_fbase) {
        fprintf(stderr, "swap_counter: dlsym(RTLD_NEXT, \"%s\") %s\n", name,
                function ? "did not lead past this library" : "failed");
        _Exit(1);
    }
    return function;
}

#define NEXT(name) ((__typeof__(name) *)find_next(#name))

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    GLint viewport[4] = {0};
    NEXT(glGetIntegerv)(GL_VIEWPORT, viewport);
    viewport_width = viewport[2];
    viewport_height = viewport[3];
    swap_count++;
    return NEXT(eglSwapBuffers)(display, surface);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    draw_count++;
    NEXT(glDrawArrays)(mode, first, count);
}

int puts(const char *text)
{
    puts_count++;
    return NEXT(puts)(text);
}

/* Few GL programs call puts, so try the lookup in each. */
__attribute__((constructor)) static void check_libc_lookup(void)
{
    find_next("puts");
}

__attribute__((destructor)) static void print_counts(void)
{
    if (swap_count || draw_count || puts_count)
        fprintf(stderr, "swap_counter: swaps %d, draws %d, puts %d, viewport %dx%d\n", swap_count, draw_count,
                puts_count, viewport_width, viewport_height);
}
