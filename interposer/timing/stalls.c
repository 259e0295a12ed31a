/* A draw or upload can wait for the GPU without saying so, as when it needs what an earlier batch still renders.
 * While a batch is out, the time that such a call spends off the processor counts as waiting. */
#include "common/gl/call_cost.h"
#include "interposer/intercept.h"
#include "interposer/timing/frames.h"
#include "interposer/timing/gpu.h"

static SHIM_THREAD_LOCAL int64_t polled_ns;

static void on_possible_stall(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (!gpu_may_be_busy(context)) {
        forward(context, call, next);
        gpu_after_draw(context);
        return;
    }
    int64_t start = wait_begin();
    if (start - polled_ns > THREAD_TIME_RESOLUTION_NS) {
        gpu_poll(context); /* so that watching ends with the batch */
        polled_ns = start;
    }
    forward(context, call, next);
    possible_wait_end(start);
    gpu_after_draw(context);
}

hook_function *stall_hook(enum gl_command_id canonical)
{
    if (command_cost_kind(canonical) == COST_READ_BACK)
        return NULL; /* counted in full */
    bool may_stall = (gl_commands[canonical].flags & (COMMAND_RENDERS | COMMAND_READS_BUFFERS)) ||
                     canonical == CMD_glBufferData || canonical == CMD_glGenerateMipmap ||
                     canonical == CMD_glCopyImageSubData;
    return may_stall ? on_possible_stall : NULL;
}
