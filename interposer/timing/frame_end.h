/* Decides where frames end, and does what is due there. */
#pragma once

#include "interposer/context.h"

struct swap {
    struct context *context; /* NULL if the swap is none of our business */
    bool ends_frame, has_hud;
    int64_t start_ns, flush_ns;
};

/* Bracket the real swap. */
struct swap swap_begin(EGLSurface handle);
void swap_end(const struct swap *swap);

/* For glspy_frame_end(). */
void frame_end_by_program(struct context *context);

/* Ends the frame if this call, which the driver has just run, is the one that GLSPY_FRAME_END names.
 * While capturing, the recorder calls it once the call is in the file. */
void frame_end_after_call(struct context *context, const struct gl_call *call);

/* Says, once, what the program called instead of ending a frame, if anything. Needs the shim's lock. */
void frame_end_hint(void);
