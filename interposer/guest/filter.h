/* Works out what a seccomp filter does with a system call, by running its BPF program as the kernel would. */
#pragma once

#include <linux/filter.h>
#include <stddef.h>

#include "common/guest/sandbox.h"

/* A program that the kernel would not accept is fatal to every call. */
enum call_verdict filter_judge(const struct sock_filter *program, size_t length, long number,
                               const long arguments[SYSTEM_CALL_ARGUMENTS]);
