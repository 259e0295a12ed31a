/* Writes objects and state that were there before the capture, as the calls that would make them.
 *
 * An object is saved when a captured call first names it, or names something that holds it. Nothing captured can
 * have changed it by then, so its calls go to a stream that a replay runs before the first frame. Those calls find
 * the default state and must leave it.
 *
 * The save_ functions must be called within own_work_begin, except where noted. */
#pragma once

#include "interposer/capture/recording.h"

/* touch.c */

/* Saves the object of this name, unless that is done. `target` says what an unused texture would be, or is 0.
 * Needs no own_work_begin. */
void touch(struct context *context, enum gl_object_kind kind, GLuint name, GLenum target);
void touch_sync(struct context *context, GLsync sync);

/* Saves an object that another holds, which may have lost its name. Returns its name in the capture. */
GLuint touch_object(struct context *context, struct object *object);

/* As touch, for a name that a query of GL's bindings gave. Returns it, or 0 if the name no longer leads there. */
GLuint touch_bound(struct context *context, enum gl_object_kind kind, GLuint name, GLenum target);

/* Notes an object that a captured call has made. */
void adopt(struct context *context, enum gl_object_kind kind, GLuint name, GLenum unused);
void adopt_sync(GLsync sync);
void forget_sync(GLsync sync);

static inline bool is_saved(const struct object *object)
{
    return object->capture_serial == running_capture;
}

/* reading.c */

/* Call as a context joins the capture. What is saved later has not changed since, so another context can read it. */
void reading_prepare(const struct context *context);

/* As image_read, image_read_bits, image_read_blocks and buffer_contents, but harmless in the middle of a pass. */
enum read_quality read_texels(struct context *context, const struct gl_image *image, GLenum aspect, int sample,
                              struct pixels *out);
bool read_bits(struct context *context, const struct gl_image *image, struct pixels *out);
bool read_blocks(struct context *context, const struct gl_image *image, void *out);
bool read_bytes(struct context *context, const struct buffer *buffer, size_t size, void *out);

/* buffer.c */

void save_buffer(struct context *context, struct emitter *out, struct buffer *buffer);

/* texture.c */

void save_texture(struct context *context, struct emitter *out, struct texture *texture);
void save_sampler(struct context *context, struct emitter *out, const struct object *sampler);

/* texels.c */

/* Reads an image in the format and type in which it is uploaded. */
enum read_quality read_for_upload(struct context *context, const struct gl_image *image, struct pixels *out);

/* Writes one aspect of an image that cannot be uploaded. `target` and `name` say where it goes in the replay. */
enum read_quality save_texels(struct context *context, struct emitter *out, const struct gl_image *image, GLenum aspect,
                              GLenum target, GLuint name);

/* Fills one image of a texture or renderbuffer that the replay has defined, and has bound if it is a texture. */
void save_image(struct context *context, struct emitter *out, const struct texture *texture,
                const struct gl_image *image);

/* Marks the object unless the read was exact. */
void mark_read_quality(enum read_quality quality, const struct object *object, const struct gl_image *image);

/* program.c */

void save_shader(struct context *context, struct emitter *out, const struct shader *shader);
void save_program(struct context *context, struct emitter *out, const struct program *program);
void save_pipeline(struct context *context, struct emitter *out, GLuint name);

/* These follow a captured link, and need no own_work_begin. The first two go before it. */
void save_attribute_locations(struct context *context, struct emitter *out, GLuint program);
bool save_binary_as_sources(struct context *context, struct emitter *out, GLuint program);
void save_locations(struct context *context, struct emitter *out, GLuint program);

/* containers.c */

void save_vertex_array(struct context *context, struct emitter *out, struct vertex_array *array);
void save_framebuffer(struct context *context, struct emitter *out, const struct framebuffer *framebuffer);

/* The draw and read buffers of the framebuffer that is bound, here and in the replay. */
void save_buffer_choice(const struct gl_dispatch *gl, struct emitter *out, GLenum initial);

/* feedback.c */

void save_feedback(struct context *context, struct emitter *out, struct feedback *feedback);
void save_query(struct context *context, struct emitter *out, const struct query *query);

/* Follows a captured glEndTransformFeedback. */
void feedback_after_end(struct context *context, struct emitter *out);

/* state.c */

void save_state(struct context *context, struct emitter *out);
void save_viewports(struct context *context, struct emitter *out);
