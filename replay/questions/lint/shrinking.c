#include "replay/questions/lint/shrinking.h"

#include "common/gl/image/sampling.h"
#include "common/gl/image/scratch.h"
#include "replay/engine/replay.h"

/* Both are opaque enough to pass an alpha test. */
static const uint8_t first_color[4] = {230, 200, 180, 255}, smaller_color[4] = {30, 80, 50, 200};
static const uint8_t background[4] = {101, 59, 143, 127};

/* Binds a texture whose levels tell by their colour which was sampled. */
static void bind_stand_in(struct state_undo *undo, GLenum target, const struct level *base)
{
    const struct gl_dispatch *gl = undo->gl;
    struct extent size = {base->width, base->height};
    state_bind_new(undo, OBJECT_TEXTURE, target);
    for (int level = 0; size.width > 1 || size.height > 1; level++) {
        size = (struct extent){size.width / 2 ?: 1, size.height / 2 ?: 1};
        texture_fill(gl, target, level, GL_RGBA, size.width, size.height, level ? smaller_color : first_color);
    }
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

/* Runs the draw into a framebuffer of ours. Having no depth or stencil, it lets every fragment through. */
static bool draw_aside(struct replay *replay, struct extent size, struct pixels *out)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    AUTO(state_undo) struct state_undo undo = {.gl = gl};
    scratch_target_bind(&undo, GL_RGBA, size.width, size.height, background);
    /* Not through replay_execute, which would take an error here for the capture's. */
    return replay_execute_call(replay, replay_record(replay), &(struct error){0}) && gl_succeeded(gl) &&
           pixels_read(gl, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, out);
}

static double share_that_differs(const struct pixels *plain, const struct pixels *mipmapped)
{
    uint64_t covered = 0, different = 0;
    for (size_t at = 0; at < pixels_size(plain); at += 4) {
        const uint8_t *one = (const uint8_t *)plain->data + at, *other = (const uint8_t *)mipmapped->data + at;
        bool differs = memcmp(one, other, 4) != 0;
        different += differs;
        covered += differs || memcmp(one, background, 4) != 0;
    }
    return covered ? (double)different / (double)covered : 0;
}

double shrunk_share(struct replay *replay, int unit, GLenum target, const struct level *base)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    struct target drawn_to;
    struct extent size =
        target_find(replay, &drawn_to, &(struct error){0}) ? target_extent(replay, drawn_to) : (struct extent){0};
    if (size.width <= 0 || size.height <= 0)
        return 0;
    struct state_undo undo = {.gl = gl};
    STATE_CHANGE(&undo, ActiveTexture, GL_TEXTURE0 + unit);
    if (gl->can.sampler_objects)
        STATE_CHANGE(&undo, BindSampler, unit, 0);
    bind_stand_in(&undo, target, base);

    AUTO(pixels_finish) struct pixels plain = {0}, mipmapped = {0};
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    bool drawn = draw_aside(replay, size, &plain);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    double share = drawn && draw_aside(replay, size, &mipmapped) ? share_that_differs(&plain, &mipmapped) : 0;
    state_undo(&undo);
    gl_succeeded(gl);
    return share;
}
