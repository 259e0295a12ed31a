/* A draw or upload can wait for the GPU without saying so, as when it needs what an earlier batch still renders.
 * While a batch is out, the time that such a call spends off the processor counts as waiting. */
#include "interposer/intercept.h"
#include "interposer/timing/frames.h"
#include "interposer/timing/gpu.h"

/* The thread's CPU clock costs a system call, so it is read only this often, and after a call that took this long. */
#define RESOLUTION_NS (NS_PER_MS / 10)

static SHIM_THREAD_LOCAL struct {
    int64_t wall_ns, cpu_ns;
} reading;

static void on_possible_stall(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (context->open_batches == 0) {
        forward(context, call, next);
        return;
    }
    int64_t start = clock_now_ns();
    if (start - reading.wall_ns > RESOLUTION_NS) {
        gpu_poll(context); /* so that watching ends with the batch */
        reading.wall_ns = start = clock_now_ns();
        reading.cpu_ns = clock_thread_cpu_ns();
    }
    forward(context, call, next);
    int64_t end = clock_now_ns();
    if (end - start <= RESOLUTION_NS)
        return;
    int64_t idle = (end - reading.wall_ns) - (clock_thread_cpu_ns() - reading.cpu_ns);
    if (idle > 0)
        wait_add(WAIT_GPU, idle < end - start ? idle : end - start);
}

hook_function *stall_hook(enum gl_command_id canonical)
{
    if (canonical == CMD_glReadPixels || canonical == CMD_glReadnPixels)
        return NULL; /* counted in full */
    bool may_stall = (gl_commands[canonical].flags & (COMMAND_RENDERS | COMMAND_READS_BUFFERS)) ||
                     canonical == CMD_glBufferData || canonical == CMD_glGenerateMipmap ||
                     canonical == CMD_glCopyImageSubData;
    return may_stall ? on_possible_stall : NULL;
}
