#include "replay/listing.h"

#include "replay/call_text.h"
#include "replay/json.h"

static void add_contexts(cJSON *list, const struct capture_file *capture)
{
    array_for_each(context, &capture->contexts) {
        cJSON *item = json_add_item(list);
        json_add_count(item, "context", context - capture->contexts.items + 1);
        json_add_count(item, "share_group", context->group);
        json_add_text(item, "renderer", context->renderer);
        json_add_text(item, "version", context->driver);
    }
}

static void add_surfaces(cJSON *list, const struct capture_file *capture)
{
    array_for_each(surface, &capture->surfaces) {
        const struct surface_format *format = &surface->format;
        cJSON *item = json_add_item(list);
        json_add_count(item, "surface", surface - capture->surfaces.items + 1);
        json_add_count(item, "width", surface->width);
        json_add_count(item, "height", surface->height);
        cJSON_AddItemToObject(
            item, "color_bits",
            cJSON_CreateIntArray((int[]){format->red, format->green, format->blue, format->alpha}, 4));
        json_add_count(item, "depth_bits", format->depth);
        json_add_count(item, "stencil_bits", format->stencil);
        json_add_count(item, "samples", format->samples);
        cJSON_AddBoolToObject(item, "srgb", format->srgb);
    }
}

cJSON *capture_info(struct capture_file *capture, struct error *error)
{
    const struct capture_index *index = capture_index(capture, error);
    if (!index)
        return NULL;
    cJSON *answer = capture_answer(capture);
    json_add_text(answer, "command", capture->command);
    json_add_count(answer, "pid", capture->pid);
    json_add_text(answer, "written_by", capture->written_by);
    json_add_count(answer, "bytes", capture->records.chunks.size);
    json_add_count(answer, "first_frame", capture->first_frame);
    json_add_count(answer, "frame_count", index->frames.count);
    json_add_count(answer, "call_count", index->calls);
    json_add_count(answer, "draw_count", index->draw_calls.count);
    add_contexts(cJSON_AddArrayToObject(answer, "contexts"), capture);
    add_surfaces(cJSON_AddArrayToObject(answer, "surfaces"), capture);
    return answer;
}

struct bound {
    GLuint program, framebuffer;
};

struct lister {
    const struct call_filter *filter;
    void (*take)(cJSON *call, void *user);
    void *user;
    struct map bound; /* by context */
    uint64_t frame, calls, draws;
    struct bytes text;
};

static struct bound *follow_bindings(struct lister *lister, const struct record *record)
{
    const struct gl_call *call = &record->call;
    struct bound *bound = map_get(&lister->bound, record->context);
    if (!bound)
        map_put(&lister->bound, record->context, bound = NEW(struct bound));
    if (record->error)
        return bound;
    if (call->id == CMD_glUseProgram)
        bound->program = call->args[0].u;
    if (call->id == CMD_glBindFramebuffer && call->args[0].u != GL_READ_FRAMEBUFFER)
        bound->framebuffer = call->args[1].u;
    const GLuint *deleted =
        call->id == CMD_glDeleteFramebuffers && record_has_data(record, 1) ? gl_pointer(call->args[1]) : NULL;
    for (size_t i = 0; deleted && i < record->sizes[1] / sizeof *deleted; i++)
        if (deleted[i] == bound->framebuffer)
            bound->framebuffer = 0;
    return bound;
}

static cJSON *describe(struct lister *lister, const struct record *record, const struct bound *bound)
{
    cJSON *item = cJSON_CreateObject();
    if (record_is_draw(record))
        json_add_count(item, "draw", lister->draws);
    json_add_count(item, "call", lister->calls);
    json_add_count(item, "frame", lister->frame);
    json_add_count(item, "context", record->context);
    json_add_count(item, "thread", record->thread);
    cJSON_AddStringToObject(item, "name", gl_call_command(&record->call)->name);
    lister->text.size = 0;
    call_text(&lister->text, record);
    json_add_text(item, "text", bytes_text(&lister->text));
    if (record->error) {
        lister->text.size = 0;
        enum_text(&lister->text, GROUP_ErrorCode, record->error);
        cJSON_AddStringToObject(item, "error", bytes_text(&lister->text));
    }
    if (record_is_draw(record)) {
        json_add_count(item, "program", bound->program);
        json_add_count(item, "framebuffer", bound->framebuffer);
    }
    return item;
}

static bool list_stream(struct lister *lister, struct capture_file *capture, enum chunk_type stream,
                        struct error *error)
{
    const struct call_filter *filter = lister->filter;
    struct record_cursor cursor;
    struct record record;
    record_cursor_init(&cursor, &capture->records, stream);
    cursor.skip_data = true;
    while (lister->calls <= filter->last && record_cursor_next(&cursor, &record, error)) {
        const struct bound *bound = follow_bindings(lister, &record);
        if (record.call.id == CMD_glspyFrameEnd)
            lister->frame = record.call.args[0].u + 1;
        if (!filter->setup && !record_is_call(&record))
            continue;
        if (lister->calls >= filter->first && (!filter->draws_only || record_is_draw(&record)))
            lister->take(describe(lister, &record, bound), lister->user);
        lister->calls++;
        lister->draws += record_is_draw(&record);
    }
    record_cursor_finish(&cursor);
    return !cursor.failed;
}

bool capture_list_calls(struct capture_file *capture, const struct call_filter *filter,
                        void (*take)(cJSON *call, void *user), void *user, struct error *error)
{
    struct lister lister = {.filter = filter, .take = take, .user = user, .frame = capture->first_frame};
    bool whole =
        filter->setup
            ? list_stream(&lister, capture, CHUNK_OBJECTS, error) && list_stream(&lister, capture, CHUNK_STATE, error)
            : list_stream(&lister, capture, CHUNK_STATE, error) && list_stream(&lister, capture, CHUNK_FRAMES, error);
    map_finish(&lister.bound, free);
    bytes_finish(&lister.text);
    return whole;
}
