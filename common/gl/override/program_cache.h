/* What the overrides know of the programs that a context draws with, and the variants that they run in their place. */
#pragma once

#include "common/base/map.h"
#include "common/gl/override/overrides.h"
#include "common/gl/program/variant.h"

struct sampler_uniform {
    GLuint program;
    GLint location;
    const struct variable_type *type;
};

/* The texture unit that it reads now, from GL_TEXTURE0. */
static inline GLenum sampler_unit(const struct gl_dispatch *gl, const struct sampler_uniform *sampler)
{
    return GL_TEXTURE0 + uniform_get(gl, sampler->program, sampler->location, sampler->type).i[0];
}

/* A binding through which a shader may write. */
struct storage_binding {
    GLenum target; /* GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER, or GL_IMAGE_BINDING_NAME for an image unit */
    GLuint index;
};

enum variant_kind {
    VARIANT_NULL_FRAGMENT,
    VARIANT_DISCARDING,
    VARIANT_NULL_DISCARDING,
    VARIANT_EDITED, /* of the set's first program; the others' follow */
    VARIANT_COUNT = VARIANT_EDITED + MAX_DRAW_STAGES,
};

/* The variants that are in use for one draw. Zeroed memory has none. */
struct variants_in_use {
    int count;
    struct displaced_program displaced[VARIANT_COUNT];
};

/* What is known of the programs that run together in a draw. */
struct program_set {
    struct draw_programs programs;
    uint64_t serials[MAX_DRAW_STAGES];
    ARRAY(struct sampler_uniform) samplers;
    ARRAY(struct storage_binding) storage;
    bool may_write_storage; /* not all of it is declared readonly */
    bool may_test_early;    /* then a fragment counts in a query even if it is discarded */
    bool has_subroutines;   /* whose choices glUseProgram would reset */
    bool has_fragment_shader;
    bool is_edited[MAX_DRAW_STAGES];
    struct variant *variants[VARIANT_COUNT];
    bool tried[VARIANT_COUNT];
};

/* Set `host`, and zero the rest. */
struct program_cache {
    const struct override_host *host;
    struct map sets; /* keyed by the names of a set's programs */
};

/* Deletes no GL object, so it needs no context. */
void program_cache_finish(struct program_cache *cache);

/* Returns NULL if a program's last link failed, because GL then says nothing about the executable that is in use. */
struct program_set *program_cache_get(struct program_cache *cache, const struct draw_programs *programs);

/* Puts a variant in use, and builds it the first time. Returns whether it could. */
bool program_cache_use_variant(struct program_cache *cache, struct program_set *set, enum variant_kind kind,
                               struct variants_in_use *used);

/* Puts all edited programs of the set in use. If one cannot be, it leaves none in use and returns false. */
bool program_cache_use_edits(struct program_cache *cache, struct program_set *set, struct variants_in_use *used);

/* Goes back to the program's own. */
void variants_leave(const struct gl_dispatch *gl, struct variants_in_use *used);

void program_cache_forget(struct program_cache *cache, GLuint program);

/* Whether the program of this name is one of the variants. */
bool program_cache_owns(const struct program_cache *cache, GLuint name);
