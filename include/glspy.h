/* Lets a program tell glspy where its frames and captures start and end.
 *
 * Nothing needs linking (before glibc 2.34, add -ldl). Without the shim, each function does nothing.
 * Call them on the thread that draws. */
#ifndef GLSPY_H
#define GLSPY_H

#include <dlfcn.h>
#include <string.h>

/* Internal: sets a function pointer to one of the shim's entry points, or to NULL. */
static __inline__ void glspy_find(const char *name, void *function)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    void *address = dlsym(program, name);
    if (!address)
        dlerror();
    dlclose(program);
    memcpy(function, &address, sizeof address);
}

/* Returns 1 if the shim is loaded, else 0. */
static __inline__ int glspy_is_present(void)
{
    void (*function)(void);
    glspy_find("glspy_shim_frame_end", &function);
    return function != NULL;
}

/* Starts a capture with the next GL call. With a NULL path, the file is named after the program and the frame.
 * Returns 1 if it started, and 0 without the shim, during another capture, or if the file cannot be written. */
static __inline__ int glspy_capture_start(const char *path)
{
    int (*function)(const char *);
    glspy_find("glspy_shim_capture_start", &function);
    return function ? function(path) : 0;
}

/* Ends the capture. What has been drawn since the last frame ended is its last frame.
 * Returns 1 once the file is whole, else 0. */
static __inline__ int glspy_capture_end(void)
{
    int (*function)(void);
    glspy_find("glspy_shim_capture_end", &function);
    return function ? function() : 0;
}

/* Ends a frame, whose picture is in the framebuffer bound for drawing. From then on, nothing else ends one. */
static __inline__ void glspy_frame_end(void)
{
    void (*function)(void);
    glspy_find("glspy_shim_frame_end", &function);
    if (function)
        function();
}

#endif
