/* Reads the gmon.out that glibc writes for a program built with -pg. */
#pragma once

#include "common/base/message.h"
#include "profiler/profile.h"

bool gmon_is_in(const char *path);

/* Returns NULL on failure, such as when another program wrote the file. Stacks are estimated from call counts. */
struct profile *gmon_read(const char *path, const char *program, struct error *error);
