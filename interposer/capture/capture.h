/* What the rest of the shim asks of capturing. Unless a capture is running, each does nothing.
 * All but the first three must be called within egl_work_begin if they take a current context. */
#pragma once

#include "interposer/intercept.h"
#include "interposer/threads/lockstep.h"

struct egl_image;
struct texture;

/* Another number for each capture of the process, and 0 between captures. */
extern uint32_t running_capture;
static inline uint32_t capture_serial(void)
{
    return __atomic_load_n(&running_capture, __ATOMIC_RELAXED);
}

/* Runs a call of the program through its hooks, and records it. */
void capture_call(struct context *context, struct gl_call *call, const struct hook *chain);
bool capture_is_inside_call(void);

/* For glspy.h. */
bool capture_start_now(const char *path);
bool capture_end_now(struct context *context);

/* Ends a frame whose picture is in the framebuffer bound to the target. */
void capture_frame_end(struct context *context, GLenum framebuffer_target);

/* The program has waited for the GPU through EGL. */
void capture_wait(struct context *context);

/* The last moment at which the driver can be asked for the unfinished frame's picture. */
void capture_before_exit(struct context *context);

/* The rest need the shim's lock. */

/* Starts the capture that the settings ask for, if its first frame has come. */
void capture_start_if_due(void);

/* Only ES 2.0 and later can be captured. Returns NULL for such a context, and else the reason, which lasts until the
 * next call. */
const char *capture_refusal(const struct context *context);

/* Call as each frame ends. If its context cannot be captured, the capture that is running or that the settings ask for
 * fails now. Returns whether it was the latter. */
bool capture_refuse_what_is_asked(const struct context *context);

/* Whether the capture that the settings ask for has ended, well or badly. */
bool capture_is_done(void);

/* Whether a capture is running, or will start after its lead-in. */
bool capture_is_busy(void);

/* What the frame that has just begun needs of other threads, and whether its end needs them to be between passes. */
enum lockstep capture_lockstep_phase(void);
bool capture_borders_on_frame_end(void);

/* These start a capture with the next call, or after a lead-in if other threads feed the frames. It must not be busy.
 * The second names the file after the frame. */
bool capture_start_frames(const char *path, uint64_t frames, bool may_lead_in);
void capture_start_numbered(const struct context *context);

/* Call just before the real swap. */
void capture_swap(struct context *context, bool ends_frame);

/* The texture bound to GL_TEXTURE_2D has been given a surface's pixels. */
void capture_texture_replaced(struct context *context, struct texture *texture);

void capture_forget_context(struct context *context);
void capture_forget_surface(struct surface *surface);
void capture_forget_image(struct egl_image *image);

void capture_at_exit(void);
void capture_reset_in_child(void);
