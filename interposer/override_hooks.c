#include "interposer/override_hooks.h"

#include <inttypes.h>

#include "common/gl/call_data.h"
#include "common/gl/program/variables.h"
#include "common/gl/state/draw_state.h"
#include "interposer/capture/capture.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/surfaces.h"
#include "interposer/errors.h"
#include "interposer/experiment/block.h"
#include "interposer/loader/driver.h"
#include "interposer/track/objects.h"

static uint64_t missed_calls[OVERRIDE_COUNT + 1], draws_in_frame;
static SHIM_THREAD_LOCAL bool is_spared;

struct override_choice override_choice(void)
{
    return settings.overrides;
}

void override_choose(const struct override_choice *choice)
{
    settings.overrides.program = choice->program;
    settings.overrides.draws = choice->draws;
    __atomic_store_n(&settings.overrides.active, choice->active, __ATOMIC_RELAXED);
    intercept_select_tables();
}

void override_spare(bool spare)
{
    is_spared = spare;
}

/* A capture holds what the program itself draws, and a diagnosis is about that too. */
static unsigned active_now(void)
{
    if (capture_serial() || is_spared)
        return 0;
    return __atomic_load_n(block_is_running() ? &block_settings.overrides : &settings.overrides.active,
                           __ATOMIC_RELAXED);
}

static unsigned edits_now(void)
{
    return !capture_serial() && __atomic_load_n(&edited_program_count, __ATOMIC_RELAXED) ? OVERRIDE_EDITS : 0;
}

bool override_concerns(const struct context *context)
{
    return active_now() || edits_now() || context->overrides; /* our textures outlast the overrides */
}

void override_next_frame(void)
{
    __atomic_store_n(&draws_in_frame, 0, __ATOMIC_RELAXED);
}

static void count_misses(unsigned missed)
{
    if (missed && block_is_running()) {
        block_count_missed_draw();
        return;
    }
    for (; missed; missed &= missed - 1)
        __atomic_fetch_add(&missed_calls[__builtin_ctz(missed)], 1, __ATOMIC_RELAXED);
}

static const struct bytes *linked(void *user, GLuint name, uint64_t *serial, bool *is_edited)
{
    shim_lock();
    const struct program *program = (struct program *)object_find(user, OBJECT_PROGRAM, name);
    shim_unlock();
    *serial = program ? program->link_serial : 0;
    if (!program || !program->linked.size)
        return NULL;
    *is_edited |= program->edited.size > 0;
    return program->edited.size ? &program->edited : &program->linked;
}

static void begin_own_work(void *user)
{
    egl_work_begin();
    mute_debug_output(user);
}

static void end_own_work(void *user)
{
    unmute_debug_output(user);
    egl_work_end();
}

static bool is_chosen_draw(const struct context *context)
{
    const struct override_choice *choice = &settings.overrides;
    uint64_t draw = choice->draws.last == UINT64_MAX ? 0 : __atomic_fetch_add(&draws_in_frame, 1, __ATOMIC_RELAXED);
    bool of_program = !choice->program;
    struct draw_programs programs = of_program ? (struct draw_programs){0} : draw_programs_get(&context->gl);
    for (int i = 0; i < programs.count; i++)
        of_program |= programs.names[i] == choice->program;
    return of_program && draw >= choice->draws.first && draw <= choice->draws.last;
}

static struct overrides *overrides_of(struct context *context)
{
    if (!context->overrides)
        context->overrides = overrides_create(
            &(struct override_host){&context->gl, context->egl, context, linked, begin_own_work, end_own_work});
    return context->overrides;
}

static void on_draw(struct context *context, struct gl_call *call, const struct hook *next)
{
    unsigned active = active_now() & DRAW_OVERRIDES;
    gl_function draw = driver_gl_function(call->id);
    if (active && !block_is_running() && !is_chosen_draw(context))
        active = 0;
    /* For a diagnosis, no primitive is nearer to one than all of them are. */
    if (block_is_running() && (active & OVERRIDE_BIT(ONE_PRIMITIVE)) && gl_call_find(call, ROLE_INDIRECT) >= 0)
        active |= OVERRIDE_BIT(NO_DRAWS);
    active |= edits_now();
    if (active && draw)
        count_misses(overrides_draw(overrides_of(context), active, call, draw));
    else
        forward(context, call, next);
}

static void on_dispatch(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (edits_now() && context->gl.DispatchCompute)
        overrides_dispatch(overrides_of(context), call, driver_gl_function(call->id));
    else
        forward(context, call, next);
}

static void on_clear(struct context *context, struct gl_call *call, const struct hook *next)
{
    if ((active_now() & OVERRIDE_BIT(NO_CLEAR)) && driver_gl_function(call->id))
        clear_nothing(&context->gl, call, driver_gl_function(call->id));
    else
        forward(context, call, next);
}

/* Stale indices or commands could make the driver read outside the program's memory. */
static bool steers_draws(const struct gl_call *call)
{
    GLenum target = gl_call_get(call, ROLE_TARGET, 0);
    return target == GL_ELEMENT_ARRAY_BUFFER || target == GL_DRAW_INDIRECT_BUFFER ||
           target == GL_DISPATCH_INDIRECT_BUFFER;
}

/* An update of nothing still has most of its arguments checked. */
static void on_update(struct context *context, struct gl_call *call, const struct hook *next)
{
    struct gl_call changed = *call;
    const int sizes[] = {call->id == CMD_glBufferSubData ? 2 : gl_call_find(call, ROLE_WIDTH),
                         gl_call_find(call, ROLE_IMAGE_SIZE)};
    for (size_t i = 0; i < LENGTH(sizes) && (active_now() & OVERRIDE_BIT(NO_UPLOADS)) && !steers_draws(call); i++)
        if (sizes[i] >= 0 && changed.args[sizes[i]].i > 0)
            changed.args[sizes[i]].i = 0;
    forward(context, &changed, next);
}

/* Whether the call gives an object the very size and format that it has, and so is only an update. */
static bool redefines_alike(struct context *context, const struct gl_call *call)
{
    GLenum target = call->args[0].u;
    if (call->id == CMD_glBufferData) {
        struct buffer_info info =
            bound_buffer(&context->gl, target) ? buffer_info_bound(&context->gl, target) : (struct buffer_info){0};
        return !steers_draws(call) && !info.mapping && !info.immutable && info.size == call->args[1].u &&
               info.usage == call->args[3].u;
    }
    shim_lock();
    const struct texture *texture = target == GL_RENDERBUFFER ? NULL : texture_bound(context, target);
    const struct level *level =
        texture ? shape_level(&texture->shape, texture_target_face(target), call->args[1].i) : NULL;
    struct gl_format format =
        gl_format_describe(call->args[2].u, gl_call_get(call, ROLE_FORMAT, 0), gl_call_get(call, ROLE_TYPE, 0));
    bool alike = level && !texture->shape.immutable_levels && !texture->image && !texture->exports.count &&
                 level->width == gl_call_get(call, ROLE_WIDTH, 0) &&
                 level->height == gl_call_get(call, ROLE_HEIGHT, 0) &&
                 level->depth == gl_call_get(call, ROLE_DEPTH, 1) && level->format.internal == format.internal &&
                 level->format.type == format.type;
    shim_unlock();
    return alike;
}

static void on_define(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (!(active_now() & OVERRIDE_BIT(NO_UPLOADS)) || !redefines_alike(context, call))
        forward(context, call, next);
}

void override_before_swap(struct context *context)
{
    struct surface *surface = context->draw;
    bool unthrottled = active_now() & OVERRIDE_BIT(NO_VSYNC);
    if (unthrottled == surface->unthrottled || surface->is_pbuffer)
        return;
    if (context->egl->SwapInterval &&
        context->egl->SwapInterval(context->display, unthrottled ? 0 : surface->swap_interval))
        surface->unthrottled = unthrottled;
    else
        count_misses(OVERRIDE_BIT(NO_VSYNC));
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
    switch (canonical) {
    case CMD_glBindTexture:
    case CMD_glIsTexture:
    case CMD_glDeleteTextures:
        return on_texture_name;
    case CMD_glDeleteProgram:
        return on_delete_program;
    case CMD_glDispatchCompute:
    case CMD_glDispatchComputeIndirect:
        return on_dispatch;
    case CMD_glBufferSubData:
    case CMD_glTexSubImage2D:
    case CMD_glTexSubImage3D:
    case CMD_glCompressedTexSubImage2D:
    case CMD_glCompressedTexSubImage3D:
        return on_update;
    case CMD_glBufferData:
    case CMD_glTexImage2D:
    case CMD_glTexImage3D:
    case CMD_glCompressedTexImage2D:
    case CMD_glCompressedTexImage3D:
        return on_define;
    default:
        return gl_commands[canonical].flags & COMMAND_DRAW    ? on_draw
               : gl_commands[canonical].flags & COMMAND_CLEAR ? on_clear
                                                              : NULL;
    }
}

bool override_skips_upload(enum gl_command_id canonical)
{
    return override_hook(canonical) == on_update || override_hook(canonical) == on_define;
}

void override_print_misses(void)
{
    static const char *const what[OVERRIDE_COUNT] = {
        [OVERRIDE_TEX2X2] = "draws, for whose samplers the driver could make no stand-in",
        [OVERRIDE_NULL_FS] = "draws that feed back vertices, or whose program was deleted or came as a binary",
        [OVERRIDE_NO_DRAWS] = "draws whose commands are only forwarded",
        [OVERRIDE_ONE_PRIMITIVE] = "indirect draws",
        [OVERRIDE_NO_VSYNC] = "swaps, whose interval it could not set",
    };
    for (int i = 0; i < OVERRIDE_COUNT; i++)
        if (missed_calls[i])
            message("%s did not reach %" PRIu64 " %s, so it rules nothing out", override_names[i], missed_calls[i],
                    what[i] ?: "draws whose program's last link failed");
    if (missed_calls[OVERRIDE_COUNT])
        message("edited shaders did not reach %" PRIu64 " draws that feed back vertices, or whose program was deleted "
                "or does not link with its pipeline",
                missed_calls[OVERRIDE_COUNT]);
}
