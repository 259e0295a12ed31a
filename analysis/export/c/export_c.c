#include "analysis/export/c/export_c.h"

#include <inttypes.h>

#include "analysis/export/c/exporter.h"
#include "common/json/json.h"
#include "replay/file/record_check.h"

static void exporter_init(struct exporter *exporter, struct capture_file *capture)
{
    *exporter = (struct exporter){
        .capture = capture,
        .contexts = memory_zeroed(capture->contexts.count * sizeof *exporter->contexts),
        .made_surfaces = memory_zeroed(capture->surfaces.count * sizeof *exporter->made_surfaces),
    };
    for (size_t i = 0; i < capture->contexts.count; i++) {
        struct exported_context *context = &exporter->contexts[i];
        context->facts = &capture->contexts.items[i];
        gl_dispatch_describe(&context->offers, context->facts->version, context->facts->extensions);
    }
    history_init(&exporter->history, capture);
}

static void exporter_finish(struct exporter *exporter)
{
    history_finish(&exporter->history);
    map_finish(&exporter->variables, NULL);
    map_finish(&exporter->syncs, NULL);
    map_finish(&exporter->images, NULL);
    source_finish(&exporter->source);
    free(exporter->contexts);
    free(exporter->made_surfaces);
}

static bool write_record(struct exporter *exporter, const struct record *record)
{
    struct source *source = &exporter->source;
    const struct gl_command *command = gl_call_command(&record->call);
    if (record->error) {
        source_line(source, "// Left out: call %" PRIu64 ", %s, which raised %s in the program", exporter->calls,
                    command->name, ENUM_TEXT(source, GROUP_ErrorCode, record->error));
        exporter->failed_calls++;
    } else if (command->flags & COMMAND_UNSUPPORTED) {
        source_line(source, "// Left out: call %" PRIu64 ", %s, which cannot be captured", exporter->calls,
                    command->name);
    }
    enum record_action action = record_action(record);
    if (action != ACTION_NONE && !(record_is_sound(record, action) && export_enter(exporter, record->context)))
        return false;
    history_follow(&exporter->history, record, (int64_t)exporter->calls);
    if (action == ACTION_WAIT)
        export_wait(exporter, record);
    if (action == ACTION_ANNOTATE)
        export_annotation(exporter, record);
    return action == ACTION_PSEUDO ? export_pseudo(exporter, record)
                                   : action != ACTION_CALL || export_call(exporter, record);
}

static void begin_frame(struct exporter *exporter, uint64_t number)
{
    char name[32];
    snprintf(name, sizeof name, "frame_%" PRIu64, number);
    source_begin_section(&exporter->source, name);
}

/* The frame that is being written, counted within the capture. */
static const struct frame_entry *frame_at(const struct capture_index *index, size_t position)
{
    return position < index->frames.count ? &index->frames.items[position] : &index->unfinished;
}

static int64_t last_picture(const struct capture_index *index)
{
    for (size_t i = index->frames.count; i-- > 0;)
        if (index->frames.items[i].final_record >= 0)
            return index->frames.items[i].final_record;
    return index->unfinished.final_record;
}

static bool write_stream(struct exporter *exporter, enum chunk_type stream, struct error *error)
{
    struct capture_file *capture = exporter->capture;
    const struct capture_index *index = &capture->index;
    struct record_cursor cursor;
    struct record record;
    size_t frame = 0;
    int64_t last = last_picture(index);
    bool going = true;
    record_cursor_init(&cursor, &capture->records, stream);
    for (int64_t position = 0;
         going && !exporter->source.folder.has_failed && record_cursor_next(&cursor, &record, error); position++) {
        going = write_record(exporter, &record) || record_malformed(capture, &record, error);
        if (going && stream == CHUNK_FRAMES) {
            exporter->calls += record_is_call(&record);
            exporter->draws += record_is_draw(&record);
            if (position == frame_at(index, frame)->final_record)
                going = export_picture(exporter, &record, frame_at(index, frame)->number, position == last, error);
            if (record.call.id == CMD_glspyFrameEnd)
                begin_frame(exporter, capture->first_frame + ++frame);
        }
        source_allow_break(&exporter->source);
    }
    record_cursor_finish(&cursor);
    return going && !cursor.failed;
}

static bool write_streams(struct exporter *exporter, struct error *error)
{
    source_begin_section(&exporter->source, "make_objects");
    if (!write_stream(exporter, CHUNK_OBJECTS, error))
        return false;
    source_begin_section(&exporter->source, "set_state");
    if (!write_stream(exporter, CHUNK_STATE, error))
        return false;
    begin_frame(exporter, exporter->capture->first_frame);
    return write_stream(exporter, CHUNK_FRAMES, error);
}

static cJSON *describe(const struct exporter *exporter)
{
    cJSON *answer = capture_answer(exporter->capture);
    json_add_count(answer, "frames", exporter->capture->index.frames.count);
    json_add_count(answer, "calls", exporter->calls);
    json_add_count(answer, "failed_calls", exporter->failed_calls);
    json_add_count(answer, "data_bytes", exporter->source.data_size);
    cJSON *warnings = cJSON_AddArrayToObject(answer, "warnings");
    if (!exporter->pictures)
        cJSON_AddItemToArray(warnings, json_text("no frame ends with a colour picture, so the program writes none"));
    return answer;
}

static cJSON *write_folder(struct capture_file *capture, const char *folder, struct error *error)
{
    struct exporter exporter;
    exporter_init(&exporter, capture);
    source_open(&exporter.source, folder);
    bool written = write_streams(&exporter, error);
    source_close(&exporter.source);
    if (written)
        project_write(&exporter);
    cJSON *answer = export_folder_close(&exporter.source.folder, written, error) ? describe(&exporter) : NULL;
    exporter_finish(&exporter);
    return answer;
}

cJSON *export_c(const char *file, const char *folder, const struct options *options, struct error *error)
{
    (void)options;
    struct capture_file *capture = capture_open(file, error);
    bool ready =
        capture && capture_index(capture, error) &&
        (capture->contexts.count || fail(error, "%s holds no GL calls; export a file from `glspy capture`", file));
    cJSON *answer = ready ? write_folder(capture, folder, error) : NULL;
    capture_close(capture);
    return answer;
}
