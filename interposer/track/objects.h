/* What GL cannot give back about the program's objects. An object has a record only once there is something
 * to note. The record outlives the deletion of its name for as long as another object holds it.
 * Unless noted, all of it needs the shim's lock. */
#pragma once

#include "common/gl/image/image.h"
#include "common/gl/image/readback.h"
#include "interposer/context.h"
#include "interposer/track/executable.h"
#include "interposer/track/spill.h"

struct object {
    enum gl_object_kind kind;
    GLuint name;
    int references; /* the name holds one, until it is deleted */
    bool deleted;
    enum gl_type border_type; /* of a texture's or sampler's border colour if it is integers; GL does not tell */

    /* See capture/save/saving.h. */
    uint32_t capture_serial, capture_context;
    GLuint capture_name;
};

struct kept_level {
    int face, level;
    struct spill data;
};

/* Also a renderbuffer. */
struct texture {
    struct object object;
    struct shape shape;
    ARRAY(struct kept_level) kept; /* levels that cannot be read back */

    struct texture *original; /* of a view */
    GLuint view_arguments[5]; /* the format, first level, levels, first layer and layers */
    ARRAY(struct texture *) views;

    struct egl_image *image; /* the EGLImage that is its storage, if any */
    bool image_is_storage;   /* by glEGLImageTargetTexStorageEXT */
    ARRAY(struct egl_image *) exports;

    struct buffer *buffer; /* of a buffer texture */
    GLenum buffer_format;
    GLintptr buffer_offset;
    GLsizeiptr buffer_size; /* 0 for the whole buffer */

    bool saved_without_contents;
};

struct buffer {
    struct object object;
    struct spill kept;             /* on a driver that cannot read buffers, and once deleted while held */
    size_t map_offset, map_length; /* only on ES 2.0, where GL cannot be asked for them */
    GLbitfield access;
    GLuint keeper;        /* the vertex array of ours that holds it; see orphans.h */
    bool has_fed_texture; /* through glTexBuffer */
    bool awaits_unmap;    /* saved while mapped: its contents follow when it is unmapped */
};

struct shader {
    struct object object;
    bool compiled;
    char *compiled_source; /* the source as compiled, kept only if another has been set since */
};

struct program {
    struct object object;
    struct bytes pending, linked; /* link records; `linked` is empty for a binary of unknown source */
    struct bytes edited;          /* `linked` with the user's live edits, or empty */
    uint64_t link_serial;
    struct bytes survivor_record; /* it and the next are from before a relink in use; they still run if that failed */
    struct executable survivor;
    GLenum binary_format;
    struct spill binary;
    ARRAY(GLuint) last_shaders; /* attached when it was deleted */
    uint64_t attributes_serial;
    uint32_t attributes; /* a bit for each location that it reads, as of that link */
};

enum { VERTEX_BINDINGS = 32, ELEMENT_SLOT = VERTEX_BINDINGS, VERTEX_ARRAY_SLOTS };

/* A bind call only stores the buffer's name in `names`, and marks the slot as changed. The name is resolved to the
 * object in `held` when some buffer is deleted, which is the last moment at which the name still leads to it. */
struct vertex_array {
    struct object object;
    uint64_t changed_slots;
    GLuint names[VERTEX_ARRAY_SLOTS];
    struct buffer *held[VERTEX_ARRAY_SLOTS];
};

struct attachment {
    GLenum point;
    struct texture *texture;
    struct gl_call call; /* that attached it */
};

struct framebuffer {
    struct object object;
    ARRAY(struct attachment) attachments;
};

struct feedback {
    struct object object;
    bool active, paused;
    GLenum mode;
    GLuint program, pipeline;
    uint64_t primitives;              /* written before the last resume */
    uint64_t primitives_at_resume;    /* the context's counter */
    struct indexed_buffer shifted[4]; /* see capture/save/feedback.c */
    int shifted_count;
};

struct query {
    struct object object;
    GLenum target;
};

/* A context's own thread may find an unshared object without the lock. */
struct object *object_find(struct context *context, enum gl_object_kind kind, GLuint name);
struct object *object_obtain(struct context *context, enum gl_object_kind kind, GLuint name);

/* The table that has the objects of this kind: the share group's, or the context's own. */
struct map *objects_of_kind(struct context *context, enum gl_object_kind kind);

/* Notes that the name has been deleted. */
void object_remove(struct context *context, enum gl_object_kind kind, GLuint name);

/* Returns the object, which may be NULL. */
void *object_hold(void *object);
void object_release(void *object);

void objects_forget_shared(struct share_group *group);
void objects_forget_unshared(struct context *context);

/* textures.c */

/* What is bound to a texture target or to GL_RENDERBUFFER. Returns NULL for any other target. */
struct texture *texture_bound(struct context *context, GLenum target);
const struct spill *texture_kept_level(const struct texture *texture, const struct level *level);
void texture_finish(struct texture *texture);

/* buffers.c */

/* As buffer_info_bound and buffer_read, with what we have kept ourselves. Call them within mute_debug_output. */
struct buffer_info buffer_describe(struct context *context, GLuint name);
bool buffer_contents(struct context *context, const struct buffer *buffer, size_t offset, size_t size, void *out);

/* The bound vertex array has been given this buffer. Needs no lock. */
void vertex_array_note(struct context *context, GLuint slot, GLuint buffer);

/* The buffer in a slot, if it has been deleted. */
struct buffer *vertex_array_orphan(struct vertex_array *array, int slot);

/* containers.c */

const struct attachment *framebuffer_attachment(const struct framebuffer *framebuffer, GLenum point);

static inline bool attachment_image(GLuint framebuffer, const struct attachment *attachment, struct gl_image *image)
{
    return gl_image_attached(&attachment->texture->shape, &attachment->call, framebuffer, attachment->point, image);
}

/* Whether the draw framebuffer uses EXT_multisampled_render_to_texture, so that a flush in mid-pass may resolve its
 * samples and drop its depth. */
bool draws_with_implicit_samples(struct context *context);

/* Follows a glFramebufferTexture2D, or one of its kin, on the framebuffer of this name. */
void framebuffer_note_attach(struct context *context, GLuint name, const struct gl_call *call);

/* Follows GL in detaching a deleted texture from the bound framebuffers. */
void framebuffers_detach(struct context *context, const struct texture *texture);

/* programs.c */

/* Any thread may read it without the lock. */
extern unsigned edited_program_count;

/* An empty record, or one that equals `linked`, ends the edit. */
void program_set_edit(struct program *program, const struct bytes *record);

/* Whether any program reads depth or stencil in its shader, and so needs no test enabled to depend on them. */
extern bool shaders_fetch_depth_or_stencil;

/* unsupported.c: whether the program has called a command that we only forward. */
bool unsupported_was_called(enum gl_command_id id);
