/* Edits are in force from the peek of a call until the next record's, so that an inspection of the call sees them
 * and an experiment on it goes on top of them. */
#include "replay/engine/edits/edit.h"
#include "replay/file/call_text.h"

static bool driver_accepted(struct replay *replay, const struct edit *edit, struct error *error)
{
    GLenum raised = replay->gl.GetError();
    return raised == GL_NO_ERROR || fail(error, "the driver refuses %s = %s with %s; give another value", edit->subject,
                                         edit->value, enum_text(GROUP_ErrorCode, raised));
}

static bool apply(struct replay *replay, const struct edit *edit, struct record *record,
                  const struct record_programs *programs, bool *reached, struct error *error)
{
    switch (edit->kind) {
    case EDIT_SKIP:
        record->flags |= RECORD_REPLACED | RECORD_SKIPPED;
        return *reached = true;
    case EDIT_STATE:
        return record_is_dispatch(record) ||
               (state_edit_apply(replay, edit, reached, error) && driver_accepted(replay, edit, error));
    case EDIT_UNIFORM:
        for (int i = 0; i < programs->count; i++)
            if (!uniform_edit_apply(replay, edit, programs->objects[i], reached, error))
                return false;
        return driver_accepted(replay, edit, error);
    default:
        for (int i = 0; i < programs->count; i++)
            *reached |= link_record_stage(&programs->objects[i]->linked, edit->stage) != NULL;
        return true;
    }
}

bool edits_enter_call(struct replay *replay, struct record *record, struct error *error)
{
    struct edit_list *list = replay->options.edits;
    if (!record_is_call(record) || !record_renders_or_dispatches(record) || !record->context)
        return true;
    replay->edit_effects = replay->edit_effects ?: NEW(struct edit_effects);
    replay->edit_effects->context = replay->current;
    replay->edit_effects->undo.gl = &replay->gl;
    gl_succeeded(&replay->gl);
    const struct record_programs own = record_programs(replay, record);
    struct record_programs programs = own;
    if (!shader_edits_apply(replay, record, &programs, error))
        return false;
    array_for_each(edit, &list->edits) {
        bool reached = false;
        if (scope_holds_call(&(*edit)->scope, replay->calls_done, record, &own) &&
            !apply(replay, *edit, record, &programs, &reached, error))
            return false;
        (*edit)->reached += reached && list->is_being_checked;
    }
    return true;
}

void edits_leave_call(struct replay *replay)
{
    struct edit_effects *effects = replay->edit_effects;
    /* Only an experiment, which invalidates the replay, can have left the context. */
    if (!effects || (!effects->undo.calls.count && !effects->displaced.count) || replay->current != effects->context)
        return;
    state_undo_to(&effects->undo, 0);
    while (effects->stand_ins.count > 0) {
        struct replay_object *buffer = effects->stand_ins.items[--effects->stand_ins.count];
        object_forget(replay, buffer);
        object_release(buffer);
    }
    while (effects->displaced.count > 0)
        displaced_program_restore(&replay->gl, effects->displaced.items[--effects->displaced.count]);
    if (effects->own_program) {
        object_release(replay->current->program);
        replay->current->program = effects->own_program;
        effects->own_program = NULL;
    }
    gl_succeeded(&replay->gl);
}

static void edited_program_destroy(void *any)
{
    struct edited_program *program = any;
    variant_destroy(program->variant, NULL);
    object_release(program->object);
    free(program);
}

void edit_effects_destroy(struct edit_effects *effects)
{
    if (!effects)
        return;
    array_for_each(buffer, &effects->stand_ins)
        object_release(*buffer);
    object_release(effects->own_program);
    array_finish(&effects->stand_ins);
    array_finish(&effects->displaced);
    array_finish(&effects->undo.calls);
    map_finish(&effects->programs, edited_program_destroy);
    free(effects);
}
