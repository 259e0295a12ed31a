#include "common/gl/override/overrides.h"

#include "common/base/map.h"
#include "common/gl/draw.h"
#include "common/gl/image/readback.h"
#include "common/gl/override/tiny_textures.h"
#include "common/gl/program/variant.h"
#include "common/gl/state/draw_state.h"

struct sampler {
    GLuint program;
    GLint location;
    const struct variable_type *type;
};

enum variant_kind { VARIANT_NULL_FRAGMENT, VARIANT_EDITED, VARIANT_COUNT };

/* What is known of the programs that run together in a draw. */
struct program_set {
    struct draw_programs programs;
    uint64_t serials[MAX_DRAW_STAGES];
    ARRAY(struct sampler) samplers;
    bool is_edited;
    struct variant *variants[VARIANT_COUNT];
    bool tried[VARIANT_COUNT];
};

struct displaced_texture {
    GLenum unit, target;
    GLuint name;
};

struct overrides {
    struct override_host host;
    struct map sets; /* by set_key */
    struct tiny_textures tiny;
    ARRAY(struct displaced_texture) displaced;
    ARRAY(struct saved_filters) filters;
};

struct overrides *overrides_create(const struct override_host *host)
{
    struct overrides *overrides = NEW(struct overrides);
    overrides->host = *host;
    return overrides;
}

static void set_destroy(struct program_set *set, const struct gl_dispatch *gl)
{
    if (!set)
        return;
    for (int kind = 0; kind < VARIANT_COUNT; kind++)
        variant_destroy(set->variants[kind], gl);
    array_finish(&set->samplers);
    free(set);
}

void overrides_destroy(struct overrides *overrides)
{
    if (!overrides)
        return;
    map_for_each(entry, &overrides->sets)
        set_destroy(entry->value, NULL);
    map_finish(&overrides->sets, NULL);
    array_finish(&overrides->displaced);
    array_finish(&overrides->filters);
    free(overrides);
}

static void list_samplers(struct program_set *set, const struct gl_dispatch *gl, GLuint program)
{
    variable_list uniforms = {0};
    variables_list(gl, program, GL_UNIFORM, &uniforms);
    array_for_each(uniform, &uniforms) {
        const struct variable_type *type = variable_type_find(uniform->type);
        if (type && type->sampler_target)
            *array_add(&set->samplers) = (struct sampler){program, uniform->location, type};
    }
    variables_finish(&uniforms);
}

/* A pipeline pairs one program with many others, so the key has them all. */
static uint64_t set_key(const struct draw_programs *programs)
{
    uint64_t key = 0;
    for (int i = 0; i < programs->count; i++)
        key = key * 0x100000001b3u + programs->names[i];
    return key;
}

/* Returns NULL if a program's last link failed: GL then says nothing about the one still in use. */
static struct program_set *current_set(struct overrides *overrides, const struct draw_programs *programs)
{
    const struct override_host *host = &overrides->host;
    struct program_set wanted = {.programs = *programs};
    for (int i = 0; i < programs->count; i++)
        host->linked(host->user, programs->names[i], &wanted.serials[i], &wanted.is_edited);
    struct program_set *set = map_get(&overrides->sets, set_key(programs));
    if (set && memcmp(set->serials, wanted.serials, sizeof wanted.serials) == 0 &&
        memcmp(&set->programs, programs, sizeof *programs) == 0)
        return set;

    for (int i = 0; i < programs->count; i++)
        if (!gl_program_integer(host->gl, programs->names[i], GL_LINK_STATUS))
            return NULL;
    set = memory_copy(&wanted, sizeof wanted);
    for (int i = 0; i < programs->count; i++)
        list_samplers(set, host->gl, programs->names[i]);
    set_destroy(map_put(&overrides->sets, set_key(programs), set), host->gl);
    return set;
}

static GLuint tiny_texture(struct overrides *overrides, const struct variable_type *type)
{
    const struct override_host *host = &overrides->host;
    bool is_new = !overrides->tiny.tried[texture_target_index(type->sampler_target)][type->sampled];
    if (is_new)
        host->hush(host->user);
    GLuint name = tiny_texture_get(&overrides->tiny, host->gl, host->egl, type);
    if (is_new)
        host->unhush(host->user);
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

static void build_variant(const struct override_host *host, struct program_set *set, enum variant_kind kind)
{
    const struct bytes *records[MAX_DRAW_STAGES];
    char *source = NULL;
    bool all_known = true;
    host->hush(host->user);
    for (int i = 0; i < set->programs.count; i++) {
        uint64_t serial;
        records[i] = host->linked(host->user, set->programs.names[i], &serial, &set->is_edited);
        const char *original = records[i] ? link_record_stage(records[i], GL_FRAGMENT_SHADER) : NULL;
        all_known &= records[i] != NULL;
        if (original && kind == VARIANT_NULL_FRAGMENT) {
            free(source);
            source = constant_fragment_source(host->gl, set->programs.names[i], original);
        }
    }
    if (all_known && source)
        set->variants[kind] = variant_create(host->gl, &set->programs, records, source);
    else if (all_known && kind == VARIANT_EDITED)
        set->variants[kind] = variant_create_whole(host->gl, &set->programs, records);
    set->tried[kind] = true;
    host->unhush(host->user);
    free(source);
}

/* Transform feedback pins the program, and a deleted program would not survive being switched away from. */
static bool can_switch_program(const struct gl_dispatch *gl, GLuint in_use)
{
    if (gl->can.transform_feedback && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
        !gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED))
        return false;
    return !in_use || !gl_program_integer(gl, in_use, GL_DELETE_STATUS);
}

static bool use_variant(const struct override_host *host, struct program_set *set, enum variant_kind kind,
                        GLuint in_use)
{
    if (!can_switch_program(host->gl, in_use))
        return false;
    if (!set->tried[kind])
        build_variant(host, set, kind);
    if (set->variants[kind])
        variant_use(set->variants[kind], host->gl);
    return set->variants[kind];
}

/* Whether GL would find the commands of an indirect draw. */
static bool indirect_source_is_valid(const struct gl_dispatch *gl, const struct gl_call *call)
{
    uint64_t offset = gl_call_get(call, ROLE_INDIRECT, 0);
    bool indexed = gl_call_find(call, ROLE_TYPE) >= 0;
    if (offset % sizeof(GLuint) || !bound_buffer(gl, GL_DRAW_INDIRECT_BUFFER) ||
        !gl_integer(gl, GL_VERTEX_ARRAY_BINDING))
        return false;
    struct buffer_info info = buffer_info_bound(gl, GL_DRAW_INDIRECT_BUFFER);
    return offset + (indexed ? 5 : 4) * sizeof(GLuint) <= info.size &&
           (!info.mapping || (info.access & GL_MAP_PERSISTENT_BIT_EXT)) &&
           (!indexed || bound_buffer(gl, GL_ELEMENT_ARRAY_BUFFER));
}

/* Draws no vertices, so that GL still raises the errors that the real draw would. */
static bool draw_nothing(const struct gl_dispatch *gl, const struct gl_call *call, gl_function draw)
{
    struct gl_call empty = *call;
    int count = gl_call_find(call, ROLE_COUNT), draw_count = gl_call_find(call, ROLE_DRAW_COUNT);
    bool indirect = gl_call_find(call, ROLE_INDIRECT) >= 0;
    GLsizei *counts = NULL;
    if (indirect && indirect_source_is_valid(gl, call)) {
        if (gl_call_find(call, ROLE_TYPE) >= 0)
            gl->DrawElements(gl_call_get(call, ROLE_MODE, 0), 0, gl_call_get(call, ROLE_TYPE, 0), NULL);
        else
            gl->DrawArrays(gl_call_get(call, ROLE_MODE, 0), 0, 0);
        return true;
    }
    if (count >= 0 && draw_count >= 0 && call->args[draw_count].i > 0) {
        const GLsizei *own = gl_pointer(call->args[count]);
        counts = memory_zeroed(call->args[draw_count].i * sizeof *counts);
        for (int64_t i = 0; i < call->args[draw_count].i; i++)
            counts[i] = own[i] < 0 ? own[i] : 0;
        empty.args[count].u = (uintptr_t)counts;
    } else if (count >= 0 && draw_count < 0 && call->args[count].i > 0) {
        empty.args[count].i = 0;
    }
    gl_call_command(call)->invoke(draw, &empty);
    free(counts);
    return indirect || count >= 0;
}

/* Returns false for an indirect draw, whose counts the GPU holds. `count` is room for a multi-draw's first. */
static bool keep_first_primitive(const struct gl_dispatch *gl, struct gl_call *call, GLsizei *count)
{
    int counted = gl_call_find(call, ROLE_COUNT), draws = gl_call_find(call, ROLE_DRAW_COUNT);
    int instances = gl_call_find(call, ROLE_INSTANCES);
    if (counted < 0)
        return false;
    if (draws >= 0 && call->args[draws].i <= 0)
        return true;
    GLenum mode = gl_call_get(call, ROLE_MODE, 0);
    GLint patch = mode == GL_PATCHES && gl->PatchParameteri ? gl_integer(gl, GL_PATCH_VERTICES) : 0;
    GLsizei wanted = draws >= 0 ? *(const GLsizei *)gl_pointer(call->args[counted]) : call->args[counted].i;
    for (*count = wanted < 0 ? wanted : 0; *count < wanted && primitive_count(mode, *count, patch) == 0;)
        ++*count;
    if (draws >= 0) {
        call->args[draws].i = 1;
        call->args[counted].u = (uintptr_t)count;
    } else {
        call->args[counted].i = *count;
    }
    if (instances >= 0 && call->args[instances].i > 1)
        call->args[instances].i = 1;
    return true;
}

/* The overrides that need nothing of the program. */
static unsigned draw_with_plain_state(const struct gl_dispatch *gl, unsigned active, const struct gl_call *call,
                                      gl_function draw)
{
    struct gl_call changed = *call;
    struct saved_viewport viewport = {0};
    GLsizei count;
    bool missed = (active & OVERRIDE_BIT(ONE_PRIMITIVE)) && !keep_first_primitive(gl, &changed, &count);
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
    struct program_set *set = programs.count ? current_set(overrides, &programs) : NULL;
    if (!set)
        return draw_with_plain_state(gl, active, call, draw) | (programs.count ? of_programs : 0);

    GLenum active_unit = gl_integer(gl, GL_ACTIVE_TEXTURE);
    GLuint in_use = gl_integer(gl, GL_CURRENT_PROGRAM);
    unsigned missed = of_textures && !change_textures(overrides, set, active) ? OVERRIDE_BIT(TEX2X2) : 0;
    bool switched =
        (active & OVERRIDE_BIT(NULL_FS)) && use_variant(&overrides->host, set, VARIANT_NULL_FRAGMENT, in_use);
    missed |= switched ? 0 : active & OVERRIDE_BIT(NULL_FS);
    if (!switched && set->is_edited && (active & OVERRIDE_EDITS)) {
        switched = use_variant(&overrides->host, set, VARIANT_EDITED, in_use);
        missed |= switched ? 0 : OVERRIDE_EDITS;
    }
    missed |= draw_with_plain_state(gl, active, call, draw);
    if (switched)
        gl->UseProgram(in_use);
    if (of_textures)
        restore_textures(overrides, active_unit);
    return missed;
}

void overrides_dispatch(struct overrides *overrides, struct gl_call *call, gl_function dispatch)
{
    const struct gl_dispatch *gl = overrides->host.gl;
    GLint in_use = gl_integer(gl, GL_CURRENT_PROGRAM), name = in_use;
    GLuint pipeline = in_use ? 0 : gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING);
    if (pipeline)
        gl->GetProgramPipelineiv(pipeline, GL_COMPUTE_SHADER, &name);
    struct program_set *set = name ? current_set(overrides, &(struct draw_programs){1, {name}}) : NULL;
    bool switched = set && set->is_edited && use_variant(&overrides->host, set, VARIANT_EDITED, in_use);
    gl_call_command(call)->invoke(dispatch, call);
    if (switched)
        gl->UseProgram(in_use);
}

void overrides_yield_texture(struct overrides *overrides, GLuint name)
{
    tiny_textures_yield(&overrides->tiny, overrides->host.gl, name);
}

void overrides_forget_program(struct overrides *overrides, GLuint program)
{
    set_destroy(map_remove(&overrides->sets, set_key(&(struct draw_programs){1, {program}})), overrides->host.gl);
}

bool overrides_own_program(const struct overrides *overrides, GLuint name)
{
    map_for_each(entry, &overrides->sets) {
        const struct program_set *set = entry->value;
        for (int kind = 0; kind < VARIANT_COUNT; kind++)
            if (set->variants[kind] && variant_name(set->variants[kind]) == name)
                return true;
    }
    return false;
}
