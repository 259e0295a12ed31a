/* The calls that can take long, by the reason. */
#pragma once

#include "khronos/commands.h"

enum cost_kind {
    COST_NONE,
    COST_DRAW, /* also clears */
    COST_COMPILE,
    COST_UPLOAD,
    COST_READ_BACK,
    COST_WAIT,
    COST_COPY,
    COST_COMPUTE,
    COST_SWAP,
    COST_KIND_COUNT,
};

extern const char *const cost_kind_names[COST_KIND_COUNT];

enum cost_kind command_cost_kind(enum gl_command_id canonical);

/* Also looks at the arguments. */
enum cost_kind call_cost_kind(const struct gl_call *call);

/* The GL_MAP_ bits of a call that maps a buffer, or 0 for any other call. */
GLbitfield call_map_access(const struct gl_call *call);
