/* Builds the graph: replays all but what renders, and asks GL what is bound. */
#include "replay/file/record_check.h"
#include "replay/questions/usage/builder.h"

static bool shares_bound_storage(enum gl_command_id id)
{
    return id == CMD_glEGLImageTargetTexture2DOES || id == CMD_glEGLImageTargetRenderbufferStorageOES ||
           id == CMD_glEGLImageTargetTexStorageEXT || id == CMD_glTexBuffer || id == CMD_glTexBufferRange;
}

static void follow_condition(struct builder *builder, const struct record *record)
{
    struct node *query = record->call.id == CMD_glBeginConditionalRenderNV
                             ? node_captured(builder, OBJECT_QUERY, record->call.args[0].u)
                             : NULL;
    if (query)
        map_put(&builder->conditions, record->context, query);
    else if (record->call.id == CMD_glEndConditionalRenderNV)
        map_remove(&builder->conditions, record->context);
}

/* The set-up has already run, so GL cannot be asked what was bound. There, each bind comes just before its use. */
static bool follow_setup(struct builder *builder, enum chunk_type stream, struct error *error)
{
    struct record_cursor cursor;
    struct record record;
    GLuint bound = 0;
    record_cursor_init(&cursor, &replay_capture(builder->replay)->records, stream);
    cursor.skip_data = true;
    while (record_cursor_next(&cursor, &record, error)) {
        enum gl_command_id id = gl_call_canonical(&record.call);
        enum gl_object_kind kind =
            id == CMD_glEGLImageTargetRenderbufferStorageOES ? OBJECT_RENDERBUFFER : OBJECT_TEXTURE;
        builder->event.context = record.context;
        if (id == CMD_glBindTexture || id == CMD_glBindRenderbuffer)
            bound = record.call.args[1].u;
        nodes_follow_alias(builder, &record, shares_bound_storage(id) ? node_captured(builder, kind, bound) : NULL);
        follow_condition(builder, &record);
    }
    record_cursor_finish(&cursor);
    return !cursor.failed;
}

static void note_record(struct builder *builder, const struct record *record)
{
    const struct gl_call *call = &record->call;
    enum gl_command_id id = gl_call_canonical(call);
    if (gl_call_command(call)->flags & COMMAND_DRAW)
        note_draw(builder, record);
    else if (gl_call_command(call)->flags & COMMAND_CLEAR)
        note_clear(builder, call);
    else if (id == CMD_glBlitFramebuffer)
        note_blit(builder, call);
    else if (record_is_dispatch(record))
        note_dispatch(builder, record);
    else if (id == CMD_glInvalidateFramebuffer || id == CMD_glInvalidateSubFramebuffer)
        note_invalidation(builder, call);
    else if (id == CMD_eglSwapBuffers || id == CMD_glspyPicture)
        note_presentation(builder, call);
    else
        note_transfer(builder, record);
    nodes_follow_alias(builder, record, shares_bound_storage(id) ? node_bound(builder, call->args[0].u) : NULL);
    follow_condition(builder, record);
    gl_succeeded(builder->gl);
}

static bool only_changes_contents(const struct record *record)
{
    enum gl_command_id id = gl_call_canonical(&record->call);
    return record_renders_or_dispatches(record) || id == CMD_glReadPixels || id == CMD_glReadnPixels ||
           id == CMD_glTexSubImage2D || id == CMD_glTexSubImage3D || id == CMD_glspyTexels;
}

static bool take_record(struct builder *builder, const struct record *record, struct error *error)
{
    const struct gl_command *command = gl_call_command(&record->call);
    bool counts = record->context && !record->error && !record_is_skipped(record) &&
                  !(command->flags & (COMMAND_STATE | COMMAND_UNSUPPORTED)) &&
                  ((command->flags & COMMAND_QUERY) || record_data_is_whole(record));
    if (counts)
        note_record(builder, record);
    if (builder->event.use_count)
        *array_add(&builder->usage->events) = builder->event;

    if (counts && (command->flags & COMMAND_DELETES) && command->param_count == 2)
        return nodes_run_deletion(builder, record, error);
    if (!only_changes_contents(record))
        return replay_step(builder->replay, error) == STEP_DONE;
    replay_skip(builder->replay);
    return true;
}

static bool follow_frames(struct builder *builder, struct error *error)
{
    struct replay *replay = builder->replay;
    uint64_t frame = replay_capture(replay)->first_frame;
    int64_t draws = 0;
    const struct record *record;
    enum step_result result;
    while ((result = replay_peek(replay, &record, error)) == STEP_DONE) {
        builder->event = (struct usage_event){
            .call = replay_calls_done(replay),
            .record = replay_records_done(replay),
            .draw = record_is_draw(record) ? draws++ : -1,
            .frame = frame,
            .is_call = record_is_call(record),
            .command = gl_call_canonical(&record->call),
            .context = record->context,
        };
        if (record->call.id == CMD_glspyFrameEnd)
            frame = record->call.args[0].u + 1;
        if (!take_record(builder, record, error))
            return false;
    }
    return result == STEP_AT_END;
}

/* The arrays have stopped growing, so their items can now point at each other. */
static void link_uses(const struct builder *builder)
{
    struct usage *usage = builder->usage;
    for (size_t at = builder->used_objects.count, events = usage->events.count, left = 0; at-- > 0; left--) {
        left = left ?: usage->events.items[--events].use_count;
        struct use *use = &usage->uses.items[at];
        struct usage_object *object = &usage->objects.items[builder->used_objects.items[at]];
        use->event = &usage->events.items[events];
        use->object = object;
        use->next_of_object = object->first_use;
        if ((use->after = usage->memories.items[use->memory]))
            usage->uses.items[use->after - usage->uses.items].before = use;
        usage->events.items[events].uses = object->first_use = usage->memories.items[use->memory] = use;
    }
}

static void usage_destroy(void *any)
{
    struct usage *usage = any;
    array_for_each(object, &usage->objects)
        entity_release(object->entity);
    array_finish(&usage->objects);
    array_finish(&usage->memories);
    array_finish(&usage->events);
    array_finish(&usage->uses);
    free(usage);
}

static void *usage_create(struct inspector *inspector, struct error *error)
{
    const struct outline *outline = outline_get(inspector, error);
    struct replay *replay = outline ? inspector_replay(inspector, error) : NULL;
    if (!replay)
        return NULL;
    struct builder builder = {
        .replay = replay, .outline = outline, .gl = replay_gl(replay), .usage = NEW(struct usage)};
    bool done = replay_restart(replay, error) && follow_setup(&builder, CHUNK_OBJECTS, error) &&
                follow_setup(&builder, CHUNK_STATE, error) && follow_frames(&builder, error);
    if (done)
        link_uses(&builder);
    replay_invalidate(replay);
    nodes_finish(&builder);
    map_finish(&builder.conditions, NULL);
    if (done)
        return builder.usage;
    usage_destroy(builder.usage);
    return NULL;
}

const struct usage *usage_get(struct inspector *inspector, struct error *error)
{
    static const struct derived derived = {usage_create, usage_destroy};
    return inspector_derive(inspector, &derived, error);
}
