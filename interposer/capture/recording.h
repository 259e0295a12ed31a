/* The running capture, as the files of this folder share it. All of it needs the shim's lock. */
#pragma once

#include "common/format/record_writer.h"
#include "interposer/capture/capture.h"
#include "interposer/track/objects.h"

struct watched_mapping {
    struct buffer *buffer;
    const struct share_group *group;
    const uint8_t *memory;
    uint8_t *recorded;
    size_t size;
};

struct foreign_texture {
    struct texture *texture;
    const struct share_group *group;
    bool stale;
};

struct recording {
    struct record_writer *writer;
    uint64_t first_frame, last_frame, frames_ended;
    bool rendered; /* since the last frame ended */
    uint32_t contexts, surfaces, images, spare_names;
    struct map seen;            /* see recording_first_sight */
    struct map stacks, modules; /* their numbers, by hash */
    ARRAY(struct watched_mapping) mappings;
    ARRAY(struct foreign_texture) foreign_textures;
    struct pixels last_picture;
    uint64_t picture_frame;
    size_t expected_bytes;
    struct bytes scratch;
};

extern struct recording recording;

/* The program's call that this thread is running and recording, or NULL. */
extern SHIM_THREAD_LOCAL const struct gl_call *call_in_progress;

/* Where calls that we make up go. */
struct emitter {
    enum chunk_type stream;
    uint32_t context;
};

/* Its pointers lead to client memory, and its pixels have no padding. */
void emitter_write(struct emitter *out, const struct gl_call *call);

#include "gl_emitters.h"

static inline struct emitter emitter_for(const struct context *context, enum chunk_type stream)
{
    return (struct emitter){stream, context ? context->capture_id : 0};
}

/* recording.c */

/* The next call is the first to be recorded. */
void recording_start(struct record_writer *writer, uint64_t last_frame);

/* Leaves the writer open. With `context` NULL the process is ending, and the driver is left alone. */
void recording_stop(struct context *context);

void recording_describe_program(uint64_t first_frame);

/* From some frames before this recent one up to the last that has ended. Needs no running capture. */
void recording_add_frame_times(struct record_writer *writer, uint64_t around);
void recording_mark_frame_end(struct context *context, uint64_t frame);

/* Adds a record of this thread. */
void recording_add(enum chunk_type stream, struct record *record);

/* Whether this capture meets these bytes for the first time. */
bool recording_first_sight(const void *key, size_t size);

/* A name for an object of ours, or for one that has lost its own, above any that a driver gives out. */
GLuint recording_spare_name(void);

void recording_mark(enum fidelity fidelity, const char *subject, const char *reason);
/* If `is_cut`, marks that another thread was in the middle of a pass where a captured frame begins or ends. */
void recording_mark_cut_pass(bool is_cut);

void recording_mark_object(enum fidelity fidelity, const struct object *object, const char *reason);

/* Keeps data that a replay should arrive at, so that a difference can be measured and shown. */
void recording_expect(uint64_t hash, const void *data, size_t size);

void recording_expect_last_picture(void);

/* Whether the frame that is about to end is to be checked by its picture. */
bool recording_wants_picture(void);

/* Whether there is room for that: what the first frame read back is kept, and later only what is small. */
bool recording_wants_read_back(size_t size);

/* Bracket our own GL and EGL work in the program's context. They nest. */
void own_work_begin(struct context *context);
void own_work_end(struct context *context);

/* capture.c */

/* Ends the frame in the file, and the capture too if that was its last. */
void recording_end_frame(struct context *context);

/* Says that the file could not be written, and discards it. Returns the same for a client; the caller frees it. */
struct output;
char *capture_complain(struct output *output, int cause);

/* recorder.c: brings the context, its state and its surfaces into the capture, if they are not yet. */
void recorder_join(struct context *context);

/* arguments.c: finds the data behind a record's pointers, some of it in `recording.scratch`.
 * `context` is NULL for a call of ours. */
void arguments_attach(struct record *record, struct context *context);

/* surfaces.c */

/* Returns the surface's number in the capture, or 0 for NULL. */
uint32_t surface_join(struct surface *surface);

/* Saves what the surfaces hold, as far as the call is the first to depend on it. */
void surfaces_before_access(struct context *context, const struct gl_call *call);

void picture_of_surface(struct context *context, struct surface *surface);
void picture_of_framebuffer(struct context *context, GLenum framebuffer_target);

/* Checks what a glReadPixels got. */
void read_pixels_record(struct context *context, const struct gl_call *call);

/* client_arrays.c: records the client memory that a draw has just read. */
void client_arrays_record(struct context *context, const struct gl_call *call);

/* stacks.c */

/* Has libc load its unwinder. That takes the loader's lock, so the shim's must not be held. */
void stacks_prepare(void);

/* Goes before the record of the call that this thread is in. */
void stack_record(struct context *context);

/* all_objects.c */

/* Needs own_work_begin. */
void save_all_objects(struct context *context);
void mark_unreached_objects(void);

/* mappings.c */

void mapping_watch(struct context *context, struct buffer *buffer, const struct buffer_info *info, const void *saved);

/* Records what the program has written to persistent mappings. */
void mappings_sync(struct context *context);

void mapping_before_call(struct context *context, const struct gl_call *call);
void mapping_after_call(struct context *context, const struct gl_call *call);
void mappings_finish(void);

/* images.c */

/* Makes sure that the capture has the image of a texture or renderbuffer that is its target. */
void image_save(struct context *context, struct emitter *out, struct texture *target);

/* Records changes to images that come from outside GL. */
void foreign_textures_refresh(struct context *context);
void foreign_textures_finish(void);
