#include "replay/engine/session.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/json/json.h"
#include "replay/engine/checkpoints/checkpoints.h"
#include "replay/engine/edits/edit.h"
#include "replay/engine/execute/guard.h"
#include "replay/file/call_text.h"

enum { MOST_WARNINGS = 20 };

void replay_warn(struct replay *replay, const char *format, ...)
{
    char what[512];
    if (replay->loops > 1)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    char *warning = replay->in_setup ? text_format("before the first frame: %s", what)
                                     : text_format("call %" PRIu64 ": %s", replay->calls_done, what);
    bool is_new = true;
    array_for_each(earlier, &replay->warnings)
        is_new &= strcmp(*earlier, warning) != 0;
    if (is_new && replay->warnings.count < MOST_WARNINGS) {
        *array_add(&replay->warnings) = warning;
        return;
    }
    replay->unlisted_warnings += is_new;
    free(warning);
}

/* NULL if the replay runs on the renderer that drew the capture. The caller frees it. */
static char *renderer_note(const struct replay *replay)
{
    return replay->renderer ? platform_renderer_note(replay->renderer, replay->capture->contexts.items[0].renderer)
                            : NULL;
}

static void mention_other_renderer(const struct replay *replay)
{
    static bool said;
    char *note = said ? NULL : renderer_note(replay);
    if (note)
        message("%s", note);
    said |= note != NULL;
    free(note);
}

struct replay *replay_create(struct capture_file *capture, const struct replay_options *options, struct error *error)
{
    const struct platform *platform =
        platform_open_for(capture->contexts.count ? capture->contexts.items[0].renderer : NULL, error);
    if (!platform)
        return NULL;
    struct replay *replay = NEW(struct replay);
    replay->capture = capture;
    replay->options = *options;
    objects_init(replay);
    replay->platform = platform;
    replay->egl = &platform->egl;
    replay->contexts = memory_zeroed(capture->contexts.count * sizeof *replay->contexts);
    replay->surfaces = memory_zeroed(capture->surfaces.count * sizeof *replay->surfaces);
    if (capture->contexts.count == 0 ||
        (context_enter(replay, 1, error) && (options->ignore_needs || needs_check(replay, error)))) {
        mention_other_renderer(replay);
        return replay;
    }
    replay_destroy(replay);
    return NULL;
}

static void forget_warnings(struct replay *replay)
{
    array_for_each(warning, &replay->warnings)
        free(*warning);
    array_finish(&replay->warnings);
    replay->unlisted_warnings = 0;
}

void replay_destroy(struct replay *replay)
{
    if (!replay)
        return;
    loop_release_objects(replay);
    contexts_destroy(replay);
    record_cursor_finish(&replay->cursor);
    edit_effects_destroy(replay->edit_effects);
    forget_warnings(replay);
    bytes_finish(&replay->names);
    bytes_finish(&replay->strings);
    bytes_finish(&replay->source);
    bytes_finish(&replay->client_indices);
    bytes_finish(&replay->last_read_memory);
    free(replay->contexts);
    free(replay->surfaces);
    free(replay->renderer);
    free(replay);
}

bool replay_check_error(struct replay *replay, const struct record *record)
{
    GLenum raised = replay->current && replay->loops <= 1 ? replay->gl.GetError() : GL_NO_ERROR;
    if (raised == GL_NO_ERROR)
        return true;
    struct bytes text = {0};
    call_text(&text, record);
    replay_warn(replay, "%s raised %s in the replay only", bytes_text(&text), enum_text(GROUP_ErrorCode, raised));
    bytes_finish(&text);
    gl_succeeded(&replay->gl);
    return false;
}

static bool enter(struct replay *replay, const struct record *record, struct error *error)
{
    return record_is_in_place(replay, record) || context_enter(replay, record->context, error);
}

static bool is_sound(const struct replay *replay, const struct record *record, struct error *error)
{
    enum record_action action = record_action(record);
    return action == ACTION_NONE ||
           (record_is_sound(record, action) ? record_check_limits(replay->capture, record, error)
                                            : record_malformed(replay->capture, record, error));
}

bool replay_execute(struct replay *replay, const struct record *record, struct error *error)
{
    enum record_action action = record_action(record);
    bool was_checked = replay->peeked && record == &replay->record;
    if (!enter(replay, record, error) || !(was_checked || is_sound(replay, record, error)))
        return false;
    if (action == ACTION_WAIT)
        execute_wait(replay, record);
    if (action != ACTION_CALL && action != ACTION_PSEUDO)
        return true;
    if (!(action == ACTION_CALL ? replay_execute_call : execute_pseudo)(replay, record, error))
        return false;
    guard_follow(replay, &record->call);
    replay_check_error(replay, record);
    return true;
}

static void open_stream(struct replay *replay, enum chunk_type stream)
{
    record_cursor_finish(&replay->cursor);
    record_cursor_init(&replay->cursor, &replay->capture->records, stream);
}

static enum step_result run_next(struct replay *replay, struct error *error)
{
    if (!record_cursor_next(&replay->cursor, &replay->record, error))
        return replay->cursor.failed ? STEP_FAILED : STEP_AT_END;
    return replay_execute(replay, &replay->record, error) ? STEP_DONE : STEP_FAILED;
}

static bool run_setup_stream(struct replay *replay, enum chunk_type stream, struct error *error)
{
    enum step_result result;
    open_stream(replay, stream);
    while ((result = run_next(replay, error)) == STEP_DONE)
        continue;
    return result == STEP_AT_END;
}

/* `loops` is 0 for a plain start. */
static bool start(struct replay *replay, uint64_t loops, struct error *error)
{
    bool is_fresh = loops <= 1;
    if (is_fresh && replay->started) {
        loop_release_objects(replay);
        contexts_destroy(replay);
        edit_effects_destroy(replay->edit_effects);
        replay->edit_effects = NULL;
    }
    edits_leave_call(replay);
    replay->starts += is_fresh;
    replay->started = replay->in_setup = true;
    replay->peeked = false;
    replay->invalidated = loops > 0;
    replay->loops = loops;
    replay->records_done = replay->calls_done = replay->unlisted_warnings = 0;
    if (!(is_fresh ? run_setup_stream(replay, CHUNK_OBJECTS, error) : loop_go_back(replay, error)))
        return false;
    if (loops == 1)
        loop_keep_objects(replay);
    if ((is_fresh || !loop_carries_state(replay)) && !run_setup_stream(replay, CHUNK_STATE, error))
        return false;
    if (is_fresh)
        replay_finish(replay);
    open_stream(replay, CHUNK_FRAMES);
    replay->in_setup = false;
    return true;
}

bool replay_restart(struct replay *replay, struct error *error)
{
    return start(replay, 0, error);
}

bool replay_rewind(struct replay *replay, struct error *error)
{
    return start(replay, replay->in_setup ? 1 : replay->loops + 1, error);
}

void replay_end_loop(struct replay *replay)
{
    replay->loops = 0;
}

enum step_result replay_peek(struct replay *replay, const struct record **record, struct error *error)
{
    *record = &replay->record;
    if (replay->peeked)
        return enter(replay, *record, error) ? STEP_DONE : STEP_FAILED;
    edits_leave_call(replay);
    if (!record_cursor_next(&replay->cursor, &replay->record, error))
        return replay->cursor.failed ? STEP_FAILED : STEP_AT_END;
    replay->peeked = true;
    /* Here already, since an inspection works from the record before it runs. */
    if (is_sound(replay, *record, error) && enter(replay, *record, error) &&
        (!replay_is_edited(replay) || edits_enter_call(replay, &replay->record, error)))
        return STEP_DONE;
    replay_invalidate(replay);
    return STEP_FAILED;
}

void replay_move_on(struct replay *replay)
{
    replay->peeked = false;
    replay->records_done++;
    replay->calls_done += record_is_call(&replay->record);
}

void replay_skip(struct replay *replay)
{
    replay_move_on(replay);
    replay_invalidate(replay);
}

void replay_invalidate(struct replay *replay)
{
    replay->invalidated = true;
}

enum step_result replay_step(struct replay *replay, struct error *error)
{
    checkpoints_drop(replay);
    const struct record *record;
    enum step_result result = replay_peek(replay, &record, error);
    if (result != STEP_DONE)
        return result;
    if (!replay_execute(replay, record, error))
        return STEP_FAILED;
    replay_move_on(replay);
    return STEP_DONE;
}

bool replay_is_edited(const struct replay *replay)
{
    return replay->options.edits && replay->options.edits->edits.count;
}

void replay_set_edits(struct replay *replay, struct edit_list *edits)
{
    replay->options.edits = edits;
    forget_warnings(replay);
    replay_end_loop(replay);
    replay_invalidate(replay);
}

struct edit_list *replay_exchange_edits(struct replay *replay, struct edit_list *edits)
{
    struct edit_list *before = replay->options.edits;
    replay->options.edits = edits;
    return before;
}

void replay_take_back_edits(struct replay *replay)
{
    edits_leave_call(replay);
    replay_invalidate(replay);
}

bool replay_enter_context(struct replay *replay, uint32_t context, struct error *error)
{
    if (replay_context(replay) == context)
        return true;
    replay_invalidate(replay);
    return context_enter(replay, context, error);
}

uint64_t replay_calls_done(const struct replay *replay)
{
    return replay->calls_done;
}

uint64_t replay_starts(const struct replay *replay)
{
    return replay->starts;
}

void replay_finish(struct replay *replay)
{
    if (replay->current)
        replay->gl.Finish();
}

const struct pixels *replay_last_read(const struct replay *replay)
{
    return &replay->last_read;
}

void replay_describe(const struct replay *replay, cJSON *answer)
{
    json_add_text(answer, "renderer", replay->renderer);
    char *note = renderer_note(replay);
    if (note)
        json_add_text(answer, "renderer_note", note);
    free(note);
    if (replay_is_edited(replay))
        cJSON_AddItemToObject(answer, "edits", edits_describe(replay->options.edits));
    cJSON *warnings = cJSON_AddArrayToObject(answer, "warnings");
    array_for_each(warning, &replay->warnings)
        cJSON_AddItemToArray(warnings, json_text(*warning));
    if (replay->unlisted_warnings)
        json_append_line(warnings, "and %" PRIu64 " more", replay->unlisted_warnings);
}
