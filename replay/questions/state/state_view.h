/* Gathers the state at one call. The values come from the replay's GL, and the objects and
 * the calls that set them from the state history. */
#pragma once

#include "common/json/json.h"
#include "replay/engine/replay.h"
#include "replay/glsl/shader_text.h"
#include "replay/model/outline/parts.h"
#include "replay/questions/question.h"

extern const char *const stage_names[STATE_STAGE_COUNT];

struct stage_program {
    GLenum stage;
    const struct replay_object *object;
    const struct entity *entity;
    bool is_repeat; /* an earlier stage has the same */
};

enum { SET_BY_EDIT = NO_CALL - 1, SET_BY_NOTHING = NO_CALL - 2 }; /* the last for what follows from other values */

struct state_value {
    enum state_stage stage;
    char *group, *name;          /* the group is "" if it has none */
    const struct entity *object; /* of a binding, or NULL */
    const char *label;           /* the object's, or NULL */
    char *text;                  /* exact, so that equal values have equal texts; without the object */
    cJSON *parts;                /* the same as numbers, booleans or strings */
    bool is_default;
    int64_t set_by;             /* as entry_set_by gives it */
    GLenum type;                /* of a uniform or a block's member, or 0 */
    int64_t offset, perhaps_by; /* of a block's member, or -1 */
};

typedef ARRAY(struct state_value) state_values;
void state_values_finish(state_values *values);

/* Appends the object's name and the text. */
void state_value_text(struct bytes *out, const struct state_value *value);

struct state_view {
    struct replay *replay;
    const struct gl_dispatch *gl;
    const struct outline *outline;
    struct walk walk;
    struct state_history *history;
    const struct entity *context;
    struct stage_program programs[MAX_DRAW_STAGES + 1];
    int program_count;
    bool has_several_programs;
    uint64_t most_elements; /* of an array in a storage block */

    state_values values;
    enum state_stage stage; /* these two are where the next value goes */
    struct bytes group;
    cJSON *parts; /* of the next value */
    struct bytes text;
};

/* Goes to the call, in the replay and in the state history. Call state_view_finish even if this fails. */
bool state_view_start(struct state_view *view, struct inspector *inspector, uint64_t call, struct error *error);
void state_view_finish(struct state_view *view);

/* state_view_start in two steps, of which the second may be taken again for a later call. */
bool state_view_open(struct state_view *view, struct inspector *inspector, struct error *error);
bool state_view_move(struct state_view *view, uint64_t call, struct error *error);

/* Reads the values. The caller finishes them; their objects last as long as the view. */
state_values state_view_take_values(struct state_view *view);

/* Finds the programs in use again, after the edits have been taken back. */
void state_view_find_programs(struct state_view *view);

/* Adds `call`, `name`, `text` and the other keys of an item of `calls`. */
bool state_view_describe_call(const struct state_view *view, cJSON *answer, struct error *error);

/* Chooses where the next values go. `group` may be NULL. */
void state_view_enter(struct state_view *view, enum state_stage stage, const char *group);

/* Each adds one part to the next value. */
void put_bool(struct state_view *view, bool value);
void put_integer(struct state_view *view, int64_t value);
void put_mask(struct state_view *view, uint32_t value);
void put_float(struct state_view *view, float value);
void put_enum(struct state_view *view, enum gl_group group, GLenum value);
#define put_text(view, ...) put_and_free(view, text_format(__VA_ARGS__))
void put_and_free(struct state_view *view, char *text);

/* Puts a variable's value, whose columns lie one after the other, and ends it as state_view_add does. */
struct state_value *state_view_add_variable(struct state_view *view, const char *name, GLenum type,
                                            const union uniform_value *value, int64_t set_by);

/* The call that set an entry, or BEFORE_CAPTURE; or NO_CALL if it has not changed since its owner was made during
 * the capture. */
int64_t entry_set_by(const struct entity *owner, GLenum pname, uint32_t index);

/* Ends the value, and returns it until the next is added. */
struct state_value *state_view_add(struct state_view *view, const char *name, bool is_default, int64_t set_by);

/* For what follows from other values, and is set by no call. */
void state_view_add_fact(struct state_view *view, const char *name, bool is_default);

/* Adds what is bound there, or "none". Parts that were put before follow the object in the text. */
void state_view_add_binding(struct state_view *view, const char *name, const struct entity *owner, GLenum pname,
                            uint32_t index);

/* GL's name of a value that glGet gives. */
const char *pname_text(GLenum pname);

/* What the other files add. */
void state_view_add_settings(struct state_view *view);
void state_view_add_vertex_input(struct state_view *view);
void state_view_add_programs(struct state_view *view);
void state_view_add_blocks(struct state_view *view, const struct stage_program *program);
void state_view_add_feedback(struct state_view *view);
void state_view_add_textures(struct state_view *view);
void state_view_add_framebuffer(struct state_view *view);

/* Puts a texture's or renderbuffer's size and format at one level. */
void put_shape(struct state_view *view, const struct shape *shape, int face, int level);

struct buffer_range {
    GLuint name; /* these two are the replay's: an edit binds a copy of the range */
    uint64_t own_offset;
    const struct entity *buffer;
    uint64_t offset, size; /* as far as the buffer reaches */
};

/* Adds the buffer at an indexed binding, and returns it. */
struct buffer_range state_view_add_range(struct state_view *view, GLenum target, GLuint index);
