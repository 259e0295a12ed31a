/* Which call set each piece of state, and which object each name and binding stands for, followed from the records
 * alone. Needs no driver. State is filed under the pname that GL would be asked for, and an index. */
#pragma once

#include "common/gl/state/state_table.h"
#include "replay/model/naming.h"

/* GL has no pname for the query that rendering is conditional on. */
#define CONDITION_BINDING GL_QUERY_WAIT_NV

struct entry {
    int64_t set_by;
    uint64_t section;         /* the history's when the program set it, or 0 */
    uint64_t hash;            /* of the values, or 0 if they cannot be compared */
    struct entity *object;    /* of a binding */
    union gl_value values[4]; /* the first of the arguments that set it */
    enum gl_type border_type; /* of a border colour's values */
};

struct history_context {
    struct entity own; /* holds the context's entries; its name is the context's number */
    uint32_t surface;
    bool seen, has_indexed;
    ARRAY(struct entry *) writable; /* the storage and atomic counter bindings */
};

/* What the last record did. */
struct effect {
    ARRAY(struct entity *) objects; /* that it names, or reaches through a binding */
    bool sets, changes;
    bool is_needed; /* false if it only repeats what the program has set in this frame, in this context */
    bool sets_uniform;
    const char *uniform; /* its name, if the program has one at that location; lasts as long as the state history */
};

struct state_history {
    const struct capture_file *capture;
    struct history_context *contexts, *current;
    struct entity_table table;       /* a deleted object stays here until its name is used again */
    ARRAY(struct entity *) entities; /* all that have had a name, held */
    ARRAY(char *) variable_names;
    ARRAY(struct surface_facts) surfaces;
    int64_t call;     /* being followed; BEFORE_CAPTURE in the set-up */
    bool is_own_call; /* the program's, and not a record of ours */
    uint64_t section; /* numbers the runs of calls between the ends of frames and changes of context */
    struct effect effect;

    /* Each is the same at two calls if what lies between leaves that state as it was. */
    uint64_t uniforms_digest, others_digest;
};

void history_init(struct state_history *history, const struct capture_file *capture);
void history_finish(struct state_history *history);

/* `call` is the record's number, or that of the next call. `current` is NULL after a record that has no context. */
void history_follow(struct state_history *history, const struct record *record, int64_t call);

/* Returns NULL if nothing has set it, or if `owner` is NULL. */
const struct entry *entity_entry(const struct entity *owner, GLenum pname, uint32_t index);
struct entity *entity_bound(const struct entity *owner, GLenum pname, uint32_t index);

static inline uint32_t history_context_number(const struct state_history *history)
{
    return history->current->own.name;
}

static inline struct entity *history_bound(const struct state_history *history, GLenum pname, uint32_t index)
{
    return entity_bound(&history->current->own, pname, index);
}

/* The first value of the current context's entry. */
int64_t history_value(const struct state_history *history, GLenum pname, int64_t absent);

/* What is bound in the current context, or else the default object. */
struct entity *history_vertex_array(struct state_history *history);
struct entity *history_feedback(struct state_history *history);
struct entity *history_framebuffer(struct state_history *history, GLenum target);
struct entity *history_texture(struct state_history *history, GLenum target, uint32_t unit);

/* These may give NULL. `stage` is a shader's type. */
struct entity *history_buffer(struct state_history *history, GLenum target);
struct entity *history_program(const struct state_history *history, GLenum stage);

/* The object that had the name at that call, among those followed so far, or NULL. `call` may be BEFORE_CAPTURE. */
struct entity *history_find(const struct state_history *history, uint32_t context, enum gl_object_kind kind,
                            GLuint name, int64_t call);

/* The same for an object of another table, such as the engine's. */
struct entity *history_find_same(const struct state_history *history, const struct entity *other);

/* The entry of a uniform's element (GL_UNIFORM) or of a block's binding (GL_UNIFORM_BLOCK), by its name. */
const struct entry *program_entry(const struct entity *program, GLenum interface, const char *name);

/* The last call that wrote any of these bytes other than by a shader, or what `born` holds. */
int64_t buffer_written_by(const struct entity *buffer, uint64_t offset, uint64_t size);

/* The last call before this one, which is the current, whose shaders could write to the buffer, or NO_CALL. */
static inline int64_t buffer_exposed_before(const struct entity *buffer, int64_t call)
{
    return buffer->exposed_by[buffer->exposed_by[0] == call];
}
