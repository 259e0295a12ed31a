/* Loops of the frames in the same contexts, for timing: nothing is compiled or allocated again that the program
 * had before them. */
#include "common/gl/state/reader.h"
#include "replay/engine/session.h"

void loop_keep_objects(struct replay *replay)
{
    map_for_each(entry, &replay->objects.by_key) {
        struct replay_object *object = *array_add(&replay->kept) = object_hold(entry->value);
        object->outlasts_loop = true;
    }
}

void loop_release_objects(struct replay *replay)
{
    array_for_each(kept, &replay->kept)
        object_release(*kept);
    array_finish(&replay->kept);
}

static void delete_object(const struct gl_dispatch *gl, enum gl_object_kind kind, GLuint name)
{
    enum gl_command_id delete = name_commands[kind].delete;
    if (delete &&gl->functions[delete])
        ((PFNGLDELETEBUFFERSPROC)gl->functions[delete])(1, &name);
    else if (kind == OBJECT_PROGRAM || kind == OBJECT_SHADER)
        (kind == OBJECT_PROGRAM ? gl->DeleteProgram : gl->DeleteShader)(name);
}

/* Those of the current context. */
static void delete_new_objects(struct replay *replay)
{
    AUTO_FREE ARRAY(struct replay_object *) objects = {0};
    map_for_each(entry, &replay->objects.by_key) {
        struct replay_object *object = entry->value;
        if (!object->outlasts_loop && object == object_captured(replay, object->entity.kind, object->entity.name))
            *array_add(&objects) = object;
    }
    array_for_each(object, &objects) {
        delete_object(&replay->gl, (*object)->entity.kind, (*object)->name);
        object_forget(replay, *object);
    }
}

static void end_queries_and_feedback(const struct gl_dispatch *gl)
{
    static const GLenum query_targets[] = {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE,
                                           GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_PRIMITIVES_GENERATED,
                                           GL_TIME_ELAPSED_EXT};
    if (gl->can.transform_feedback && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE))
        gl->EndTransformFeedback();
    for (size_t i = 0; i < LENGTH(query_targets); i++)
        if (running_query(gl, query_targets[i]))
            gl->EndQuery(query_targets[i]);
}

/* The state stream holds only what differs from a new context's. */
static void reset_state(struct replay *replay)
{
    end_queries_and_feedback(&replay->gl);
    state_reset(&replay->gl);
    follow_program(replay, 0);
}

bool loop_go_back(struct replay *replay, struct error *error)
{
    for (uint32_t i = 0; i < replay->capture->contexts.count; i++) {
        if (!replay->contexts[i].handle)
            continue;
        if (replay->current != &replay->contexts[i] && !context_enter(replay, i + 1, error))
            return false;
        if (!loop_carries_state(replay))
            reset_state(replay);
        delete_new_objects(replay);
        map_for_each(entry, &replay->current->group->syncs)
            replay->gl.DeleteSync(entry->value);
        map_finish(&replay->current->group->syncs, NULL);
        gl_succeeded(&replay->gl);
    }
    array_for_each(kept, &replay->kept)
        object_remember(replay, *kept);
    return true;
}
