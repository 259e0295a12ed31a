/* Runs a draw under overrides. Each is put in place just before the draw and taken away just after,
 * so that no state query can see it. */
#pragma once

#include "common/base/bytes.h"
#include "common/gl/egl_dispatch.h"
#include "common/gl/override/fixed_function.h"
#include "common/options/override.h"
#include "khronos/dispatch.h"

/* These go beside the bits of enum override. */
enum {
    OVERRIDE_EDITS = 1u << OVERRIDE_COUNT,  /* programs whose shaders were edited run with the edits */
    OVERRIDE_DISCARD = OVERRIDE_EDITS << 1, /* each fragment is shaded and then discarded */

    /* If null-fs or the discard cannot reach the draw, nothing is drawn, and this bit comes back as missed. */
    OVERRIDE_NEEDS_VARIANT = OVERRIDE_EDITS << 2,
};

/* What the overrides need from the shim or the replayer. */
struct override_host {
    const struct gl_dispatch *gl;
    const struct egl_dispatch *egl;
    void *user;

    /* The program's link record with its edits, or NULL if its sources are unknown. `serial` changes with each link
     * and edit. `is_edited` is only ever set. */
    const struct bytes *(*link_record)(void *user, GLuint program, uint64_t *serial, bool *is_edited);

    /* Bracket work that may raise GL errors, which the program must not see. */
    void (*begin_own_calls)(void *user);
    void (*end_own_calls)(void *user);
};

/* Belongs to one context. */
struct overrides;

struct overrides *overrides_create(const struct override_host *host);

/* Deletes no GL object, so it needs no context. */
void overrides_destroy(struct overrides *overrides);

/* `active` has a bit for each enum override. Returns the bits of those that could not reach this draw. */
unsigned overrides_draw(struct overrides *overrides, unsigned active, struct gl_call *call, gl_function draw);

/* What is known of the programs that a draw would run now (program_cache.h), or NULL. */
const struct program_set *overrides_draw_programs(struct overrides *overrides);

/* Appends the textures that a draw with these programs would read now. */
void overrides_list_textures(const struct gl_dispatch *gl, const struct program_set *set, sampled_unit_list *units);

/* Runs a dispatch with the compute shader as edited. */
void overrides_dispatch(struct overrides *overrides, struct gl_call *call, gl_function dispatch);

/* Frees a texture name of ours that the program is about to use. */
void overrides_yield_texture(struct overrides *overrides, GLuint name);

void overrides_forget_program(struct overrides *overrides, GLuint program);
bool overrides_own_program(const struct overrides *overrides, GLuint name);
