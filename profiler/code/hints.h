/* Suggests why a function is slow, from the kind of instructions that have its samples. */
#pragma once

#include "profiler/code/code.h"

/* Adds items with `hint`, `function`, `id`, `line` if it is known, `pct` of the function's own samples, and `text`. */
void add_hints(const struct code *code, cJSON *list);
