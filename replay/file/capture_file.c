#include "replay/file/capture_file.h"

#include "common/format/limits.h"
#include "common/json/json.h"

static void add_context(struct capture_file *capture, const struct record *record)
{
    const union gl_value *args = record->call.args;
    *array_add(&capture->contexts) = (struct context_facts){
        .group = args[0].u,
        .version = {GL_API_ES, args[1].i},
        .robust = args[2].u,
        .surface = args[3].u,
        .renderer = text_copy(record_string(record, 4)),
        .driver = text_copy(record_string(record, 5)),
        .extensions = text_copy(record_string(record, 6)),
    };
}

/* Large data is not loaded while the facts are read. */
static struct reader data_of(const struct record *record, int index)
{
    const uint8_t *data = record_has_data(record, index) ? gl_pointer(record->call.args[index]) : NULL;
    return (struct reader){.data = data, .size = data ? record->sizes[index] : 0};
}

static void add_module(struct capture_file *capture, const struct record *record)
{
    struct module_identity *module = array_add(&capture->modules);
    struct reader id = data_of(record, 4);
    module->path = text_copy(record_string(record, 0));
    module->file_size = record->call.args[1].u;
    module->modified_ns = record->call.args[2].i;
    if (id.size > 0 && id.size <= sizeof module->build_id)
        memcpy(module->build_id, id.data, module->build_id_size = id.size);
}

static void add_stack(struct capture_file *capture, const struct record *record)
{
    struct stack_facts *stack = array_add(&capture->stacks);
    stack->truncated = record->call.args[0].u;
    for (struct reader frames = data_of(record, 2); reader_has_more(&frames);) {
        struct return_address *frame = array_add(&stack->frames);
        frame->module = reader_varint(&frames);
        frame->address = reader_varint(&frames);
    }
}

static void add_fact(struct capture_file *capture, const struct record *record)
{
    const union gl_value *args = record->call.args;
    if (record->call.id == CMD_glspyProgram && !capture->command) {
        capture->command = text_copy(record_string(record, 0));
        capture->pid = args[1].u;
        capture->written_by = text_copy(record_string(record, 2));
        capture->first_frame = args[3].u;
    } else if (record->call.id == CMD_glspyContext) {
        add_context(capture, record);
    } else if (record->call.id == CMD_glspySurface) {
        *array_add(&capture->surfaces) = (struct surface_facts){
            args[1].i,
            args[2].i,
            {args[3].i, args[4].i, args[5].i, args[6].i, args[7].i, args[8].i, args[9].i, args[10].u, args[11].u}};
    } else if (record->call.id == CMD_glspyModule) {
        add_module(capture, record);
    } else if (record->call.id == CMD_glspyStack) {
        add_stack(capture, record);
    } else if (record->call.id == CMD_glspyFrameTime) {
        *array_add(&capture->frame_times) =
            (struct frame_time){args[0].u, {args[1].i, args[2].i, -1, -1, args[3].i}, args[4].u, GPU_NOTE_NONE};
    } else if (record->call.id == CMD_glspyFrameSplit && capture->frame_times.count) {
        struct frame_time *time = &capture->frame_times.items[capture->frame_times.count - 1];
        time->ns[MEASURE_WAIT] = args[0].i;
        time->ns[MEASURE_IDLE] = args[1].i;
        time->gpu_note = args[2].u < GPU_NOTE_COUNT ? args[2].u : GPU_NOTE_NONE;
    } else if (record->call.id == CMD_glspyHitch) {
        capture->hitch.limit_ns = args[0].i;
        capture->hitch.earlier_frames = args[1].u;
    } else if (record->call.id == CMD_glspySlowCalls) {
        *array_add(&capture->hitch.calls) = (struct slow_calls){
            text_copy(record_string(record, 0)), text_copy(record_string(record, 1)), args[2].u, args[3].i};
    } else if (record->call.id == CMD_glspyMark) {
        enum fidelity fidelity = args[0].u < FIDELITY_UNSUPPORTED ? args[0].u : FIDELITY_UNSUPPORTED;
        *array_add(&capture->marks) =
            (struct mark){fidelity, text_copy(record_string(record, 1)), text_copy(record_string(record, 2))};
        capture->partial |= fidelity == FIDELITY_UNSUPPORTED;
    }
}

static bool read_stream(struct capture_file *capture, enum chunk_type stream, bool with_blobs,
                        void (*take)(struct capture_file *, const struct record *), struct error *error)
{
    struct record_cursor cursor;
    struct record record;
    record_cursor_init(&cursor, &capture->records, stream);
    cursor.skip_data = !with_blobs;
    while (capture->contexts.count <= LIMIT_CONTEXTS && capture->surfaces.count <= LIMIT_SURFACES &&
           record_cursor_next(&cursor, &record, error))
        take(capture, &record);
    record_cursor_finish(&cursor);
    return !cursor.failed;
}

static bool check_limits(const struct capture_file *capture, struct error *error)
{
    const char *path = capture->records.chunks.path;
    array_for_each(surface, &capture->surfaces)
        if ((unsigned)surface->width > LIMIT_SIDE || (unsigned)surface->height > LIMIT_SIDE)
            return fail(error, "%s has a surface of %dx%d, and the limit is %d pixels a side; see docs/format.md", path,
                        surface->width, surface->height, LIMIT_SIDE);
    return (capture->contexts.count <= LIMIT_CONTEXTS && capture->surfaces.count <= LIMIT_SURFACES) ||
           fail(error, "%s is over the limit of %d contexts or %d surfaces; capture fewer frames", path, LIMIT_CONTEXTS,
                LIMIT_SURFACES);
}

struct capture_file *capture_open(const char *path, struct error *error)
{
    struct capture_file *capture = NEW(struct capture_file);
    if (record_file_open(&capture->records, path, error) &&
        (!chunk_file_has(&capture->records.chunks, CHUNK_PROFILE) ||
         fail(error, "%s is a profile, and holds no GL calls to replay; see `glspy report`", path)) &&
        read_stream(capture, CHUNK_FACTS, false, add_fact, error) && check_limits(capture, error))
        return capture;
    capture_close(capture);
    return NULL;
}

static void bytes_destroy(void *bytes)
{
    if (bytes)
        bytes_finish(bytes);
    free(bytes);
}

static void close_symbols(void *symbols)
{
    module_symbols_close(symbols);
}

void capture_forget_symbols(struct map *symbols)
{
    map_finish(symbols, close_symbols);
}

void capture_close(struct capture_file *capture)
{
    if (!capture)
        return;
    array_for_each(context, &capture->contexts) {
        free(context->renderer);
        free(context->driver);
        free(context->extensions);
    }
    array_for_each(mark, &capture->marks) {
        free(mark->subject);
        free(mark->reason);
    }
    array_for_each(calls, &capture->hitch.calls) {
        free(calls->kind);
        free(calls->longest);
    }
    array_for_each(module, &capture->modules)
        free(module->path);
    array_for_each(stack, &capture->stacks)
        array_finish(&stack->frames);
    capture_forget_symbols(&capture->symbols);
    array_finish(&capture->modules);
    array_finish(&capture->stacks);
    array_finish(&capture->index.origins);
    array_finish(&capture->hitch.calls);
    array_finish(&capture->frame_times);
    array_finish(&capture->contexts);
    array_finish(&capture->surfaces);
    array_finish(&capture->marks);
    array_finish(&capture->index.frames);
    array_finish(&capture->index.draw_calls);
    map_finish(&capture->expected, bytes_destroy);
    record_file_close(&capture->records);
    free(capture->command);
    free(capture->written_by);
    free(capture);
}

static void index_record(struct capture_file *capture, const struct record *record)
{
    struct capture_index *index = &capture->index;
    struct frame_entry *frame = &index->unfinished;
    bool renders = !record->error && (gl_call_command(&record->call)->flags & COMMAND_RENDERS);
    if (record_is_draw(record))
        *array_add(&index->draw_calls) = index->calls;
    if (record->call.id == CMD_glspyCalledFrom)
        *array_add(&index->origins) = (struct call_origin){index->calls, record->call.args[0].u};
    frame->draws += record_is_draw(record);
    frame->calls += record_is_call(record);
    index->calls += record_is_call(record);
    if (renders || record->call.id == CMD_glspyPicture)
        frame->final_record = (int64_t)index->records;
    index->records++;
    if (record->call.id == CMD_glspyFrameEnd) {
        frame->number = record->call.args[0].u;
        *array_add(&index->frames) = *frame;
        *frame = (struct frame_entry){.number = frame->number + 1, .final_record = -1};
    }
}

const struct capture_index *capture_index(struct capture_file *capture, struct error *error)
{
    struct capture_index *index = &capture->index;
    if (capture->has_index)
        return index;
    index->frames.count = index->draw_calls.count = index->origins.count = index->calls = index->records = 0;
    index->unfinished = (struct frame_entry){.number = capture->first_frame, .final_record = -1};
    capture->has_index = read_stream(capture, CHUNK_FRAMES, false, index_record, error);
    return capture->has_index ? index : NULL;
}

static void keep_expected(struct capture_file *capture, const struct record *record)
{
    if (record->call.id != CMD_glspyExpected || !record_has_data(record, 2))
        return;
    struct bytes *data = NEW(struct bytes);
    bytes_append(data, gl_pointer(record->call.args[2]), record->sizes[2]);
    bytes_destroy(map_put(&capture->expected, record->call.args[0].u, data));
}

bool capture_expected(struct capture_file *capture, uint64_t hash, const struct bytes **data, struct error *error)
{
    capture->has_expected = capture->has_expected || read_stream(capture, CHUNK_FACTS, true, keep_expected, error);
    *data = map_get(&capture->expected, hash);
    return capture->has_expected;
}

cJSON *capture_answer(const struct capture_file *capture)
{
    static const char *const words[] = {"exact", "note", "approximate", "missing", "unsupported"};
    cJSON *answer = cJSON_CreateObject();
    cJSON_AddBoolToObject(answer, "partial", capture->partial);
    cJSON_AddBoolToObject(answer, "cut_off", capture->records.chunks.cut_off);
    cJSON *marks = cJSON_AddArrayToObject(answer, "marks");
    array_for_each(mark, &capture->marks) {
        cJSON *item = json_add_item(marks);
        json_add_text(item, "fidelity", words[mark->fidelity]);
        json_add_text(item, "subject", mark->subject);
        json_add_text(item, "reason", mark->reason);
    }
    return answer;
}

uint64_t draws_before_call(const struct capture_file *capture, uint64_t call)
{
    return array_count_while(&capture->index.draw_calls, draw_call, *draw_call < call);
}

bool call_is_draw(const struct capture_file *capture, uint64_t call)
{
    uint64_t draw = draws_before_call(capture, call);
    return draw < capture->index.draw_calls.count && capture->index.draw_calls.items[draw] == call;
}

bool capture_has_conditions(const struct capture_file *capture)
{
    array_for_each(command, &capture->records.commands)
        if (*command == CMD_glBeginConditionalRenderNV)
            return true;
    return false;
}

const struct surface_format *context_first_format(const struct capture_file *capture,
                                                  const struct context_facts *context)
{
    static const struct surface_format plain = {.red = 8, .green = 8, .blue = 8, .alpha = 8};
    return context->surface - 1 < capture->surfaces.count ? &capture->surfaces.items[context->surface - 1].format
                                                          : &plain;
}

bool context_is_shared_later(const struct capture_file *capture, const struct context_facts *context)
{
    for (const struct context_facts *later = context + 1; later < capture->contexts.items + capture->contexts.count;
         later++)
        if (later->group == context->group)
            return true;
    return false;
}
