/* The graph of reads and writes: which memory each call of a capture reads and writes, and in what role.
 *
 * It follows from state alone, so it says what a call may touch: a draw that is culled still writes its targets here,
 * and a sampler reads every level that its filter can reach. Calls that failed in the program, or that an edit skips,
 * touch nothing. */
#pragma once

#include "replay/model/naming.h"

/* The last of "all layers". */
enum { USAGE_ALL = INT32_MAX };

enum use_role {
    USE_VERTICES,
    USE_INDICES,
    USE_INDIRECT,
    USE_UNIFORMS,
    USE_SAMPLED,
    USE_IMAGE,
    USE_STORAGE,
    USE_ATOMIC,
    USE_FEEDBACK,
    USE_TARGET, /* of a draw. Blending, fetching and tests read it; if all is masked, it has no access bit */
    USE_QUERY,  /* a draw writes the active occlusion query, and reads the one that it is conditional on */
    USE_CLEAR,
    USE_BLIT,
    USE_COPY,
    USE_MIPMAP,
    USE_ALLOCATE, /* new storage without data */
    USE_UPLOAD,   /* also reads an unpack buffer */
    USE_MAP,
    USE_READ_BACK, /* also writes a pack buffer */
    USE_INVALIDATE,
    USE_PRESENT, /* a swap, or the picture that ends a frame */
    USE_ROLE_COUNT,
};

enum use_access {
    USE_READS = 1 << 0,
    USE_WRITES = 1 << 1,
    USE_REPLACES = 1 << 2, /* a write that surely leaves nothing of the use's levels and layers, or bytes */
};

struct use {
    const struct usage_event *event;
    const struct usage_object *object;
    uint32_t memory; /* shared by a texture and its views, an EGLImage's siblings, a buffer and its textures */
    const struct use *before, *after; /* its neighbours among the uses of that memory, in the order of the calls */
    const struct use *next_of_object;
    enum use_role role;
    unsigned access;
    GLenum aspect; /* GL_COLOR, GL_DEPTH or GL_STENCIL; 0 for buffers and queries, and for all aspects */
    int slot;      /* the colour attachment, texture or image unit, binding or attribute; else 0 */

    /* Inclusive, and counted in the memory, not in a view of it. A cube's face is its layer. */
    int first_level, last_level, first_layer, last_layer;
    uint64_t offset, end; /* of a buffer's bytes; `end` is UINT64_MAX for "to the end", and for vertices */
};

/* A record that uses something. */
struct usage_event {
    uint64_t call;   /* if `is_call` is false, the number of the next one */
    uint64_t record; /* for replay_seek_record */
    int64_t draw;    /* or -1 */
    uint64_t frame;
    bool is_call;               /* false for what the shim recorded: a frame's picture, a write to a mapping */
    enum gl_command_id command; /* canonical */
    uint32_t context;
    GLuint framebuffer; /* the program's name for the one that it draws to, or else reads from; 0 for a surface */
    const struct use *uses;
    uint32_t use_count;
};

struct usage_object {
    enum gl_object_kind kind;    /* buffer, texture, renderbuffer, query, or OBJECT_NONE for a surface */
    GLuint name;                 /* the program's; 0 for a default texture; a surface's number */
    const struct entity *entity; /* the outline's; NULL for a surface, or if the replay has lost its name */
    uint32_t memory;             /* the last that it had */
    bool is_exported;            /* the sibling of an EGLImage, so something outside GL may read it */
    const struct use *first_use;
};

struct usage {
    ARRAY(struct usage_event) events;
    ARRAY(struct use) uses;
    ARRAY(struct usage_object) objects;
    ARRAY(const struct use *) memories; /* the first use of each, or NULL */
};

/* Returns NULL if that call uses nothing. */
const struct usage_event *usage_of_call(const struct usage *usage, uint64_t call);

/* The event may be NULL. */
// NOLINTBEGIN(bugprone-macro-parentheses): `each` is a declaration
#define event_for_each_use(each, event)                                                                              \
    for (const struct use *each = (event) ? (event)->uses : NULL; each && each < (event)->uses + (event)->use_count; \
         each++)
// NOLINTEND(bugprone-macro-parentheses)

/* The first of the event's uses that has one of these roles and all these access bits, or NULL. */
#define ROLE_BIT(role) (1u << USE_##role)
#define STORE_ROLES (ROLE_BIT(IMAGE) | ROLE_BIT(STORAGE) | ROLE_BIT(ATOMIC))
const struct use *event_use(const struct usage_event *event, unsigned roles, unsigned access);

/* The first of a draw's targets that has this aspect and all these access bits, or NULL. */
const struct use *event_target(const struct usage_event *event, GLenum aspect, unsigned access);

/* Whether the use is of a buffer of the draw framebuffer. The clear of a texture or query has no aspect. */
static inline bool use_is_rendering(const struct use *use)
{
    return use->role == USE_TARGET || (use->role == USE_CLEAR && use->aspect) ||
           (use->role == USE_BLIT && (use->access & USE_WRITES));
}

/* Whether they reach the same aspect, levels and layers. */
bool uses_match_images(const struct use *one, const struct use *other);

/* Whether they may touch the same texels or bytes; and whether `later` replaces all that `earlier` touches. */
bool uses_overlap(const struct use *one, const struct use *other);
bool use_replaces(const struct use *later, const struct use *earlier);

/* Walks through the uses by later events that overlap `origin`. Start with `previous` = `origin`. The last is the one
 * that replaces it, if any does; then comes NULL. So those that read, read what `origin` wrote. */
const struct use *usage_next(const struct use *origin, const struct use *previous);

/* The last write by an earlier event that overlaps `use`, or NULL if it sees what was there before the capture. */
const struct use *usage_last_write(const struct use *use);

/* `texture 3 "grass"` or `surface 1`, for the object that the use is of. See SHORT_TEXT for how long it lasts. */
#define use_object_text(use) use_object_text_in(&(struct short_text){0}, use)
const char *use_object_text_in(struct short_text *room, const struct use *use);

/* "sampled", "read-back"; "texture", "surface". */
const char *use_role_name(enum use_role role);
const char *usage_kind_name(enum gl_object_kind kind);
