/* System calls that pass through nothing else: no guard, no other preloaded library, and no errno. */
#pragma once

#include "common/guest/sandbox.h"

/* The number of the call that glibc makes for it on this processor. */
long system_call_number(enum system_call call);

/* Returns the result, or a negated errno. */
long kernel_call(long number, const long arguments[SYSTEM_CALL_ARGUMENTS]);
#define KERNEL_CALL(name, ...) \
    kernel_call(system_call_number(CALL_##name), (const long[SYSTEM_CALL_ARGUMENTS]){__VA_ARGS__})
