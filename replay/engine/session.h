/* The engine's private structures, which only the files under replay/engine/ may include. */
#pragma once

#include "common/gl/state/shadow.h"
#include "replay/platform/platform.h"
#include "replay/engine/replay.h"
#include "replay/file/record_check.h"
#include "replay/model/call_plan.h"

struct replay_group {
    struct map syncs;
    struct side_context side;
};

struct replay_context {
    uint32_t number;
    const struct context_facts *facts;
    struct replay_group *group;
    EGLContext handle;
    EGLSurface stand_in; /* for a driver that needs a surface */
    uint32_t draw, read;
    bool destroyed;
    struct replay_object *program; /* in use */
    GLuint deleted_program; /* kept while in use, so that an experiment can put another in its place and go back */
    struct bytes client_arrays[CLIENT_ARRAYS];
    uint64_t buffered_at; /* of its default vertex array */
    struct state_shadow shadow;
};

struct replay_surface {
    struct surface_facts facts;
    EGLSurface handle;
};

struct replay {
    struct capture_file *capture;
    struct replay_options options;
    const struct platform *platform;
    const struct egl_dispatch *egl;
    struct gl_dispatch gl;
    char *renderer;

    struct replay_context *contexts, *current;
    struct replay_surface *surfaces;
    struct map groups;
    struct map images; /* EGLImages, by their captured number */
    struct entity_table objects;
    struct map by_driver_name; /* the same objects, and the copies that edits put in their place */

    struct record_cursor cursor;
    struct record record;
    bool started, in_setup, peeked, invalidated;
    bool swapped; /* in this frame */
    uint64_t records_done, calls_done;
    uint64_t loops; /* that replay_rewind has begun since the contexts were made */
    ARRAY(struct replay_object *) kept;
    struct edit_effects *edit_effects; /* NULL until an edit has had one */
    struct checkpoints *checkpoints;   /* NULL until a seek has gone back */
    uint64_t starts, vertex_input_changes;

    struct bytes names, strings, source, client_indices; /* arguments as GL is given them */
    GLuint few_values[4];
    struct pixels last_read;
    struct bytes last_read_memory;
    ARRAY(char *) warnings;
    uint64_t unlisted_warnings;
};

/* replay.c */

/* Notes something that went otherwise than in the program, with the place. */
void replay_warn(struct replay *replay, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Warns of an error that the record has raised here only. Returns whether there was none. */
bool replay_check_error(struct replay *replay, const struct record *record);

/* Counts the peeked record as done. */
void replay_move_on(struct replay *replay);

/* Whether running it needs no change of context. */
static inline bool record_is_in_place(const struct replay *replay, const struct record *record)
{
    return !record->context || (replay->current && replay->current->number == record->context);
}

/* contexts.c */

/* Makes the context, on first use, and makes it current with its surfaces. */
bool context_enter(struct replay *replay, uint32_t id, struct error *error);
bool context_bind_surfaces(struct replay *replay, uint32_t draw, uint32_t read, struct error *error);
void context_retire(struct replay *replay);

/* Really swaps the current context's surface, or a tiny one if it has none. */
void context_swap(struct replay *replay);

/* A live context that shares with this one, or NULL. */
struct replay_context *context_of_same_group(struct replay *replay, uint32_t id);

/* Makes the handle that its facts describe. */
bool surface_create(struct replay *replay, struct replay_surface *surface, struct error *error);

/* Makes it on first use. Returns NULL on failure. */
struct replay_surface *surface_get(struct replay *replay, uint32_t id, struct error *error);
bool surface_resize(struct replay *replay, uint32_t id, int width, int height, struct error *error);
void surface_retire(struct replay *replay, uint32_t id);

/* Destroys all contexts, surfaces and images. */
void contexts_destroy(struct replay *replay);

/* names.c */

/* These look in the current context, by the program's name and by the driver's. */
static inline struct replay_object *object_captured(const struct replay *replay, enum gl_object_kind kind, GLuint name)
{
    return (struct replay_object *)entity_find(&replay->objects, replay->current->number, kind, name);
}

static inline struct replay_object *object_named(const struct replay *replay, enum gl_object_kind kind, GLuint name)
{
    return map_get(&replay->by_driver_name,
                   name_key(name_owner(replay->capture, replay->current->number, kind), kind, name));
}

void objects_init(struct replay *replay);
void object_add(struct replay *replay, enum gl_object_kind kind, GLuint captured_name, GLuint name);

/* Makes an object that only the driver's name finds, and that passes for the original. The caller holds it. */
struct replay_object *object_add_copy(struct replay *replay, const struct replay_object *original, GLuint name);

/* Takes its names away, and gives them back. The first takes NULL. */
void object_forget(struct replay *replay, struct replay_object *object);
void object_remember(struct replay *replay, struct replay_object *object);

/* Forgets the objects of one share group, or those that one context has for itself. */
void objects_forget(struct replay *replay, bool shared, uint32_t owner);

/* Both take NULL. */
static inline struct replay_object *object_hold(const struct replay_object *object)
{
    return (struct replay_object *)entity_hold((const struct entity *)object);
}

static inline void object_release(const struct replay_object *object)
{
    entity_release((const struct entity *)object);
}

/* The program's location or block index as this driver has it. */
int64_t location_translate(struct replay *replay, const struct gl_call *captured, int index);

/* Runs glspyLocations. */
void locations_learn(struct replay *replay, const struct record *record, const char *const *names);

/* execute.c */

/* A DATA_STRINGS argument as an array, which lasts until the next record. */
const char *const *record_strings(struct replay *replay, const struct record *record, int index);

/* Runs a record whose action is ACTION_WAIT. */
void execute_wait(struct replay *replay, const struct record *record);

/* rewind.c */

/* Makes the objects that there are now outlast the frames' deletes, until they are released. */
void loop_keep_objects(struct replay *replay);
void loop_release_objects(struct replay *replay);

/* Whether a turn starts from the state that the last one left. Setting it anew would mean running earlier frames. */
static inline bool loop_carries_state(const struct replay *replay)
{
    return replay->capture->hitch.earlier_frames > 0;
}

/* Deletes what the frames have made, and gives the kept objects their names back. */
bool loop_go_back(struct replay *replay, struct error *error);

/* follow.c: notes what GL cannot give back, after a call has run. `call` is what GL was given. */
void follow_call(struct replay *replay, const struct record *record, const struct gl_call *call);
void follow_program(struct replay *replay, GLuint name_in_use);

/* follow_links.c: the same for what programs are linked from. */
void follow_link(struct replay *replay, const struct gl_call *call);

/* program.c: call when a program is linked or goes. */
void program_forget_description(struct replay_object *program);

/* A number that no link has had. */
uint64_t link_serial_take(void);

/* pseudo.c */
bool execute_pseudo(struct replay *replay, const struct record *record, struct error *error);

/* texels.c: runs glspyTexels. */
bool texels_restore(struct replay *replay, const struct record *record, struct error *error);

/* needs.c: fails, naming them, if the driver lacks commands, extensions or limits that the capture uses. */
bool needs_check(struct replay *replay, struct error *error);

/* Changes a shader's source so that it does not see the extensions that only this driver has. */
void hide_extra_macros(const struct replay *replay, char *source);
