/* What the files of the state history share. */
#pragma once

#include "replay/model/state_history/state_history.h"

/* state_history.c */

/* The living object of that name, made on first use. Gives NULL for 0. */
struct entity *history_object(struct state_history *history, enum gl_object_kind kind, GLuint name);

/* Adds to the effect's objects, unless it is NULL or a default object. Returns it. */
struct entity *history_involve(struct state_history *history, struct entity *entity);

/* `values` may be NULL for what cannot be compared. */
struct entry *history_set(struct state_history *history, struct entity *owner, GLenum pname, uint32_t index,
                          struct entity *object, const union gl_value *values, size_t count);

static inline uint64_t entry_key(GLenum pname, uint32_t index)
{
    return (uint64_t)pname << 32 | index;
}

/* An argument's data if the record holds `size` bytes of it, or else NULL. */
static inline const void *record_bytes(const struct record *record, int index, uint64_t size)
{
    return record_has_data(record, index) && record->sizes[index] >= size ? gl_pointer(record->call.args[index]) : NULL;
}

/* Copies `count` 32-bit values of an argument, from the `first`. Returns `out`, or NULL if the record lacks them. */
const union gl_value *record_words(const struct record *record, int index, size_t first, size_t count,
                                   union gl_value *out);

/* Each of these returns whether the record was of its kind. */
bool history_follow_setting(struct state_history *history, const struct record *record);
bool history_follow_binding(struct state_history *history, const struct record *record);
bool history_follow_program(struct state_history *history, const struct record *record);

/* contents.c: what calls do to bound textures, renderbuffers, buffers and framebuffers. */
void history_follow_contents(struct state_history *history, const struct record *record);

/* bindings.c: takes a deleted object out of the current context's bindings. */
void history_unbind(struct state_history *history, const struct entity *deleted);

/* programs.c */
void program_forget_variables(struct entity *program);
