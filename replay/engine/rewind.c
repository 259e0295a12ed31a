/* Loops of the frames in the same contexts, for timing: nothing is compiled or allocated again that the program
 * had before them. */
#include <math.h>

#include "common/gl/state/pixel_store.h"
#include "common/gl/state/state_table.h"
#include "replay/engine/session.h"

void loop_keep_objects(struct replay *replay)
{
    for (size_t i = 0; i < replay->capture->contexts.count; i++) {
        for (enum gl_object_kind kind = 0; kind < OBJECT_KIND_COUNT && replay->contexts[i].handle; kind++) {
            struct name_table *table = name_table_of(&replay->contexts[i], kind);
            map_for_each(entry, &table->by_captured_name) {
                struct replay_object *object = entry->value;
                if (object->outlasts_loop)
                    continue;
                object->outlasts_loop = true;
                object->references++;
                *array_add(&replay->kept) = (struct kept_object){table, object};
            }
        }
    }
}

void loop_release_objects(struct replay *replay)
{
    array_for_each(kept, &replay->kept)
        object_unref(kept->object);
    array_finish(&replay->kept);
}

static void delete_object(const struct gl_dispatch *gl, enum gl_object_kind kind, GLuint name)
{
    void (*const deleters[OBJECT_KIND_COUNT])(GLsizei, const GLuint *) = {
        [OBJECT_BUFFER] = gl->DeleteBuffers,
        [OBJECT_TEXTURE] = gl->DeleteTextures,
        [OBJECT_RENDERBUFFER] = gl->DeleteRenderbuffers,
        [OBJECT_SAMPLER] = gl->DeleteSamplers,
        [OBJECT_FRAMEBUFFER] = gl->DeleteFramebuffers,
        [OBJECT_VERTEX_ARRAY] = gl->DeleteVertexArrays,
        [OBJECT_TRANSFORM_FEEDBACK] = gl->DeleteTransformFeedbacks,
        [OBJECT_PROGRAM_PIPELINE] = gl->DeleteProgramPipelines,
        [OBJECT_QUERY] = gl->DeleteQueries,
    };
    if (deleters[kind])
        deleters[kind](1, &name);
    else if (kind == OBJECT_PROGRAM || kind == OBJECT_SHADER)
        (kind == OBJECT_PROGRAM ? gl->DeleteProgram : gl->DeleteShader)(name);
}

static void delete_new_objects(struct replay *replay, enum gl_object_kind kind)
{
    ARRAY(struct replay_object *) objects = {0};
    map_for_each(entry, &name_table_of(replay->current, kind)->by_captured_name)
        if (!((struct replay_object *)entry->value)->outlasts_loop)
            *array_add(&objects) = entry->value;
    array_for_each(object, &objects) {
        delete_object(&replay->gl, kind, (*object)->name);
        object_forget(replay->current, kind, (*object)->captured_name);
    }
    array_finish(&objects);
}

static void reset_settings(const struct gl_dispatch *gl)
{
    for (const struct capability *each = capabilities; each < capabilities + capability_count; each++)
        if (gl_provides(gl, &each->providers))
            gl_set_enabled(gl, each->name, each->enabled_at_first);
    for (const struct setting *each = settings_table; each < settings_table + setting_count; each++) {
        const struct gl_command *command = &gl_commands[each->setter];
        struct gl_call call = {each->setter, .args[0].u = each->selector};
        if (!gl_provides(gl, &each->providers) || isnan(each->initial[0]))
            continue;
        for (int i = each->selector != 0, n = 0; i < command->param_count; i++, n++)
            call.args[i] = command->params[i].type == TYPE_FLOAT ? (union gl_value){.f = each->initial[n]}
                                                                 : (union gl_value){.i = (int64_t)each->initial[n]};
        command->invoke(gl->functions[call.id], &call);
    }
    for (enum pixel_direction direction = PIXELS_UNPACK; direction <= PIXELS_PACK; direction++) {
        pixel_store_tighten(gl, direction);
        gl->PixelStorei(pixel_store_pname(gl, direction, STORE_ALIGNMENT), 4);
    }
    if (gl->SampleMaski)
        gl->SampleMaski(0, UINT32_MAX);
}

static void close_brackets(const struct gl_dispatch *gl)
{
    static const GLenum query_targets[] = {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE,
                                           GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_PRIMITIVES_GENERATED,
                                           GL_TIME_ELAPSED_EXT};
    if (gl->can.transform_feedback && gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE))
        gl->EndTransformFeedback();
    for (size_t i = 0; i < LENGTH(query_targets) && gl->GetQueryiv; i++) {
        GLint query = 0;
        gl->GetQueryiv(query_targets[i], GL_CURRENT_QUERY, &query);
        if (query)
            gl->EndQuery(query_targets[i]);
    }
}

/* What the frames left bound to other units does no harm: a draw that sampled there found nothing. */
static void reset_bindings(struct replay *replay)
{
    const struct gl_dispatch *gl = &replay->gl;
    gl->ActiveTexture(GL_TEXTURE0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl->BindBuffer(GL_ARRAY_BUFFER, 0);
    if (gl->BindVertexArray)
        gl->BindVertexArray(0);
    if (gl->BindTransformFeedback)
        gl->BindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    gl->UseProgram(0);
    object_unref(replay->current->program);
    replay->current->program = NULL;
}

/* The state stream holds only what differs from a new context's. */
static void reset_state(struct replay *replay)
{
    close_brackets(&replay->gl);
    reset_settings(&replay->gl);
    reset_bindings(replay);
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
        for (enum gl_object_kind kind = 0; kind < OBJECT_KIND_COUNT; kind++)
            delete_new_objects(replay, kind);
        map_for_each(entry, &replay->current->group->syncs)
            replay->gl.DeleteSync(entry->value);
        map_finish(&replay->current->group->syncs, NULL);
        gl_succeeded(&replay->gl);
    }
    array_for_each(kept, &replay->kept) {
        if (map_get(&kept->table->by_captured_name, kept->object->captured_name))
            continue;
        kept->object->references++;
        map_put(&kept->table->by_captured_name, kept->object->captured_name, kept->object);
        map_put(&kept->table->by_name, kept->object->name, kept->object);
    }
    return true;
}
