#include "common/gl/override/overrides.h"

#include "common/gl/override/draw_arguments.h"
#include "common/gl/override/program_cache.h"
#include "common/gl/override/tiny_textures.h"
#include "common/gl/state/draw_state.h"

struct displaced_texture {
    GLenum unit, target;
    GLuint name;
};

struct overrides {
    struct override_host host;
    struct program_cache programs;
    struct tiny_textures tiny;
    ARRAY(struct displaced_texture) displaced;
    ARRAY(struct saved_filters) filters;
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
    array_finish(&overrides->displaced);
    array_finish(&overrides->filters);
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

/* For tex2x2 and no-filter. Leaves another unit active, and returns whether each sampler could be given a stand-in. */
static bool change_textures(struct overrides *overrides, const struct program_set *set, unsigned active)
{
    const struct gl_dispatch *gl = overrides->host.gl;
    bool all = true;
    array_for_each(sampler, &set->samplers) {
        GLenum target = sampler->type->sampler_target;
        GLenum unit = GL_TEXTURE0 + uniform_get(gl, sampler->program, sampler->location, sampler->type).i[0];
        GLuint tiny = active & OVERRIDE_BIT(TEX2X2) ? tiny_texture(overrides, sampler->type) : 0;
        all &= tiny || !(active & OVERRIDE_BIT(TEX2X2));
        gl->ActiveTexture(unit);
        if (tiny) {
            *array_add(&overrides->displaced) = (struct displaced_texture){unit, target, bound_texture(gl, target)};
            gl->BindTexture(target, tiny);
        }
        if (active & OVERRIDE_BIT(NO_FILTER))
            *array_add(&overrides->filters) = filters_make_nearest(gl, unit, target);
    }
    return all;
}

static void restore_textures(struct overrides *overrides, GLenum active_unit)
{
    const struct gl_dispatch *gl = overrides->host.gl;
    while (overrides->filters.count)
        filters_undo(gl, &overrides->filters.items[--overrides->filters.count]);
    while (overrides->displaced.count) {
        const struct displaced_texture *texture = &overrides->displaced.items[--overrides->displaced.count];
        gl->ActiveTexture(texture->unit);
        gl->BindTexture(texture->target, texture->name);
    }
    gl->ActiveTexture(active_unit);
}

/* The overrides that need nothing of the program. */
static unsigned draw_with_plain_state(const struct gl_dispatch *gl, unsigned active, const struct gl_call *call,
                                      gl_function draw)
{
    struct gl_call changed = *call;
    struct saved_viewport viewport = {0};
    GLsizei count;
    bool missed = (active & OVERRIDE_BIT(ONE_PRIMITIVE)) && !draw_keep_first_primitive(gl, &changed, &count);
    uint32_t blending = active & OVERRIDE_BIT(NO_BLEND) ? blending_disable(gl) : 0;
    if (active & OVERRIDE_BIT(NULL_VIEWPORT))
        viewport = viewport_collapse(gl);
    gl_call_command(call)->invoke(draw, &changed);
    if (active & OVERRIDE_BIT(NULL_VIEWPORT))
        viewport_undo(gl, &viewport);
    blending_undo(gl, blending);
    return missed ? OVERRIDE_BIT(ONE_PRIMITIVE) : 0;
}

unsigned overrides_draw(struct overrides *overrides, unsigned active, struct gl_call *call, gl_function draw)
{
    const struct gl_dispatch *gl = overrides->host.gl;
    if (active & OVERRIDE_BIT(NO_DRAWS))
        return draw_nothing(gl, call, draw) ? 0 : OVERRIDE_BIT(NO_DRAWS);

    unsigned of_textures = active & (OVERRIDE_BIT(TEX2X2) | OVERRIDE_BIT(NO_FILTER));
    unsigned of_programs = of_textures | (active & OVERRIDE_BIT(NULL_FS));
    struct draw_programs programs =
        of_programs || (active & OVERRIDE_EDITS) ? draw_programs_get(gl) : (struct draw_programs){0};
    struct program_set *set = programs.count ? program_cache_get(&overrides->programs, &programs) : NULL;
    if (!set)
        return draw_with_plain_state(gl, active, call, draw) | (programs.count ? of_programs : 0);

    GLenum active_unit = gl_integer(gl, GL_ACTIVE_TEXTURE);
    struct variants_in_use used = {0};
    unsigned missed = of_textures && !change_textures(overrides, set, active) ? OVERRIDE_BIT(TEX2X2) : 0;
    if ((active & OVERRIDE_EDITS) && !program_cache_use_edits(&overrides->programs, set, &used))
        missed |= OVERRIDE_EDITS;
    if ((active & OVERRIDE_BIT(NULL_FS)) &&
        !program_cache_use_variant(&overrides->programs, set, VARIANT_NULL_FRAGMENT, &used))
        missed |= OVERRIDE_BIT(NULL_FS);
    missed |= draw_with_plain_state(gl, active, call, draw);
    variants_leave(gl, &used);
    if (of_textures)
        restore_textures(overrides, active_unit);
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
