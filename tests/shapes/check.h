/* How a shape ends: with status 0 when all is fine, 1 when a self-check failed, 77 when a feature is missing. */
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATUS_FAILED = 1, STATUS_UNSUPPORTED = 77 };

__attribute__((format(printf, 2, 3))) static inline _Noreturn void quit(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(status);
}

#define CHECK(ok, ...) ((ok) ? (void)0 : quit(STATUS_FAILED, __VA_ARGS__))
#define NEED(ok, what) ((ok) ? (void)0 : quit(STATUS_UNSUPPORTED, "not supported: %s", what))
#define CHECK_EGL(call) CHECK(call, "%s failed with EGL error 0x%x", #call, eglGetError())
