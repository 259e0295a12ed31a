/* What the hooks of EGL's functions share. */
#pragma once

#include "interposer/loader/driver.h"
#include "interposer/loader/lookups.h"

/* Bracket work of ours that calls EGL or libc, so that eglGetError and errno stay as they were. They nest. */
void egl_work_begin(void);
void egl_work_end(void);

/* Bracket a call of the real function. */
void egl_call_begin(void);
void egl_call_end(void);

/* Starts the definition of an exported hook. Its body passes on with CALL_REAL. */
#define EGL_HOOK(result, name, ...)       \
    SHIM_EXPORT result name(__VA_ARGS__); \
    static void *real_##name;             \
    WINDOW_HOOK_AT(name, real_##name);    \
    SHIM_EXPORT result name(__VA_ARGS__)

/* Gives 0, which is EGL's failure in every type, if there is no real function. */
#define CALL_REAL(name, ...)                                                     \
    ({                                                                           \
        __typeof__(&(name)) real_ = driver_window_function(&real_##name, #name); \
        egl_call_begin();                                                        \
        __typeof__(real_(__VA_ARGS__)) result_ = real_ ? real_(__VA_ARGS__) : 0; \
        egl_call_end();                                                          \
        result_;                                                                 \
    })

#define CALL_REAL_VOID(name, ...)                                                \
    do {                                                                         \
        __typeof__(&(name)) real_ = driver_window_function(&real_##name, #name); \
        egl_call_begin();                                                        \
        if (real_)                                                               \
            real_(__VA_ARGS__);                                                  \
        egl_call_end();                                                          \
    } while (0)

/* The value of an attribute in a list that ends with `end`, or 0. */
static inline int attribute_in(const int *list, int name, int end)
{
    for (; list && list[0] != end; list += 2)
        if (list[0] == name)
            return list[1];
    return 0;
}

/* Whether the program made this call, and not a layer below us or our own work. */
static inline bool egl_call_is_outermost(void)
{
    return nested_depth == 0;
}
