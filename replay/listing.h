/* What a capture holds, without replaying it. */
#pragma once

#include "replay/capture_file.h"

/* Returns NULL on damage. */
cJSON *capture_info(struct capture_file *capture, struct error *error);

struct call_filter {
    uint64_t first, last; /* calls, inclusive */
    bool draws_only;
    bool setup; /* the calls of ours that recreate what came before, in place of the program's */
};

/* Hands each call to `take`, which owns it: a long capture has too many to hold at once. A call has `call`,
 * `frame`, `context`, `thread`, `name` and `text`, and `error` if it raised one. A draw also has `draw`,
 * `program` and `framebuffer`. */
bool capture_list_calls(struct capture_file *capture, const struct call_filter *filter,
                        void (*take)(cJSON *call, void *user), void *user, struct error *error);
