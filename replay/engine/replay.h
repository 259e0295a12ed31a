/* The engine's public header. The engine runs a capture's records on the driver, goes to any of them, and shows what
 * the driver holds there. */
#pragma once

#include "common/gl/image/readback.h"
#include "common/gl/program/variables.h"
#include "replay/model/entity.h"

struct replay;
struct edit_list;

struct replay_options {
    bool ignore_needs;       /* replay even if the driver lacks what the capture uses */
    bool swaps;              /* each frame ends with a real eglSwapBuffers, even if the program's did not */
    struct edit_list *edits; /* or NULL; see replay/engine/edits/edits.h */
};

/* Returns NULL if there is no driver, or if it lacks what the capture needs. The capture must outlive it. */
struct replay *replay_create(struct capture_file *capture, const struct replay_options *options, struct error *error);
void replay_destroy(struct replay *replay);

/* Goes to just before the first frame, with all that came before recreated. */
bool replay_restart(struct replay *replay, struct error *error);

/* The same for timing a loop of the frames. The first call after a restart or a seek restarts; later ones keep the
 * contexts and the objects from before the frames, with what the frames left in them, so nothing is compiled again.
 * From then on errors are not checked. Invalidates the replay. */
bool replay_rewind(struct replay *replay, struct error *error);

/* Makes the next replay_rewind restart. */
void replay_end_loop(struct replay *replay);

enum step_result { STEP_DONE, STEP_AT_END, STEP_FAILED };

/* Runs the next record of the frames, which replay_record then gives. */
enum step_result replay_step(struct replay *replay, struct error *error);

/* These go to just after a call or record, which must exist, and restart if it lies behind and no
 * checkpoint serves. */
bool replay_seek_call(struct replay *replay, uint64_t call, struct error *error);
bool replay_seek_record(struct replay *replay, uint64_t record, struct error *error);

/* Goes to just before a call. The next replay_step runs it; what the shim recorded for it, such as client arrays and
 * writes to mappings, has run. Returns the call's record, or NULL on failure. */
const struct record *replay_seek_before_call(struct replay *replay, uint64_t call, struct error *error);

/* Reads the next record of the frames and makes its context current, but leaves it to replay_step or replay_skip. */
enum step_result replay_peek(struct replay *replay, const struct record **record, struct error *error);
void replay_skip(struct replay *replay);

/* Runs a record of the frames once more, or a changed copy of it, without moving on. */
bool replay_execute(struct replay *replay, const struct record *record, struct error *error);

/* Runs a GL call in the current context without the checks before and after it, so that the caller sees its error. */
bool replay_execute_call(struct replay *replay, const struct record *record, struct error *error);

struct draw_guard {
    uint32_t disabled; /* a bit for each vertex array */
};

/* Goes around a draw, or around others of the same vertices. An array that has no buffer is switched off meanwhile,
 * unless the capture holds all of it that the draw reads. */
struct draw_guard guard_begin_draw(struct replay *replay, const struct record *draw);
void guard_end_draw(struct replay *replay, struct draw_guard guard);

/* Of a peeked record that an edit leaves out. It has RECORD_REPLACED too, so that running it does nothing. */
enum { RECORD_SKIPPED = 1 << 7 };

static inline bool record_is_skipped(const struct record *record)
{
    return record->flags & RECORD_SKIPPED;
}

/* Call after the list has changed, too. Invalidates the replay, and forgets its warnings. */
void replay_set_edits(struct replay *replay, struct edit_list *edits);

/* Puts another list in place from the next restart on, keeps the warnings, and returns the list that was there. */
struct edit_list *replay_exchange_edits(struct replay *replay, struct edit_list *edits);

/* Takes back what the edits have changed for the peeked call. Invalidates the replay. */
void replay_take_back_edits(struct replay *replay);

/* Whether any edit is in force. */
bool replay_is_edited(const struct replay *replay);

/* Says that an experiment has changed what the replay holds, so that the next seek starts again. */
void replay_invalidate(struct replay *replay);

/* How many of the program's calls have run. */
uint64_t replay_calls_done(const struct replay *replay);

/* How often it has made everything anew. */
uint64_t replay_starts(const struct replay *replay);

/* Waits for the driver. */
void replay_finish(struct replay *replay);

/* Adds `renderer`, `warnings` (what went otherwise than in the program), and `edits` if there are any. */
void replay_describe(const struct replay *replay, cJSON *answer);

/* Where the replay stands */

const struct gl_dispatch *replay_gl(const struct replay *replay);
const struct egl_dispatch *replay_egl(const struct replay *replay);
struct capture_file *replay_capture(const struct replay *replay);

/* The record that was peeked or run last, and how many of the frames' records have run. */
const struct record *replay_record(const struct replay *replay);
uint64_t replay_records_done(const struct replay *replay);

/* The current context's number in the capture, or 0 if there is none. */
uint32_t replay_context(const struct replay *replay);

/* Whether that context has been made and not yet destroyed. */
bool replay_has_context(const struct replay *replay, uint32_t context);

/* Makes it current. A change of context invalidates the replay. */
bool replay_enter_context(struct replay *replay, uint32_t context, struct error *error);

/* A private context that shares with that one, for work that must not disturb it. */
struct side_context *replay_side_context(const struct replay *replay, uint32_t context);

/* A surface's format, and its size at this point. */
const struct surface_facts *replay_surface(const struct replay *replay, uint32_t surface);

/* These need a current context. A surface is 0 if there is none. */
const struct context_facts *replay_context_facts(const struct replay *replay);
uint32_t replay_draw_surface(const struct replay *replay);
uint32_t replay_read_surface(const struct replay *replay);

/* What the capture holds of the program's own memory for the next draw. It is empty if there is nothing. */
const struct bytes *replay_client_array(const struct replay *replay, GLuint location);
const struct bytes *replay_client_indices(const struct replay *replay);

/* Objects */

/* One of the program's objects as this driver has it. Each kind uses few of the fields. */
struct replay_object {
    struct entity entity; /* has the program's name; it lasts until the replay moves, unless entity_hold keeps it */
    GLuint name;          /* the driver's */
    struct map locations, blocks; /* from the captured location to the replay's, stored plus 2 so that -1 fits */
    bool locations_differ, outlasts_loop;
    struct bytes linked, pending; /* link records: of a program's last link, and for its next; of a shader's compile */
    uint64_t link_serial;
    struct described_program *described; /* see replay/engine/program.h */
    uint64_t buffered_at;                /* of a vertex array; see guard.c */
    void *mapping;
    size_t map_length;
    struct bytes contents; /* a copy of a buffer, kept only if the driver cannot read buffers back */
    GLbitfield access;
};

/* These look in the current context, by the driver's name or by the program's, and give NULL if there is none. */
const struct replay_object *replay_object(const struct replay *replay, enum gl_object_kind kind, GLuint name);
const struct replay_object *replay_object_captured(const struct replay *replay, enum gl_object_kind kind,
                                                   GLuint captured_name);
const struct replay_object *replay_program(const struct replay *replay);

/* The texture on the active unit, which may be the target's default texture. */
const struct replay_object *replay_bound_texture(struct replay *replay, GLenum target);

/* The objects of all contexts. Each is the `entity` of a struct replay_object. */
const struct entity_table *replay_entities(const struct replay *replay);

static inline const struct replay_object *replay_object_of(const struct entity *entity)
{
    return (const struct replay_object *)entity;
}

/* The driver's name for the program's. One that the replay has not met is generated now. */
GLuint replay_translate_name(struct replay *replay, enum gl_object_kind kind, GLuint captured_name);

static inline bool record_renders_or_dispatches(const struct record *record)
{
    return (gl_call_command(&record->call)->flags & COMMAND_RENDERS) || record_is_dispatch(record);
}

struct record_programs {
    int count;
    const struct replay_object *objects[MAX_DRAW_STAGES]; /* the vertex stage's first */
};

/* The programs that a draw or dispatch would run now. Other records run none. */
struct record_programs record_programs(struct replay *replay, const struct record *record);

/* Targets */

/* A framebuffer or a surface; the other is NULL. */
struct target {
    const struct replay_object *framebuffer;
    const struct surface_facts *surface;
    uint32_t surface_id;
};

/* What the record draws to, or shows if it is a frame's picture. */
bool target_find(struct replay *replay, struct target *target, struct error *error);

/* The one that the current context draws to, whatever the record is. */
bool target_find_bound(struct replay *replay, struct target *target, struct error *error);

/* Returns false if it has no such buffer. `color` is 0 for depth and stencil. */
bool target_image(struct replay *replay, struct target target, GLenum aspect, int color, struct gl_image *image);

struct extent {
    int width, height;
};

/* The part that all its buffers have. It must be bound. */
struct extent target_extent(struct replay *replay, struct target target);

/* Which buffer of a framebuffer. */
struct buffer_choice {
    GLenum aspect;        /* 0: the colour if there is any, else the depth, else the stencil */
    int color_attachment; /* -1: the one that the first draw buffer writes to */
};

struct target_picture {
    struct pixels pixels;
    GLenum aspect;
    int color_attachment;
    uint32_t framebuffer, surface; /* as the program knew them; one of them is 0 */
    bool approximate;
};

/* Reads what the last record drew to, or shows if it is a frame's picture. The caller finishes the pixels. */
bool replay_read_target(struct replay *replay, struct buffer_choice choice, struct target_picture *picture,
                        struct error *error);

/* What the last glReadPixels or read mapping gave, until the replay moves on. A mapping is one row of bytes. */
const struct pixels *replay_last_read(const struct replay *replay);
