/* The shim's side of common/guest/sandbox.h. It sees each seccomp filter that the program installs through libc's
 * prctl or syscall, as libseccomp and the browsers do, and keeps a copy. A filter of one thread counts for all. */
#pragma once

#include "common/guest/sandbox.h"

/* Whether the user has been told of this loss. */
bool sandbox_has_caused(enum sandbox_loss loss);

/* A process says nothing of its sandbox until this is called, so that launchers and helpers stay silent. */
void sandbox_start_telling(void);
