#include "interposer/override_hooks.h"

#include <inttypes.h>

#include "common/gl/call_data.h"
#include "interposer/capture/capture.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/errors.h"
#include "interposer/loader/driver.h"
#include "interposer/track/objects.h"

static uint64_t missed_draws[OVERRIDE_COUNT];

static const struct bytes *linked(void *user, GLuint name, uint64_t *serial)
{
    shim_lock();
    const struct program *program = (struct program *)object_find(user, OBJECT_PROGRAM, name);
    shim_unlock();
    *serial = program ? program->link_serial : 0;
    return program && program->linked.size ? &program->linked : NULL;
}

static void begin_own_work(void *user)
{
    egl_work_begin();
    hush(user);
}

static void end_own_work(void *user)
{
    unhush(user);
    egl_work_end();
}

static void on_draw(struct context *context, struct gl_call *call, const struct hook *next)
{
    /* A capture holds what the program itself draws. */
    gl_function draw = driver_gl_function(call->id);
    if (capture_serial() || !draw) {
        forward(context, call, next);
        return;
    }
    if (!context->overrides)
        context->overrides = overrides_create(
            &(struct override_host){&context->gl, context->egl, context, linked, begin_own_work, end_own_work});
    unsigned missed = overrides_draw(context->overrides, settings.overrides, call, draw);
    for (int i = 0; missed && i < OVERRIDE_COUNT; i++)
        __atomic_fetch_add(&missed_draws[i], missed >> i & 1, __ATOMIC_RELAXED);
}

/* A program may use any texture name without asking for it, also one that we took. */
static void on_texture_name(struct context *context, struct gl_call *call, const struct hook *next)
{
    enum gl_command_id id = gl_call_canonical(call);
    if (context->overrides && id == CMD_glDeleteTextures) {
        for (size_t i = 0; i < call_array_length(call, 1); i++)
            overrides_yield_texture(context->overrides, ((const GLuint *)gl_pointer(call->args[1]))[i]);
    } else if (context->overrides) {
        overrides_yield_texture(context->overrides, call->args[id == CMD_glBindTexture].u);
    }
    forward(context, call, next);
}

static void on_delete_program(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (context->overrides)
        overrides_forget_program(context->overrides, call->args[0].u);
    forward(context, call, next);
}

hook_function *override_hook(enum gl_command_id canonical)
{
    if (!settings.overrides)
        return NULL;
    if (gl_commands[canonical].flags & COMMAND_DRAW)
        return on_draw;
    if (canonical == CMD_glBindTexture || canonical == CMD_glIsTexture || canonical == CMD_glDeleteTextures)
        return on_texture_name;
    return canonical == CMD_glDeleteProgram ? on_delete_program : NULL;
}

void override_print_misses(void)
{
    static const char *const causes[OVERRIDE_COUNT] = {
        [OVERRIDE_TEX2X2] = "the driver could not make a stand-in for a type of sampler",
        [OVERRIDE_NULL_FS] = "they feed back vertices, or their program was deleted or came as a binary",
        [OVERRIDE_NO_DRAWS] = "their commands are only forwarded",
    };
    for (int i = 0; i < OVERRIDE_COUNT; i++)
        if (missed_draws[i])
            message("%s did not reach %" PRIu64 " draws (%s), so it rules nothing out", override_names[i],
                    missed_draws[i], causes[i]);
}
