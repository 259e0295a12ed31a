/* Where the program made its calls from, in a capture by --stacks. */
#pragma once

#include "replay/file/capture_file.h"

/* Adds `caller`, the innermost frame as the `stack` question gives it, if the call has a stack.
 * The index must have been read. */
void stack_add_caller(struct capture_file *capture, uint64_t call, cJSON *item);
