#include "replay/engine/loop/loop.h"

#include "common/base/clock.h"
#include "common/json/json.h"
#include "replay/engine/session.h"

#define LARGEST_TAPE ((size_t)512 << 20)

struct loop {
    struct replay *replay;
    uint64_t frames;
    EGLSyncKHR last_frame;

    /* The frames, decoded once: decompressing them in each turn would be time that the program never spent. */
    ARRAY(struct record) tape;
    size_t tape_size;
};

static void tape_finish(struct loop *loop)
{
    array_for_each(record, &loop->tape)
        for (int slot = 0; slot < RECORD_SLOTS; slot++)
            if (record_has_data(record, slot))
                free(gl_pointer(*record_slot(record, slot)));
    array_finish(&loop->tape);
}

static void tape_add(struct loop *loop, const struct record *record)
{
    loop->tape_size += sizeof *record;
    for (int slot = 0; slot < RECORD_SLOTS; slot++)
        loop->tape_size += record_has_data(record, slot) ? record->sizes[slot] : 0;
    if (loop->tape_size > LARGEST_TAPE) {
        tape_finish(loop);
        return;
    }
    struct record *copy = array_add(&loop->tape);
    *copy = *record;
    for (int slot = 0; slot < RECORD_SLOTS; slot++) {
        if (!record_has_data(copy, slot))
            continue;
        AUTO_FREE struct bytes data = {0};
        bytes_append(&data, gl_pointer(*record_slot(copy, slot)), copy->sizes[slot]);
        record_slot(copy, slot)->u = (uintptr_t)memory_copy(bytes_text(&data), data.size + 1);
    }
}

static void wait_for_last_frame(struct loop *loop)
{
    const struct platform *platform = loop->replay->platform;
    if (!loop->last_frame)
        return;
    platform->egl.ClientWaitSyncKHR(platform->display, loop->last_frame, EGL_SYNC_FLUSH_COMMANDS_BIT_KHR,
                                    EGL_FOREVER_KHR);
    platform->egl.DestroySyncKHR(platform->display, loop->last_frame);
    loop->last_frame = NULL;
}

/* A window lets a program get one frame ahead of the GPU. A pbuffer would let it get any number ahead. */
static void end_frame(struct loop *loop)
{
    const struct platform *platform = loop->replay->platform;
    loop->frames++;
    wait_for_last_frame(loop);
    if (platform->egl.CreateSyncKHR && loop->replay->current)
        loop->last_frame = platform->egl.CreateSyncKHR(platform->display, EGL_SYNC_FENCE_KHR, NULL);
}

static bool run_from_file(struct loop *loop, struct error *error)
{
    const struct record *record = replay_record(loop->replay);
    enum step_result result;
    while ((result = replay_step(loop->replay, error)) == STEP_DONE) {
        tape_add(loop, record);
        if (record->call.id == CMD_glspyFrameEnd)
            end_frame(loop);
    }
    return result == STEP_AT_END;
}

static bool run_turn(struct loop *loop, struct error *error)
{
    if (!replay_rewind(loop->replay, error))
        return false;
    if (!loop->tape.count)
        return run_from_file(loop, error);
    array_for_each(record, &loop->tape) {
        if (!replay_execute(loop->replay, record, error))
            return false;
        if (record->call.id == CMD_glspyFrameEnd)
            end_frame(loop);
    }
    return true;
}

cJSON *replay_loop(struct capture_file *capture, uint64_t turns, bool ignore_needs, struct error *error)
{
    struct replay_options options = {.ignore_needs = ignore_needs, .swaps = true};
    struct loop loop = {.replay = replay_create(capture, &options, error)};
    if (!loop.replay)
        return NULL;
    bool ran = run_turn(&loop, error);
    wait_for_last_frame(&loop);
    uint64_t first_frames = loop.frames;
    int64_t start = clock_now_ns();
    for (uint64_t turn = 1; ran && first_frames && turn < turns; turn++)
        ran = run_turn(&loop, error);
    wait_for_last_frame(&loop);
    double ms = ns_to_ms(clock_now_ns() - start);

    cJSON *answer = ran ? capture_answer(capture) : NULL;
    if (answer) {
        replay_describe(loop.replay, answer);
        json_add_count(answer, "frames", loop.frames);
        json_add_count(answer, "turns", turns);
        if (loop.frames > first_frames)
            cJSON_AddNumberToObject(answer, "ms_per_frame", ms / (double)(loop.frames - first_frames));
    }
    tape_finish(&loop);
    replay_destroy(loop.replay);
    return answer;
}
