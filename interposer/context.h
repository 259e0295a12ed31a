/* What the shim knows of each context. */
#pragma once

#include <pthread.h>

#include "common/base/map.h"
#include "common/gl/override/overrides.h"
#include "common/gl/side_context.h"
#include "common/gl/state/shadow.h"
#include "common/gl/state/targets.h"
#include "interposer/shim.h"
#include "interposer/timing/batch_limit.h"

/* Totals since the context was made. Its thread writes them, and the thread that ends a frame reads them. */
struct counters {
    uint64_t draws, primitives, state_changes, upload_bytes;
    uint64_t unsized_draws; /* whose primitives only the GPU knows */
};

/* See threads/handover.h. All but `has_rendered` need the shim's lock. */
struct handover {
    struct counters counters; /* as they were at the last handover */
    pthread_t thread;         /* that made it */
    bool has_rendered;        /* since then; draws show in the counters instead */
    bool is_endless;          /* it has been rendering for so long that nothing waits for its handover any more */
    int64_t due_since_ns;     /* since when frames have ended with its rendering under way, or 0 */
    uint64_t recent_until, swaps_until; /* the frame from which its last handover, and its last swap, are long past */
    unsigned count_in_frame, averaged_frames;
    float per_frame;

    /* See threads/lockstep.h. */
    bool is_held;
    unsigned turns; /* how often it may still start to render in this frame */
};

struct share_group {
    uint32_t id;
    int references;
    struct map objects[OBJECT_FRAMEBUFFER];
    ARRAY(GLuint) dying_programs; /* deleted while in use */
    struct side_context side;
    struct map display_lists;
};

/* Of a desktop context that has immediate mode; see immediate/. */
struct immediate_state {
    uint64_t vertices, vertices_at_begin; /* totals since the context was made */
    GLenum mode;
    GLuint list_base; /* as it was at the last glCallLists */
    bool in_block;    /* between glBegin and glEnd */
    bool holds_block; /* its calls wait in `held_calls` until glEnd */
    struct bytes held_calls;
    struct list_compiler *list; /* between glNewList and glEndList */
};

struct context {
    const struct gl_dispatch *table; /* where the exported functions jump */
    struct counters counters;
    GLint patch_vertices;
    struct immediate_state immediate;
    struct handover handover;

    /* State that we copy as the program sets it, without asking the driver. */
    GLuint vertex_array, array_buffer;
    struct framebuffer_bindings framebuffers;
    struct state_shadow shadow;
    GLuint condition_query;
    GLenum condition_mode;

    bool is_followed;     /* has been current, and the driver said what it is; all others pass through */
    bool can_be_captured; /* it is ES 2.0 or later */
    bool described;       /* has been current */
    bool in_use, destroyed;
    const struct egl_dispatch *egl; /* see window_system */
    EGLDisplay display;
    EGLContext handle;
    struct context *next;
    struct share_group *group;
    struct surface *draw, *read;

    struct map objects[OBJECT_KIND_COUNT]; /* those that are not shared */
    struct texture *default_textures[TEXTURE_TARGET_COUNT];
    ARRAY(struct vertex_array *) changed_arrays;
    ARRAY(struct buffer *) orphans; /* see track/orphans.h */

    /* See errors.h. */
    GLenum pending_error, last_error;
    unsigned error_count, mute_depth;
    bool debug_output_suspended;

    /* See timing/gpu.h. */
    struct gpu_timer *timer;
    enum gpu_method gpu_method;
    uint64_t timed_draws;
    unsigned open_batches, spoiled_batches;
    bool has_other_work, disjoint_unread, was_released;
    bool batch_may_run;   /* the driver may have started on the open batch */
    bool batch_has_frame; /* `batch_frame` waits for the open batch */
    uint64_t batch_frame;
    uint64_t flush_due_in; /* a frame, or 0 */
    bool may_limit_batches;
    struct batch_limit batch_limit;
    struct counters reported;
    uint64_t times_draws_until; /* a frame; see timing/slow_calls.h */

    struct overrides *overrides;

    /* See capture/recording.h. */
    uint32_t born_in_capture, capture_serial, capture_id, captured_draw, captured_read;
    uint64_t primitives_before_capture;

    struct gl_dispatch gl; /* the driver's functions, for our own calls */
};

/* Never NULL: a thread without a context that we know has no_context. */
extern SHIM_THREAD_LOCAL struct context *current_context;
extern struct context no_context;

/* The list and these functions need the shim's lock. */
extern struct context *contexts;

struct context *context_create(EGLDisplay display, EGLContext handle, struct context *share);
struct context *context_find(EGLDisplay display, EGLContext handle);

/* Follows eglDestroyContext: the context lives on while it is current. */
void context_destroy(struct context *context);

/* Follows eglMakeCurrent on this thread. `context` may be no_context. */
void context_switch(struct context *context, struct surface *draw, struct surface *read);

/* The child cannot use its parent's contexts, so it forgets them. */
void contexts_reset_in_child(void);

/* Whether we may make GL calls of our own in it now. Between glBegin and glEnd they would be errors, and a display list
 * that is being compiled would keep them. */
static inline bool context_is_ready(const struct context *context)
{
    return context->is_followed && !context->immediate.in_block && !context->immediate.list;
}

static inline const struct gl_dispatch *context_table(const struct context *context)
{
    return __atomic_load_n(&context->table, __ATOMIC_RELAXED);
}
