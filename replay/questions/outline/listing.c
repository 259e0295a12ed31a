#include "replay/questions/outline/listing.h"

#include "common/json/json.h"
#include "replay/file/call_text.h"
#include "replay/questions/stack/stacks.h"

bool capture_list_calls(const struct outline *outline, const struct call_filter *filter, call_taker *take, void *user,
                        struct error *error)
{
    struct call_reader reader = {.outline = outline};
    for (uint64_t call = 0; call_filter_next(filter, &reader, &call, error) && call_reader_read(&reader, call, error);
         call++) {
        cJSON *item = cJSON_CreateObject();
        call_describe(&reader, item);
        stack_add_caller(outline->capture, call, item);
        take(item, user);
    }
    call_reader_finish(&reader);
    return !reader.cursor.failed;
}

bool capture_list_setup(struct capture_file *capture, const struct call_filter *filter, call_taker *take, void *user,
                        struct error *error)
{
    struct record_cursor cursor = {0};
    struct record record;
    AUTO_FREE struct bytes text = {0};
    uint64_t call = 0;
    for (enum chunk_type stream = CHUNK_OBJECTS; stream <= CHUNK_STATE && !cursor.failed; stream++) {
        record_cursor_init(&cursor, &capture->records, stream);
        for (cursor.skip_data = true; record_cursor_next(&cursor, &record, error); call++) {
            text.size = 0;
            call_text(&text, &record);
            if (filter->leaves_out[record.call.id] || !strcasestr(bytes_text(&text), filter->search ?: ""))
                continue;
            cJSON *item = cJSON_CreateObject();
            json_add_count(item, "call", call);
            json_add_count(item, "frame", capture->first_frame);
            record_describe(&record, bytes_text(&text), item);
            take(item, user);
        }
        record_cursor_finish(&cursor);
    }
    return !cursor.failed;
}
