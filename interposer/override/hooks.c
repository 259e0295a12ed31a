#include "interposer/override/hooks.h"

#include <inttypes.h>

#include "common/gl/call_data.h"
#include "common/gl/override/program_cache.h"
#include "common/gl/override/state_overrides.h"
#include "interposer/capture/capture.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/surfaces.h"
#include "interposer/errors.h"
#include "interposer/experiment/block.h"
#include "interposer/immediate/draws.h"
#include "interposer/loader/driver.h"
#include "interposer/kms/page_flips.h"
#include "interposer/override/lasting.h"
#include "interposer/override/uploads.h"
#include "interposer/timing/frames.h"
#include "interposer/track/objects.h"

/* Those that can change what a texture, buffer or surface holds. */
#define CONTENT_OVERRIDES (PICTURE_OVERRIDES | OVERRIDE_BIT(NO_UPLOADS))

static uint64_t missed_calls[OVERRIDE_COUNT + 1], draws_in_frame;
static bool missed_on_desktop;
static struct {
    uint64_t in_frame, in_last_frame, in_all;
} left_alone;

/* Whether the overrides were chosen while the program ran, which is when it is expected to come back from them. */
static bool were_switched;

/* The first frame after the latest change from overrides that altered the picture, or 0. */
static uint64_t changed_at_frame;

struct override_choice override_choice(void)
{
    return settings.overrides;
}

void override_choose(const struct override_choice *choice)
{
    unsigned before = settings.overrides.active;
    uint64_t dropped = uploads_take_dropped();
    if (dropped)
        message("%" PRIu64 " uploads were skipped for good, since no-uploads keeps no large ones if it is on from the "
                "start; switch it on with `glspy ctl` instead",
                dropped);
    if (before & ~OVERRIDE_BIT(NO_VSYNC))
        __atomic_store_n(&changed_at_frame, frames_current(), __ATOMIC_RELAXED);
    if (!(before & choice->active & CONTENT_OVERRIDES))
        lasting_forget();
    __atomic_store_n(&were_switched, true, __ATOMIC_RELAXED);
    settings.overrides.program = choice->program;
    settings.overrides.group = choice->group;
    settings.overrides.draws = choice->draws;
    __atomic_store_n(&settings.overrides.active, choice->active, __ATOMIC_RELAXED);
    intercept_select_tables();
}

/* A capture holds what the program itself draws, so no override applies to it. */
static unsigned chosen_now(void)
{
    return capture_serial() ? 0 : __atomic_load_n(&settings.overrides.active, __ATOMIC_RELAXED);
}

/* The overrides of a diagnosis. If it repeats draws, they apply to the repeats and not to the program's own calls. */
static unsigned diagnosing_now(void)
{
    struct block_settings block = block_settings_now();
    return capture_serial() ? 0 : block.overrides & (block.probes & PROBE_REPEAT ? OVERRIDE_BIT(NO_VSYNC) : ~0u);
}

static unsigned active_now(void)
{
    return chosen_now() | diagnosing_now();
}

static unsigned edits_now(void)
{
    return !capture_serial() && __atomic_load_n(&edited_program_count, __ATOMIC_RELAXED) ? OVERRIDE_EDITS : 0;
}

bool override_concerns(const struct context *context)
{
    /* Our textures and the skipped uploads outlast the overrides. */
    return active_now() || edits_now() || context->overrides || uploads_are_deferred();
}

void override_next_frame(void)
{
    __atomic_store_n(&draws_in_frame, 0, __ATOMIC_RELAXED);
    left_alone.in_last_frame = __atomic_exchange_n(&left_alone.in_frame, 0, __ATOMIC_RELAXED);
    left_alone.in_all += left_alone.in_last_frame;
    if (chosen_now() & CONTENT_OVERRIDES)
        lasting_next_frame();
}

void override_catch_up(struct context *context)
{
    if (uploads_are_deferred() && !(active_now() & OVERRIDE_BIT(NO_UPLOADS)))
        uploads_catch_up(context, NULL);
}

bool override_left_trace(int age)
{
    uint64_t changed = __atomic_load_n(&changed_at_frame, __ATOMIC_RELAXED);
    return changed && frames_current() < changed + age;
}

uint64_t override_draws_left_alone(void)
{
    return chosen_now() & DRAW_OVERRIDES ? left_alone.in_last_frame : 0;
}

static void count_misses(unsigned missed)
{
    if (missed && block_is_running()) {
        block_count_missed_draw();
        return;
    }
    if (missed && current_context->gl.version.api == GL_API_DESKTOP)
        __atomic_store_n(&missed_on_desktop, true, __ATOMIC_RELAXED);
    for (; missed; missed &= missed - 1)
        __atomic_fetch_add(&missed_calls[__builtin_ctz(missed)], 1, __ATOMIC_RELAXED);
}

bool override_acts_on_draws(void)
{
    return (active_now() & PICTURE_OVERRIDES) || edits_now() ||
           block_has(PROBE_HALF_VIEWPORT | PROBE_TIME_DRAWS | PROBE_REPEAT);
}

void override_count_unreached_draw(void)
{
    count_misses(((active_now() | block_settings_now().overrides) & DRAW_OVERRIDES) | edits_now());
}

static const struct bytes *find_link_record(void *user, GLuint name, uint64_t *serial, bool *is_edited)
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
        of_program |= programs.names[i] == choice->program && (!choice->group || choice->group == context->group->id);
    return of_program && draw >= choice->draws.first && draw <= choice->draws.last;
}

static struct overrides *overrides_of(struct context *context)
{
    if (!context->overrides)
        context->overrides = overrides_create(&(struct override_host){&context->gl, context->egl, context,
                                                                      find_link_record, begin_own_work, end_own_work});
    return context->overrides;
}

const struct program_set *override_programs(struct context *context)
{
    return overrides_draw_programs(overrides_of(context));
}

/* Follows the call if rendering that lasts is being protected, and returns whether it is such. A user who names draws
 * or a program gets exactly those. */
static bool must_be_left_alone(struct context *context, const struct gl_call *call)
{
    if (!(chosen_now() & CONTENT_OVERRIDES) || !__atomic_load_n(&were_switched, __ATOMIC_RELAXED) ||
        override_choice_is_narrowed(&settings.overrides))
        return false;
    int64_t start = thread_time_suspend();
    mute_debug_output(context);
    bool lasts = lasting_note(context, call);
    unmute_debug_output(context);
    frames_leave_out_since(start);
    return lasts;
}

static void count_uploads_let_through(unsigned count)
{
    __atomic_fetch_add(&missed_calls[OVERRIDE_NO_UPLOADS], count, __ATOMIC_RELAXED);
}

unsigned override_select(struct context *context, const struct gl_call *draw)
{
    unsigned chosen = chosen_now() & DRAW_OVERRIDES;
    if (!capture_serial())
        override_catch_up(context); /* for a share group other than the one that ends frames */
    if (must_be_left_alone(context, draw)) {
        __atomic_fetch_add(&left_alone.in_frame, chosen != 0, __ATOMIC_RELAXED);
        chosen = 0;
        if (uploads_are_deferred())
            count_uploads_let_through(uploads_catch_up(context, override_programs(context)));
    }
    return (chosen && is_chosen_draw(context) ? chosen : 0) | edits_now();
}

unsigned override_draw(struct context *context, struct gl_call *call, unsigned overrides)
{
    if (overrides && draw_is_for_picking(&context->gl))
        return override_draw(context, call, 0) | overrides;
    if (draw_is_immediate(call))
        return immediate_draw(context, overrides ? overrides_of(context) : NULL, overrides, call);
    gl_function draw = driver_gl_function(call->id);
    if (draw && overrides)
        return overrides_draw(overrides_of(context), overrides, call, draw);
    if (draw)
        gl_call_command(call)->invoke(draw, call);
    return 0;
}

static void on_draw(struct context *context, struct gl_call *call, const struct hook *next)
{
    unsigned overrides = override_select(context, call);
    if (overrides)
        count_misses(override_draw(context, call, overrides));
    else
        forward(context, call, next);
}

static void on_dispatch(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (uploads_are_deferred() && __atomic_load_n(&were_switched, __ATOMIC_RELAXED))
        count_uploads_let_through(uploads_catch_up(context, NULL)); /* whatever a compute shader writes may last */
    if (edits_now() && context->gl.DispatchCompute)
        overrides_dispatch(overrides_of(context), call, driver_gl_function(call->id));
    else
        forward(context, call, next);
}

static void on_clear(struct context *context, struct gl_call *call, const struct hook *next)
{
    unsigned active = must_be_left_alone(context, call) ? diagnosing_now() : active_now();
    if ((active & OVERRIDE_BIT(NO_CLEAR)) && driver_gl_function(call->id))
        clear_nothing(&context->gl, call, driver_gl_function(call->id));
    else
        forward(context, call, next);
}

static enum upload_policy upload_policy(void)
{
    if (chosen_now() & OVERRIDE_BIT(NO_UPLOADS))
        return __atomic_load_n(&were_switched, __ATOMIC_RELAXED) ? UPLOADS_DEFER : UPLOADS_DEFER_SMALL;
    return active_now() & OVERRIDE_BIT(NO_UPLOADS) ? UPLOADS_DROP : UPLOADS_RUN;
}

/* An upload, a copy, or another call that a skipped upload must not be moved across. */
static void on_transfer(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (lasting_follows_copy(gl_call_canonical(call)))
        must_be_left_alone(context, call);
    count_uploads_let_through(uploads_filter(context, call, next, upload_policy()));
    if (upload_policy() != UPLOADS_RUN && upload_is_out_of_reach(gl_call_canonical(call)))
        count_misses(OVERRIDE_BIT(NO_UPLOADS));
}

void override_before_swap(struct context *context)
{
    struct surface *surface = context->draw;
    bool unthrottled = active_now() & OVERRIDE_BIT(NO_VSYNC);
    if (surface->is_pbuffer)
        return;
    /* On GBM, eglSwapInterval succeeds and does nothing. */
    if (unthrottled && program_flips_pages()) {
        count_misses(OVERRIDE_BIT(NO_VSYNC));
        return;
    }
    if (unthrottled == surface->unthrottled)
        return;
    if (context->egl->SwapInterval &&
        context->egl->SwapInterval(context->display, unthrottled ? 0 : surface->swap_interval))
        surface->unthrottled = unthrottled;
    else if (!block_is_running()) /* A GLX driver without swap control has no wait that an experiment could miss. */
        count_misses(OVERRIDE_BIT(NO_VSYNC));
}

/* A program may use any texture name without asking for it, also one that we took. */
static void on_texture_name(struct context *context, struct gl_call *call, const struct hook *next)
{
    if (context->overrides)
        overrides_yield_texture(context->overrides, call->args[state_call_object(call)].u);
    forward(context, call, next);
}

static void on_delete_textures(struct context *context, struct gl_call *call, const struct hook *next)
{
    for (size_t i = 0; context->overrides && i < call_array_length(call, 1); i++)
        overrides_yield_texture(context->overrides, ((const GLuint *)gl_pointer(call->args[1]))[i]);
    on_transfer(context, call, next);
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
        return on_texture_name;
    case CMD_glDeleteTextures:
        return on_delete_textures;
    case CMD_glDeleteProgram:
        return on_delete_program;
    case CMD_glDispatchCompute:
    case CMD_glDispatchComputeIndirect:
        return on_dispatch;
    default:
        return gl_commands[canonical].flags & COMMAND_DRAW    ? on_draw
               : gl_commands[canonical].flags & COMMAND_CLEAR ? on_clear
               : uploads_concern(canonical)                   ? on_transfer
                                                              : NULL;
    }
}

void override_print_misses(void)
{
    static const char *const what[OVERRIDE_COUNT] = {
        [OVERRIDE_TEX2X2] = "draws, for whose samplers the driver could make no stand-in",
        [OVERRIDE_NULL_FS] = "draws that feed back vertices, or whose program was deleted or came as a binary",
        [OVERRIDE_NO_DRAWS] = "draws whose commands are only forwarded",
        [OVERRIDE_ONE_PRIMITIVE] = "indirect draws",
        [OVERRIDE_NO_UPLOADS] = "uploads, which a copy, a mapping or lasting work needed or which could not be kept",
        [OVERRIDE_NO_VSYNC] = "swaps, whose interval it could not set or whose pages the program flips itself",
    };
    static const char in_lists[] = ", or draws for picking or in display lists that change the same state";
    static const char *const on_desktop[OVERRIDE_COUNT] = {
        [OVERRIDE_TEX2X2] = in_lists,
        [OVERRIDE_NULL_FS] = (", has subroutines or doubles, or draws for picking or in display lists that change the "
                              "same state"),
        [OVERRIDE_NO_DRAWS] = ", or draws for picking or in display lists that do more than draw and change state",
        [OVERRIDE_NULL_VIEWPORT] =
            ", draws of pixels, or draws for picking or in display lists that change the viewport",
        [OVERRIDE_ONE_PRIMITIVE] = " or display lists",
        [OVERRIDE_NO_BLEND] = in_lists,
        [OVERRIDE_NO_FILTER] = in_lists,
        [OVERRIDE_NO_UPLOADS] = ", or which name their object directly",
    };
    for (int i = 0; i < OVERRIDE_COUNT; i++)
        if (missed_calls[i])
            message("%s did not reach %" PRIu64 " %s%s, so it rules nothing out", override_names[i], missed_calls[i],
                    what[i] ?: "draws whose program's last link failed", missed_on_desktop ? on_desktop[i] ?: "" : "");
    if (left_alone.in_all)
        message("the overrides left %" PRIu64 " draws alone, because later frames may depend on them",
                left_alone.in_all);
    if (missed_calls[OVERRIDE_COUNT])
        message("edited shaders did not reach %" PRIu64 " draws that feed back vertices, or whose program was deleted "
                "or does not link with its pipeline",
                missed_calls[OVERRIDE_COUNT]);
}
