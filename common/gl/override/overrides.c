#include "common/gl/override/overrides.h"

#include "common/gl/override/draw_arguments.h"
#include "common/gl/override/program_cache.h"
#include "common/gl/override/tiny_textures.h"
#include "common/gl/override/state_overrides.h"

struct overrides {
    struct override_host host;
    struct program_cache programs;
    struct tiny_textures tiny;
    sampled_unit_list units; /* of the draw in progress */
};

struct overrides *overrides_create(const struct override_host *host)
{
    struct overrides *overrides = NEW(struct overrides);
    overrides->host = *host;
    overrides->programs.host = &overrides->host;
    return overrides;
}

void overrides_destroy(struct overrides *overrides)
{
    if (!overrides)
        return;
    program_cache_finish(&overrides->programs);
    array_finish(&overrides->units);
    free(overrides);
}

static GLuint tiny_texture(struct overrides *overrides, const struct variable_type *type)
{
    const struct override_host *host = &overrides->host;
    bool is_new = !overrides->tiny.tried[texture_target_index(type->sampler_target)][type->sampled];
    if (is_new)
        host->begin_own_calls(host->user);
    GLuint name = tiny_texture_get(&overrides->tiny, host->gl, host->egl, type);
    if (is_new)
        host->end_own_calls(host->user);
    return name;
}

/* Whether no GLSL shader colours the fragments. `set` is NULL if no program is in use. */
static bool has_fixed_fragments(const struct gl_dispatch *gl, const struct program_set *set)
{
    return gl->can.fixed_function && !(set && set->has_fragment_shader);
}

void overrides_list_textures(const struct gl_dispatch *gl, const struct program_set *set, sampled_unit_list *units)
{
    if (set)
        array_for_each(sampler, &set->samplers)
            *array_add(units) = (struct sampled_unit){sampler_unit(gl, sampler), sampler->type};
    if (has_fixed_fragments(gl, set))
        fixed_function_list_textures(gl, units);
}

/* Applies tex2x2 and no-filter. Returns whether each sampler could be given a 2x2 texture, if that was asked for. */
static bool change_textures(struct overrides *overrides, const struct program_set *set, unsigned active,
                            struct state_undo *undo)
{
    const struct gl_dispatch *gl = overrides->host.gl;
    bool all = true;
    overrides->units.count = 0;
    overrides_list_textures(gl, set, &overrides->units);
    array_for_each(unit, &overrides->units) {
        GLenum target = unit->type->sampler_target;
        STATE_CHANGE(undo, ActiveTexture, unit->unit);
        if (active & OVERRIDE_BIT(TEX2X2)) {
            /* A texture that another context has deleted could not be bound again. */
            GLuint own = bound_texture(gl, target);
            GLuint tiny = !own || gl->IsTexture(own) ? tiny_texture(overrides, unit->type) : 0;
            if (tiny)
                STATE_CHANGE(undo, BindTexture, target, tiny);
            all &= tiny != 0;
        }
        if (active & OVERRIDE_BIT(NO_FILTER))
            filters_make_nearest(undo, target);
    }
    return all;
}

/* Applies null-fs and the discard where there is no fragment shader to replace. Returns the bits of what it could not.
 */
static unsigned change_fixed_fragments(struct overrides *overrides, unsigned active, struct state_undo *undo)
{
    GLuint texture = active & OVERRIDE_BIT(NULL_FS) ? tiny_texture(overrides, variable_type_find(GL_SAMPLER_2D)) : 0;
    if (texture)
        fixed_function_make_constant(undo, texture);
    if (active & OVERRIDE_DISCARD)
        fixed_function_discard(undo);
    return texture ? 0 : active & OVERRIDE_BIT(NULL_FS);
}

/* Puts the edited programs and the variant of the fragment shader in use. Returns the bits of what it could not. */
static unsigned change_programs(struct overrides *overrides, struct program_set *set, unsigned active,
                                struct variants_in_use *used)
{
    unsigned of_fragments = active & (OVERRIDE_BIT(NULL_FS) | OVERRIDE_DISCARD), missed = 0;
    enum variant_kind kind = !(active & OVERRIDE_DISCARD)     ? VARIANT_NULL_FRAGMENT
                             : active & OVERRIDE_BIT(NULL_FS) ? VARIANT_NULL_DISCARDING
                                                              : VARIANT_DISCARDING;
    if ((active & OVERRIDE_EDITS) && !program_cache_use_edits(&overrides->programs, set, used))
        missed |= OVERRIDE_EDITS;
    if (of_fragments && !program_cache_use_variant(&overrides->programs, set, kind, used))
        missed |= of_fragments;
    return missed;
}

/* Applies the overrides that need nothing of the program, and draws. */
static unsigned draw_with_plain_state(struct state_undo *undo, unsigned active, const struct gl_call *call,
                                      gl_function draw)
{
    struct gl_call changed = *call;
    GLsizei count;
    bool missed = (active & OVERRIDE_BIT(ONE_PRIMITIVE)) && !draw_keep_first_primitive(undo->gl, &changed, &count);
    if (active & OVERRIDE_BIT(NO_BLEND))
        STATE_CHANGE(undo, Disable, GL_BLEND);
    if (active & OVERRIDE_BIT(NULL_VIEWPORT))
        viewport_collapse(undo);
    gl_call_command(call)->invoke(draw, &changed);
    return missed ? OVERRIDE_BIT(ONE_PRIMITIVE) : 0;
}

const struct program_set *overrides_draw_programs(struct overrides *overrides)
{
    struct draw_programs programs = draw_programs_get(overrides->host.gl);
    static const struct program_set no_programs;
    return programs.count                           ? program_cache_get(&overrides->programs, &programs)
           : overrides->host.gl->can.fixed_function ? &no_programs
                                                    : NULL;
}

unsigned overrides_draw(struct overrides *overrides, unsigned active, struct gl_call *call, gl_function draw)
{
    const struct gl_dispatch *gl = overrides->host.gl;
    if (active & OVERRIDE_BIT(NO_DRAWS))
        return draw_nothing(gl, call, draw) ? 0 : OVERRIDE_BIT(NO_DRAWS);

    unsigned of_textures = active & (OVERRIDE_BIT(TEX2X2) | OVERRIDE_BIT(NO_FILTER));
    unsigned of_fragments = active & (OVERRIDE_BIT(NULL_FS) | OVERRIDE_DISCARD);
    struct draw_programs programs =
        of_textures || of_fragments || (active & OVERRIDE_EDITS) ? draw_programs_get(gl) : (struct draw_programs){0};
    struct program_set *set = programs.count ? program_cache_get(&overrides->programs, &programs) : NULL;
    struct state_undo undo = {.gl = gl};
    struct variants_in_use used = {0};
    bool is_fixed = (of_textures || of_fragments) && (set || !programs.count) && has_fixed_fragments(gl, set);
    GLenum active_unit = gl->can.immediate_mode ? gl_integer(gl, GL_ACTIVE_TEXTURE) : 0;
    unsigned missed = set              ? change_programs(overrides, set, active & ~(is_fixed ? of_fragments : 0), &used)
                      : programs.count ? of_textures | of_fragments
                                       : 0;
    if ((set || is_fixed) && of_textures && !change_textures(overrides, set, active, &undo))
        missed |= OVERRIDE_BIT(TEX2X2);
    if (is_fixed)
        missed |= change_fixed_fragments(overrides, active, &undo);
    if (active_unit)
        STATE_CHANGE(&undo, ActiveTexture, active_unit); /* a display list may change that unit's matrix */
    if ((active & OVERRIDE_NEEDS_VARIANT) && ((!set && !is_fixed) || (missed & of_fragments)))
        missed |= OVERRIDE_NEEDS_VARIANT;
    else
        missed |= draw_with_plain_state(&undo, active, call, draw);
    state_undo(&undo);
    variants_leave(gl, &used);
    return missed;
}

void overrides_dispatch(struct overrides *overrides, struct gl_call *call, gl_function dispatch)
{
    const struct gl_dispatch *gl = overrides->host.gl;
    struct draw_programs programs = dispatch_programs_get(gl);
    struct program_set *set = programs.count ? program_cache_get(&overrides->programs, &programs) : NULL;
    struct variants_in_use used = {0};
    if (set && set->is_edited[0])
        program_cache_use_variant(&overrides->programs, set, VARIANT_EDITED, &used);
    gl_call_command(call)->invoke(dispatch, call);
    variants_leave(gl, &used);
}

void overrides_yield_texture(struct overrides *overrides, GLuint name)
{
    tiny_textures_yield(&overrides->tiny, overrides->host.gl, name);
}

void overrides_forget_program(struct overrides *overrides, GLuint program)
{
    program_cache_forget(&overrides->programs, program);
}

bool overrides_own_program(const struct overrides *overrides, GLuint name)
{
    return program_cache_owns(&overrides->programs, name);
}
