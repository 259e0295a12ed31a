#include "common/gl/overrides.h"

#include "common/base/map.h"
#include "common/format/settings.h"
#include "common/gl/draw.h"
#include "common/gl/draw_state.h"
#include "common/gl/readback.h"
#include "common/gl/tiny_textures.h"
#include "common/gl/variant.h"

struct sampler {
    GLuint program;
    GLint location;
    const struct variable_type *type;
};

/* What is known of the programs that run together in a draw. */
struct program_set {
    struct draw_programs programs;
    uint64_t serials[MAX_DRAW_STAGES];
    ARRAY(struct sampler) samplers;
    struct variant *null_fragment;
    bool null_fragment_tried;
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
    variant_destroy(set->null_fragment, gl);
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
        host->linked(host->user, programs->names[i], &wanted.serials[i]);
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

static void build_null_fragment(const struct override_host *host, struct program_set *set)
{
    const struct bytes *records[MAX_DRAW_STAGES];
    char *source = NULL;
    bool all_known = true;
    host->hush(host->user);
    for (int i = 0; i < set->programs.count; i++) {
        uint64_t serial;
        records[i] = host->linked(host->user, set->programs.names[i], &serial);
        const char *original = records[i] ? link_record_stage(records[i], GL_FRAGMENT_SHADER) : NULL;
        all_known &= records[i] != NULL;
        if (original) {
            free(source);
            source = constant_fragment_source(host->gl, set->programs.names[i], original);
        }
    }
    if (all_known && source)
        set->null_fragment = variant_create(host->gl, &set->programs, records, source);
    set->null_fragment_tried = true;
    host->unhush(host->user);
    free(source);
}

/* Transform feedback pins the program, and a deleted program would not survive being switched away from. */
static bool can_switch_program(const struct gl_dispatch *gl, GLuint in_use)
{
    if (gl->version >= 30 && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
        !gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED))
        return false;
    return !in_use || !gl_program_integer(gl, in_use, GL_DELETE_STATUS);
}

static bool use_null_fragment(const struct override_host *host, struct program_set *set, GLuint in_use)
{
    if (!can_switch_program(host->gl, in_use))
        return false;
    if (!set->null_fragment_tried)
        build_null_fragment(host, set);
    if (set->null_fragment)
        variant_use(set->null_fragment, host->gl);
    return set->null_fragment;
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
    struct draw_programs programs = of_programs ? draw_programs_get(gl) : (struct draw_programs){0};
    struct program_set *set = programs.count ? current_set(overrides, &programs) : NULL;
    if (!set)
        return draw_with_plain_state(gl, active, call, draw) | (programs.count ? of_programs : 0);

    GLenum active_unit = gl_integer(gl, GL_ACTIVE_TEXTURE);
    GLuint in_use = gl_integer(gl, GL_CURRENT_PROGRAM);
    unsigned missed = of_textures && !change_textures(overrides, set, active) ? OVERRIDE_BIT(TEX2X2) : 0;
    bool switched = (active & OVERRIDE_BIT(NULL_FS)) && use_null_fragment(&overrides->host, set, in_use);
    missed |= switched ? 0 : active & OVERRIDE_BIT(NULL_FS);
    missed |= draw_with_plain_state(gl, active, call, draw);
    if (switched)
        gl->UseProgram(in_use);
    if (of_textures)
        restore_textures(overrides, active_unit);
    return missed;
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
        if (set->null_fragment && variant_name(set->null_fragment) == name)
            return true;
    }
    return false;
}
