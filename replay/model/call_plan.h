/* Decides how a record is run. The executor carries a plan out on the driver, and the export writes it as C. */
#pragma once

#include "common/gl/state/pixel_store.h"
#include "common/gl/state/undo.h"
#include "replay/file/capture_file.h"

/* As many vertex arrays as can lie in client memory. */
enum { CLIENT_ARRAYS = 32 };

enum record_action {
    ACTION_NONE,     /* it failed in the program, other records stand in for it, or it only asks something */
    ACTION_ANNOTATE, /* a label or debug group, which the driver is spared */
    ACTION_WAIT,     /* the program went on because the fence in the first argument was signalled, so wait for it */
    ACTION_CALL,     /* a GL call, for call_plan_make */
    ACTION_PSEUDO,   /* not a GL call; docs/format.md says what each means */
};

enum record_action record_action(const struct record *record);

/* Whether a record that has something to do has the context and the data for it. */
bool record_is_sound(const struct record *record, enum record_action action);

/* What a plan needs to know of the state in which the call runs. The functions are called only when it matters. */
struct plan_state {
    void *user;
    bool (*has_buffer)(void *user, GLenum target);
    bool (*has_client_arrays)(void *user); /* an enabled vertex array has no buffer */
    uint64_t client_index_bytes;           /* that the last glspyClientIndices gave */
};

/* Where the value of an argument comes from. */
enum argument_source {
    ARGUMENT_AS_PLANNED,
    ARGUMENT_OMITTED,     /* the planned command has no such parameter */
    ARGUMENT_NAME,        /* of an object */
    ARGUMENT_NAMES,       /* an array of those */
    ARGUMENT_LOCATION,    /* of a uniform, or a block's index. Leave the call out if the program lacks the block */
    ARGUMENT_SYNC,        /* leave the call out if there is no such fence */
    ARGUMENT_IMAGE,       /* or no such EGLImage */
    ARGUMENT_STRINGS,     /* an array of pointers to the captured strings */
    ARGUMENT_INDEX_LISTS, /* an array of pointers; see index_list_offset */
    ARGUMENT_FEW_VALUES,  /* one to four; a driver may read four before it finds that the call takes one */
    ARGUMENT_READ_MEMORY, /* pixel_call_size bytes for the call to write to */
};

struct call_plan {
    enum gl_command_id command; /* to call in the end */
    struct gl_call call;        /* the captured call, with the values that need no driver filled in */
    uint8_t sources[GL_CALL_MAX_ARGS];
    bool has_client_indices;

    /* The pixels lie in client memory without padding: switch the pixel store and buffer to that around the call. */
    bool has_tight_pixels;
    enum pixel_direction direction;
};

enum plan_outcome { PLAN_RUN, PLAN_LEAVE_OUT, PLAN_MALFORMED };

/* The record's action is ACTION_CALL, and it is sound. */
enum plan_outcome call_plan_make(struct call_plan *plan, const struct record *record, const struct plan_state *state);

/* Where the indices of one draw of a multi-draw start, in the element buffer or else in the client indices. */
uint64_t index_list_offset(const struct gl_call *call, int index, int64_t draw);
