/* The gmon.out that glibc writes for a program built with -pg. */
#pragma once

#include "common/base/message.h"
#include "profiler/profile.h"

bool gmon_is_in(const char *path);

/* Returns NULL on failure, as for the file of another program. Its stacks are estimated from the counts. */
struct profile *gmon_read(const char *path, const char *program, struct error *error);
