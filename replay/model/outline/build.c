/* Makes the outline, in one reading of the capture. */
#include "common/gl/state/attachments.h"
#include "replay/model/outline/parts.h"

enum {
    BOOKMARK_DISTANCE = 8192,
    DEEPEST_GROUP = 64, /* a program that never pops its markers would nest without end */
};

struct open_groups {
    int innermost;
    uint64_t too_deep;
};

struct outline_builder {
    struct outline *outline;
    struct open_groups *open; /* for each context */
    bool pass_is_open;
};

static struct open_groups *open_groups_of(struct outline_builder *builder, uint32_t context)
{
    return &builder->open[context <= builder->outline->capture->contexts.count ? context : 0];
}

static void push_group(struct outline_builder *builder, const struct record *record, int64_t call)
{
    struct outline *outline = builder->outline;
    struct open_groups *open = open_groups_of(builder, record->context);
    int depth = open->innermost < 0 ? 0 : outline->groups.items[open->innermost].depth + 1;
    bool is_marker = record->call.id == CMD_glPushGroupMarkerEXT;
    if (depth == DEEPEST_GROUP) {
        open->too_deep++;
        return;
    }
    *array_add(&outline->groups) = (struct debug_group){
        text_copy(record_string(record, is_marker ? 1 : 3)), open->innermost, depth, is_marker, call, NO_CALL};
    open->innermost = (int)outline->groups.count - 1;
}

/* A marker that was pushed before the capture is not known, so its pop must not close a group of the other kind. */
static void pop_group(struct outline_builder *builder, const struct record *record, int64_t call)
{
    struct debug_group *groups = builder->outline->groups.items;
    struct open_groups *open = open_groups_of(builder, record->context);
    int popped = open->innermost;
    if (open->too_deep) {
        open->too_deep--;
        return;
    }
    while (popped >= 0 && groups[popped].is_marker != (record->call.id == CMD_glPopGroupMarkerEXT))
        popped = groups[popped].parent;
    for (; popped >= 0 && open->innermost >= popped; open->innermost = groups[open->innermost].parent)
        groups[open->innermost].closed_by = call;
}

/* Returns whether the record opened a debug group. */
static bool follow_groups(struct outline_builder *builder, const struct record *record, int64_t call)
{
    enum gl_command_id id = record->error ? CMD_COUNT : gl_call_canonical(&record->call);
    if (id == CMD_glPopDebugGroup || id == CMD_glPopGroupMarkerEXT)
        pop_group(builder, record, call);
    else if (id == CMD_glPushDebugGroup || id == CMD_glPushGroupMarkerEXT)
        return push_group(builder, record, call), true;
    return false;
}

static bool open_earlier_groups(struct outline_builder *builder, struct error *error)
{
    struct record_cursor cursor;
    struct record record;
    record_cursor_init(&cursor, &builder->outline->capture->records, CHUNK_STATE);
    while (record_cursor_next(&cursor, &record, error))
        follow_groups(builder, &record, BEFORE_CAPTURE);
    record_cursor_finish(&cursor);
    return !cursor.failed;
}

static void add_attachment(struct pass_entry *entry, GLenum point)
{
    const struct entry *attached = entity_entry(entry->target, point, 0);
    if (!attached || !attached->object)
        return;
    struct gl_image image = {0};
    entity_attached_image(entry->target, point, 0, &image);
    entry->width = entry->attachments.count ? MIN(entry->width, image.width) : image.width;
    entry->height = entry->attachments.count ? MIN(entry->height, image.height) : image.height;
    *array_add(&entry->attachments) =
        (struct pass_attachment){point, attached->object, (int)attached->values[0].i, (int)attached->values[1].i};
}

static void describe_target(struct pass_entry *entry, const struct state_history *history)
{
    if (entry->pass.surface) {
        entry->width = history->surfaces.items[entry->pass.surface - 1].width;
        entry->height = history->surfaces.items[entry->pass.surface - 1].height;
    }
    for (int i = 0; i < ATTACHMENT_SLOTS; i++)
        add_attachment(entry, attachment_slot(i).point);
}

static bool is_same_target(struct pass_entry *open, const struct pass_entry *next, const struct state_history *history)
{
    if (open->target != next->target || open->pass.surface != next->pass.surface ||
        open->pass.context != next->pass.context)
        return false;
    if (open->revision == next->revision)
        return true;
    struct pass_entry now = *next;
    describe_target(&now, history);
    bool is_same = now.attachments.count == open->attachments.count;
    for (size_t i = 0; is_same && i < now.attachments.count; i++) {
        const struct pass_attachment *a = &now.attachments.items[i], *b = &open->attachments.items[i];
        is_same = a->point == b->point && a->object == b->object && a->level == b->level && a->layer == b->layer;
    }
    array_finish(&now.attachments);
    open->revision = is_same ? next->revision : open->revision;
    return is_same;
}

static int enter_pass(struct outline_builder *builder, enum step_kind kind)
{
    struct outline *outline = builder->outline;
    struct walk *walk = &outline->walk;
    const struct entity *target =
        kind == STEP_DISPATCH ? NULL : history_framebuffer(&walk->history, GL_DRAW_FRAMEBUFFER);
    struct pass_entry next = {
        .pass = {.number = outline->passes.count,
                 .frame = walk->frame,
                 .first_call = walk->call,
                 .first_draw = walk->draw,
                 .context = walk->record.context,
                 .framebuffer = target ? target->name : 0,
                 .surface = target && !target->name ? walk->history.current->surface : 0,
                 .is_compute = !target},
        .target = target,
        .revision = target ? target->revision : 0,
    };
    if (!builder->pass_is_open ||
        !is_same_target(&outline->passes.items[outline->passes.count - 1], &next, &walk->history)) {
        describe_target(&next, &walk->history);
        *array_add(&outline->passes) = next;
    }
    struct outline_pass *pass = &outline->passes.items[outline->passes.count - 1].pass;
    pass->last_call = walk->call;
    pass->draw_count += kind == STEP_DRAW;
    builder->pass_is_open = true;
    return (int)pass->number;
}

/* Returns -1 for a call that the tree leaves out. */
static int step_kind_of(const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    enum gl_command_id id = command->canonical;
    if (command->flags & COMMAND_RENDERS)
        return command->flags & COMMAND_DRAW ? STEP_DRAW : command->flags & COMMAND_CLEAR ? STEP_CLEAR : STEP_BLIT;
    if (record_is_dispatch(record))
        return STEP_DISPATCH;
    if (id == CMD_glReadPixels || id == CMD_glReadnPixels)
        return STEP_READ;
    if ((command->flags & COMMAND_READS_FRAMEBUFFER) || id == CMD_glCopyImageSubData || id == CMD_glGenerateMipmap)
        return STEP_COPY;
    if (id == CMD_glInsertEventMarkerEXT || id == CMD_glDebugMessageInsert)
        return STEP_MARKER;
    return record->error ? STEP_ERROR : -1;
}

static void add_call(struct outline_builder *builder)
{
    struct outline *outline = builder->outline;
    struct walk *walk = &outline->walk;
    const struct record *record = &walk->record;
    if (!outline->frames.count || outline->frames.items[outline->frames.count - 1].number != walk->frame)
        *array_add(&outline->frames) = (struct frame_start){walk->frame, walk->call};
    *array_add(&outline->calls) = (struct call_entry){walk->history.effect.uniform, record->call.id, record->context,
                                                      record->error != 0, outline->objects.count};
    array_for_each(object, &walk->history.effect.objects)
        *array_add(&outline->objects) = *object;
    int kind = follow_groups(builder, record, (int64_t)walk->call) ? STEP_GROUP : step_kind_of(record);
    if (kind >= 0)
        *array_add(&outline->steps) =
            (struct outline_step){walk->call, kind, open_groups_of(builder, record->context)->innermost,
                                  kind < STEP_COPY && walk->history.current ? enter_pass(builder, kind) : -1};
}

static void add_bookmark(struct outline *outline)
{
    const struct record_cursor *cursor = &outline->walk.cursor;
    struct bookmark *bookmark = array_add(&outline->bookmarks);
    *bookmark = (struct bookmark){outline->calls.count, *cursor};
    bookmark->cursor.blob_count = 0;
    struct payload *payload = &bookmark->cursor.payload;
    bool is_known = outline->bookmarks.count > 1 && bookmark[-1].cursor.chunk == cursor->chunk;
    payload->owned = is_known || !payload->owned ? NULL : memory_copy(payload->data, payload->size);
    payload->data = is_known ? bookmark[-1].cursor.payload.data : payload->owned ?: payload->data;
    bookmark->cursor.reader.data = payload->data;
}

void outline_destroy(struct outline *outline)
{
    if (!outline)
        return;
    array_for_each(bookmark, &outline->bookmarks)
        record_cursor_finish(&bookmark->cursor);
    array_for_each(group, &outline->groups)
        free(group->name);
    array_for_each(pass, &outline->passes)
        array_finish(&pass->attachments);
    array_finish(&outline->calls);
    array_finish(&outline->objects);
    array_finish(&outline->bookmarks);
    array_finish(&outline->frames);
    array_finish(&outline->groups);
    array_finish(&outline->steps);
    array_finish(&outline->passes);
    walk_finish(&outline->walk);
    free(outline);
}

static bool read_frames(struct outline_builder *builder, struct error *error)
{
    struct walk *walk = &builder->outline->walk;
    add_bookmark(builder->outline);
    while (walk_next(walk, error)) {
        enum gl_command_id id = walk->record.call.id;
        if (id == CMD_glspyFrameEnd || id == CMD_eglSwapBuffers || id == CMD_glspyResize)
            builder->pass_is_open = false;
        if (!record_is_call(&walk->record))
            continue;
        add_call(builder);
        if ((walk->call + 1) % BOOKMARK_DISTANCE == 0)
            add_bookmark(builder->outline);
    }
    return !walk->cursor.failed;
}

struct outline *outline_create(struct capture_file *capture, struct error *error)
{
    size_t contexts = capture->contexts.count + 1;
    struct outline_builder builder = {NEW(struct outline), memory_zeroed(contexts * sizeof *builder.open), false};
    builder.outline->capture = capture;
    for (size_t i = 0; i < contexts; i++)
        builder.open[i].innermost = -1;
    bool whole = walk_start(&builder.outline->walk, capture, error) && open_earlier_groups(&builder, error) &&
                 read_frames(&builder, error);
    free(builder.open);
    if (whole)
        return builder.outline;
    outline_destroy(builder.outline);
    return NULL;
}
