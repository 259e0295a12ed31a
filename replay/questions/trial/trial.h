/* Experiments on one draw: it runs again where it stands, in its own target, with some of its tests relaxed. */
#pragma once

#include "common/gl/program/variant.h"
#include "common/gl/state/undo.h"
#include "replay/engine/program.h"
#include "replay/engine/replay.h"
#include "replay/glsl/paint.h"
#include "replay/questions/inspector.h"

/* Everything that can stop a fragment, in the pipeline's order; here clipping and culling count as tests too. A trial
 * "up to" a test leaves that test and those before it as the program set them, and switches off those after it. */
enum fragment_test {
    TEST_RASTER, /* the view volume and the viewport, which cannot be relaxed */
    TEST_CLIP_DISTANCES,
    TEST_CULL,
    TEST_CONDITION,
    TEST_RASTERIZER_DISCARD,
    TEST_SCISSOR,
    TEST_DISCARD,
    TEST_SAMPLE_MASKS, /* alpha to coverage, sample coverage and the sample mask */
    TEST_STENCIL,
    TEST_DEPTH,
    TEST_COUNT, /* for "none" */
    TEST_LAST = TEST_COUNT - 1,
};

/* What `why` says of a draw. `pixel` uses the same words. */
/* clang-format off */
#define REASONS(X) \
    X(VISIBLE, "visible") X(INCOMPLETE_TEXTURE, "incomplete-texture") \
    X(GL_ERROR, "gl-error") X(FRAMEBUFFER_INCOMPLETE, "framebuffer-incomplete") \
    X(EMPTY, "empty") X(DEGENERATE, "degenerate") X(CLIPPED, "clipped") X(CULLED, "culled") \
    X(RASTERIZER_DISCARD, "rasterizer-discard") X(SCISSOR, "scissor") X(DISCARD, "discard") \
    X(STENCIL_TEST, "stencil-test") X(DEPTH_TEST, "depth-test") X(COLOR_MASK, "color-mask") X(BLEND, "blend") \
    X(OVERDRAWN, "overdrawn") X(NEVER_PRESENTED, "never-presented")
/* clang-format on */
#define REASON_ID(id, name) REASON_##id,
#define REASON_NAME(id, name) name,
enum reason { REASON_UNKNOWN, REASONS(REASON_ID) };

extern const char *const reason_names[];
enum reason fragment_test_reason(enum fragment_test test);

/* What the trials for one question share. */
struct trial_set {
    struct replay *replay;
    const struct usage *usage;
    struct map variants;
};

bool trial_set_open(struct trial_set *trials, struct inspector *inspector, struct error *error);

/* Invalidates the replay, which holds programs of ours. */
void trial_set_close(struct trial_set *trials);

/* The draw's program with its fragment shader changed by the paint. Returns NULL if there is no source, or if it does
 * not build. */
struct variant *trial_set_variant(struct trial_set *trials, enum paint paint);

struct trial {
    struct trial_set *trials;
    struct replay *replay;
    const struct gl_dispatch *gl;
    const struct record *record;
    const struct usage_event *event; /* NULL if the draw uses nothing */
    struct target target;
    unsigned tests;       /* a bit for each that is switched on */
    unsigned waived;      /* those of them that every trial relaxes */
    bool condition_fails; /* conditional rendering drops the draw */
    bool has_source;
    bool failed;  /* a changed shader was needed and could not be built, so an answer was a guess */
    GLenum query; /* the target of the program's occlusion query, which is set aside; or 0 */
    GLuint query_name, condition;
    bool paused_feedback;

    /* Set these to let trials see one pixel only, with row 0 at the bottom. */
    bool at_pixel;
    int x, y;

    GLuint canvas; /* the framebuffer whose colour buffer canvas_clear has replaced */
    struct extent canvas_size;
    bool has_canvas;
};

/* Goes to just before the draw, which must not have failed in the program. Returns false on failure. */
bool trial_begin(struct trial *trial, struct trial_set *trials, uint64_t call, struct error *error);

/* The same for a replay that already stands before the draw. It may have been invalidated. */
bool trial_begin_here(struct trial *trial, struct trial_set *trials, uint64_t call, struct error *error);

/* If the trials left traces, the replay is invalidated: seek again before going on. */
void trial_end(struct trial *trial);

static inline bool trial_has_test(const struct trial *trial, enum fragment_test test)
{
    return trial->tests >> test & 1;
}

static inline bool trial_is_dropped(const struct trial *trial, enum fragment_test up_to)
{
    return trial->condition_fails && up_to >= TEST_CONDITION && !(trial->waived >> TEST_CONDITION & 1);
}

/* Whether any sample gets through. It writes to no target. */
bool trial_passes(struct trial *trial, enum fragment_test up_to);

/* The first test that no sample gets through, or TEST_COUNT. */
enum fragment_test trial_first_loss(struct trial *trial);

/* Switches off the tests after `up_to` and the waived ones, and scissors to the trial's pixel if it has one. */
void trial_relax(struct trial *trial, enum fragment_test up_to, struct state_undo *undo);

/* Switches off writes to the depth and stencil buffers. */
void trial_mask_depth_stencil(struct state_undo *undo);

/* Whether a viewport's scissor test lets the pixel through. GL counts rows from the bottom. */
bool scissor_admits(const struct gl_dispatch *gl, uint32_t viewport, int x, int y);

/* Runs the draw in the current state. Returns false if it fails, or if the shader for the paint cannot be built. */
bool trial_draw(struct trial *trial, enum paint paint);
