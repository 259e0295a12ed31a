#include "common/gl/override/program_cache.h"

#include "common/gl/override/constant_fragment.h"
#include "common/gl/override/discarding_fragment.h"
#include "common/gl/program/glsl_tokens.h"

static void set_destroy(struct program_set *set, const struct gl_dispatch *gl)
{
    if (!set)
        return;
    for (int kind = 0; kind < VARIANT_COUNT; kind++)
        variant_destroy(set->variants[kind], gl);
    array_finish(&set->samplers);
    array_finish(&set->storage);
    free(set);
}

void program_cache_finish(struct program_cache *cache)
{
    map_for_each(entry, &cache->sets)
        set_destroy(entry->value, NULL);
    map_finish(&cache->sets, NULL);
}

static void list_samplers_and_images(struct program_set *set, const struct gl_dispatch *gl, GLuint program)
{
    variable_list uniforms = {0};
    variables_list(gl, program, GL_UNIFORM, &uniforms);
    array_for_each(uniform, &uniforms) {
        const struct variable_type *type = variable_type_find(uniform->type);
        if (type && type->sampler_target)
            *array_add(&set->samplers) = (struct sampler_uniform){program, uniform->location, type};
        if (variable_is_image(uniform->type)) {
            GLint unit = 0;
            gl->GetUniformiv(program, uniform->location, &unit);
            *array_add(&set->storage) = (struct storage_binding){GL_IMAGE_BINDING_NAME, unit};
        }
    }
    variables_finish(&uniforms);
}

static void list_buffers(struct program_set *set, const struct gl_dispatch *gl, GLuint program, GLenum interface,
                         GLenum target)
{
    GLint count = 0, index = 0;
    gl->GetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    for (GLint i = 0; i < count; i++) {
        gl->GetProgramResourceiv(program, interface, i, 1, &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &index);
        *array_add(&set->storage) = (struct storage_binding){target, index};
    }
}

/* Whether a storage block lacks `readonly`, or an image or counter may be written. */
static bool source_writes_storage(const char *source)
{
    bool is_readonly = false;
    glsl_for_each_token(token, source) {
        if ((glsl_is(token, "buffer") && !is_readonly) || glsl_is(token, "imageStore") ||
            glsl_starts_with(token, "imageAtomic") || glsl_is(token, "atomic_uint"))
            return true;
        is_readonly = !token.directive && !glsl_is(token, ";") && (is_readonly || glsl_is(token, "readonly"));
    }
    return false;
}

static void describe_program(struct program_set *set, const struct override_host *host, GLuint program)
{
    const struct gl_dispatch *gl = host->gl;
    size_t storage_before = set->storage.count;
    list_samplers_and_images(set, gl, program);
    if (gl->can.storage_buffers) {
        list_buffers(set, gl, program, GL_SHADER_STORAGE_BLOCK, GL_SHADER_STORAGE_BUFFER);
        list_buffers(set, gl, program, GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER);
    }
    bool has_storage = set->storage.count > storage_before;
    const struct bytes *record = host->link_record(host->user, program, &(uint64_t){0}, &(bool){0});
    set->may_write_storage |= has_storage && !record;
    set->may_test_early |= gl->can.image_units && !record;
    set->has_fragment_shader |= !record;
    struct link_input input;
    for (struct reader reader = link_record_reader(record ?: &(struct bytes){0}); link_record_next(&reader, &input);) {
        if (input.kind != LINK_STAGE)
            continue;
        set->may_write_storage |= has_storage && source_writes_storage(input.text);
        set->may_test_early |= gl->can.image_units && glsl_mentions(input.text, "early_fragment_tests");
        set->has_subroutines |= gl->UniformSubroutinesuiv && glsl_mentions(input.text, "subroutine");
        set->has_fragment_shader |= input.value == GL_FRAGMENT_SHADER;
    }
}

/* A pipeline pairs one program with many others, so the key has them all. */
static uint64_t set_key(const struct draw_programs *programs)
{
    uint64_t key = 0;
    for (int i = 0; i < programs->count; i++)
        key = key * 0x100000001b3u + programs->names[i];
    return key;
}

struct program_set *program_cache_get(struct program_cache *cache, const struct draw_programs *programs)
{
    const struct override_host *host = cache->host;
    struct program_set wanted = {.programs = *programs};
    for (int i = 0; i < programs->count; i++)
        host->link_record(host->user, programs->names[i], &wanted.serials[i], &wanted.is_edited[i]);
    struct program_set *set = map_get(&cache->sets, set_key(programs));
    if (set && memcmp(set->serials, wanted.serials, sizeof wanted.serials) == 0 &&
        memcmp(&set->programs, programs, sizeof *programs) == 0)
        return set;

    for (int i = 0; i < programs->count; i++)
        if (!gl_program_integer(host->gl, programs->names[i], GL_LINK_STATUS))
            return NULL;
    set = memory_copy(&wanted, sizeof wanted);
    for (int i = 0; i < programs->count; i++)
        describe_program(set, host, programs->names[i]);
    set_destroy(map_put(&cache->sets, set_key(programs), set), host->gl);
    return set;
}

static void build_variant(const struct override_host *host, struct program_set *set, enum variant_kind kind)
{
    const struct bytes *records[MAX_DRAW_STAGES];
    bool all_known = true;
    host->begin_own_calls(host->user);
    for (int i = 0; i < set->programs.count; i++) {
        records[i] = host->link_record(host->user, set->programs.names[i], &(uint64_t){0}, &(bool){0});
        all_known &= records[i] != NULL;
        if (records[i] && (int)kind == VARIANT_EDITED + i)
            set->variants[kind] =
                variant_create(host->gl, set->programs.names[i], records[i], (struct variant_changes){0});
    }
    int last = set->programs.count - 1;
    if (all_known && (kind == VARIANT_NULL_FRAGMENT || kind == VARIANT_NULL_DISCARDING))
        set->variants[kind] =
            constant_fragment_variant(host->gl, &set->programs, records, kind == VARIANT_NULL_DISCARDING);
    if (all_known && last >= 0 && kind == VARIANT_DISCARDING)
        set->variants[kind] = discarding_variant(host->gl, set->programs.names[last], records[last]);
    set->tried[kind] = true;
    host->end_own_calls(host->user);
}

/* Transform feedback pins the program, and a deleted program would not survive being switched away from. */
static bool can_switch_program(const struct gl_dispatch *gl)
{
    GLuint in_use = gl_integer(gl, GL_CURRENT_PROGRAM);
    if (gl->can.transform_feedback && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
        !gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED))
        return false;
    return !in_use || !gl_program_integer(gl, in_use, GL_DELETE_STATUS);
}

bool program_cache_use_variant(struct program_cache *cache, struct program_set *set, enum variant_kind kind,
                               struct variants_in_use *used)
{
    const struct override_host *host = cache->host;
    if (set->has_subroutines || !can_switch_program(host->gl))
        return false;
    if (!set->tried[kind])
        build_variant(host, set, kind);
    if (set->variants[kind])
        used->displaced[used->count++] = variant_use(set->variants[kind], host->gl);
    return set->variants[kind];
}

bool program_cache_use_edits(struct program_cache *cache, struct program_set *set, struct variants_in_use *used)
{
    bool all = true;
    for (int i = 0; i < set->programs.count; i++)
        all = all && (!set->is_edited[i] || program_cache_use_variant(cache, set, VARIANT_EDITED + i, used));
    if (all && (!used->count || variant_fits_pipeline(cache->host->gl, used->displaced[used->count - 1])))
        return true;
    variants_leave(cache->host->gl, used);
    return false;
}

void variants_leave(const struct gl_dispatch *gl, struct variants_in_use *used)
{
    while (used->count > 0)
        displaced_program_restore(gl, used->displaced[--used->count]);
}

void program_cache_forget(struct program_cache *cache, GLuint program)
{
    set_destroy(map_remove(&cache->sets, set_key(&(struct draw_programs){1, {program}})), cache->host->gl);
}

bool program_cache_owns(const struct program_cache *cache, GLuint name)
{
    map_for_each(entry, &cache->sets) {
        const struct program_set *set = entry->value;
        for (int kind = 0; kind < VARIANT_COUNT; kind++)
            if (set->variants[kind] && variant_name(set->variants[kind]) == name)
                return true;
    }
    return false;
}
