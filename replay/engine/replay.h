/* The one executor: runs a capture's records on the driver, forward from the start. */
#pragma once

#include "common/gl/image/pixels.h"
#include "replay/file/capture_file.h"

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
 * From then on errors are not checked. Spoils the replay. */
bool replay_rewind(struct replay *replay, struct error *error);

/* Makes the next replay_rewind restart. */
void replay_end_loop(struct replay *replay);

enum step_result { STEP_DONE, STEP_AT_END, STEP_FAILED };

/* Runs the next record of the frames. `*record` lasts until the replay moves again. */
enum step_result replay_step(struct replay *replay, const struct record **record, struct error *error);

/* These go to just after a call or record, which must exist, and restart if it lies behind and no
 * checkpoint serves. */
bool replay_seek_call(struct replay *replay, uint64_t call, struct error *error);
bool replay_seek_record(struct replay *replay, uint64_t record, struct error *error);

/* Goes to just before a call. The next replay_step runs it; what the shim recorded for it, such as client arrays and
 * writes to mappings, has run. `*record` is the call. */
bool replay_seek_before_call(struct replay *replay, uint64_t call, const struct record **record, struct error *error);

/* Reads the next record of the frames and makes its context current, but leaves it to replay_step or replay_skip. */
enum step_result replay_peek(struct replay *replay, const struct record **record, struct error *error);
void replay_skip(struct replay *replay);

/* Runs a record of the frames once more, or a changed copy of it, without moving on. */
bool replay_execute(struct replay *replay, const struct record *record, struct error *error);

/* Of a peeked record that an edit leaves out. It has RECORD_REPLACED too, so that running it does nothing. */
enum { RECORD_SKIPPED = 1 << 7 };

static inline bool record_is_skipped(const struct record *record)
{
    return record->flags & RECORD_SKIPPED;
}

/* Call after the list has changed, too. Spoils the replay, and forgets its warnings. */
void replay_set_edits(struct replay *replay, struct edit_list *edits);

/* Whether any edit is in force. */
bool replay_is_edited(const struct replay *replay);

/* Says that an experiment has changed what the replay holds, so that the next seek starts again. */
void replay_spoil(struct replay *replay);

/* How many of the program's calls have run. */
uint64_t replay_calls_done(const struct replay *replay);

/* How often it has made everything anew. */
uint64_t replay_starts(const struct replay *replay);

/* Waits for the driver. */
void replay_finish(struct replay *replay);

/* Adds `renderer`, `warnings` (what went otherwise than in the program), and `edits` if there are any. */
void replay_describe(const struct replay *replay, cJSON *answer);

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
