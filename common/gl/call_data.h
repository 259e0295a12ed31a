/* How much data a call's pointer leads to. The shim records that much, and the replayer demands it. */
#pragma once

#include "khronos/commands.h"

/* Returns SIZE_MAX where the other arguments do not settle it, as for strings, or make no sense. */
size_t call_data_size(const struct gl_call *call, int index);

/* The size of one element of that data, as a capture holds it. */
size_t call_element_size(const struct gl_param *param);

/* The number of names or other elements in an argument with the rule DATA_ARRAY. */
size_t call_array_length(const struct gl_call *call, int index);
