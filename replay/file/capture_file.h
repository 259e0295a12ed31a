/* An open capture: what it says of itself, and where its frames and draws lie. Needs no driver. */
#pragma once

#include <cjson/cJSON.h>

#include "common/base/map.h"
#include "common/format/record_reader.h"
#include "khronos/features.h"
#include "common/gl/image/surface_format.h"
#include "common/protocol/report.h"
#include "common/symbols/symbols.h"

struct context_facts {
    uint32_t group, surface;
    struct gl_version version;
    bool robust;
    char *renderer, *driver, *extensions;
};

struct surface_facts {
    int width, height;
    struct surface_format format;
};

struct mark {
    enum fidelity fidelity;
    char *subject, *reason;
};

struct frame_time {
    uint64_t frame;
    int64_t ns[MEASURE_COUNT]; /* negative if unknown */
    bool slowed;               /* by glspy */
    enum gpu_note gpu_note;
};

struct slow_calls {
    char *kind, *longest;
    uint64_t count;
    int64_t ns;
};

/* Of a capture by --when-slower-than. */
struct hitch_facts {
    int64_t limit_ns;        /* 0 for any other capture */
    uint64_t earlier_frames; /* whose calls are in the stream of state */
    ARRAY(struct slow_calls) calls;
};

struct return_address {
    uint64_t module; /* 0 for none */
    uint64_t address;
};

struct stack_facts {
    ARRAY(struct return_address) frames; /* the innermost first */
    bool truncated;
};

struct call_origin {
    uint64_t call, stack;
};

/* Positions in the stream of frames: `record` counts all that is there, and `call` only the program's own. */
struct frame_entry {
    uint64_t number, calls, draws;
    int64_t final_record; /* its picture, or else the last call that rendered; -1 if it has neither */
};

struct capture_index {
    ARRAY(struct frame_entry) frames;
    ARRAY(uint64_t) draw_calls;
    ARRAY(struct call_origin) origins;
    struct frame_entry unfinished; /* what follows the last frame's end */
    uint64_t calls, records;
};

struct capture_file {
    struct record_file records;
    char *command, *written_by;
    uint32_t pid;
    uint64_t first_frame;
    ARRAY(struct context_facts) contexts; /* context N is at N - 1, and so are the surfaces */
    ARRAY(struct surface_facts) surfaces;
    ARRAY(struct module_identity) modules; /* and these */
    ARRAY(struct stack_facts) stacks;
    ARRAY(struct mark) marks;
    ARRAY(struct frame_time) frame_times;
    struct hitch_facts hitch;
    bool partial;

    struct capture_index index;
    struct map expected;
    struct map symbols; /* by module, once opened */
    bool has_index, has_expected;
};

/* Returns NULL on failure. */
struct capture_file *capture_open(const char *path, struct error *error);
void capture_close(struct capture_file *capture);

/* Closes those in a map like `symbols`. */
void capture_forget_symbols(struct map *symbols);

/* The format of the first surface that a context was used with, or plain RGBA8 if it had none. */
const struct surface_format *context_first_format(const struct capture_file *capture,
                                                  const struct context_facts *context);

/* Whether a context that is first used later shares with this one. The program may have had it all along, so the
 * shared objects must last until then. */
bool context_is_shared_later(const struct capture_file *capture, const struct context_facts *context);

/* Reads the stream of frames the first time. Returns NULL on damage. */
const struct capture_index *capture_index(struct capture_file *capture, struct error *error);

/* How many draws come before this call, and whether it is one itself. The index must have been read. */
uint64_t draws_before_call(const struct capture_file *capture, uint64_t call);
bool call_is_draw(const struct capture_file *capture, uint64_t call);

/* Whether it uses conditional rendering anywhere. */
bool capture_has_conditions(const struct capture_file *capture);

/* The data that has this hash, if the capture holds it. `*data` is otherwise NULL. Returns false on damage. */
bool capture_expected(struct capture_file *capture, uint64_t hash, const struct bytes **data, struct error *error);

/* Whether the record counts as one of the program's calls. */
static inline bool record_is_call(const struct record *record)
{
    return !(record->flags & RECORD_SYNTHETIC);
}

static inline bool record_is_draw(const struct record *record)
{
    return record_is_call(record) && (gl_call_command(&record->call)->flags & COMMAND_DRAW);
}

static inline bool record_is_dispatch(const struct record *record)
{
    return record->call.id == CMD_glDispatchCompute || record->call.id == CMD_glDispatchComputeIndirect;
}

/* A new answer about the capture, with `partial`, `cut_off` and `marks`: the capture's caveats, which every answer has.
 */
cJSON *capture_answer(const struct capture_file *capture);
