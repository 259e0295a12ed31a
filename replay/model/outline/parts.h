/* The outline's structures, for the questions that show calls and objects. */
#pragma once

#include "common/options/settings.h"
#include "replay/model/outline/outline.h"
#include "replay/model/state_history/walk.h"

struct call_entry {
    const char *uniform; /* that it sets, or NULL */
    uint32_t command : 12, context : 19, failed : 1;
    uint32_t first_object; /* in `objects`; they end where the next call's begin */
};

/* Where reading can start again: just before `call`. A chunk is compressed against the one before it, so
 * the bookmark keeps its own chunk decompressed. */
struct bookmark {
    uint64_t call;
    struct record_cursor cursor;
};

struct debug_group {
    char *name;
    int parent, depth; /* an outermost one has the parent -1 and the depth 0 */
    bool is_marker;    /* of EXT_debug_marker */
    int64_t opened_by, closed_by;
};

enum step_kind {
    STEP_DRAW,
    STEP_CLEAR,
    STEP_BLIT,
    STEP_DISPATCH,
    STEP_COPY, /* from here on, they make no pass */
    STEP_READ,
    STEP_MARKER,
    STEP_ERROR,
    STEP_GROUP, /* opens one */
};

/* A call that the tree shows. */
struct outline_step {
    uint64_t call;
    enum step_kind kind;
    int group, pass; /* or -1 */
};

struct pass_attachment {
    GLenum point;
    const struct entity *object;
    int level, layer;
};

struct pass_entry {
    struct outline_pass pass;
    const struct entity *target;
    uint64_t revision;
    int width, height; /* 0 if unknown */
    ARRAY(struct pass_attachment) attachments;
};

struct frame_start {
    uint64_t number, first_call;
};

struct outline {
    struct capture_file *capture;
    struct walk walk; /* at the end, with all objects */
    ARRAY(struct call_entry) calls;
    ARRAY(const struct entity *) objects;
    ARRAY(struct bookmark) bookmarks;
    ARRAY(struct frame_start) frames;
    ARRAY(struct debug_group) groups;
    ARRAY(struct outline_step) steps;
    ARRAY(struct pass_entry) passes;
};

static inline size_t outline_objects_end(const struct outline *outline, uint64_t call)
{
    return call + 1 < outline->calls.count ? outline->calls.items[call + 1].first_object : outline->objects.count;
}

/* The frame that a call belongs to. */
const struct frame_start *outline_frame_of(const struct outline *outline, uint64_t call);

/* The calls of these frames. Fails, naming the range, if there are none. */
bool outline_frame_calls(const struct outline *outline, const char *text, struct range *calls, struct error *error);

/* describe.c */

/* Reads calls in any order, quickly if they come in theirs. Zeroed memory with `outline` set is a new one. */
struct call_reader {
    const struct outline *outline;
    struct record_cursor cursor;
    struct record record;
    uint64_t next;
    struct bytes text;
};

void call_reader_finish(struct call_reader *reader);

/* Fills in `record` and `text`. Returns false on damage. */
bool call_reader_read(struct call_reader *reader, uint64_t call, struct error *error);

/* Adds, for the call just read: `call`, `frame`, `context`, `thread`, `name`, `text`, `objects[]`, and `error` if it
 * raised one. A draw also has `draw`, `pass`, `program` and `framebuffer`. */
void call_describe(const struct call_reader *reader, cJSON *item);

/* The part of that which the record alone gives. */
void record_describe(const struct record *record, const char *text, cJSON *item);
