#include "common/gl/link_record.h"

void link_record_add(struct bytes *record, struct link_input input)
{
    bytes_append_varint(record, input.kind);
    bytes_append_varint(record, input.value);
    bytes_append_varint(record, input.index);
    bytes_append_string(record, input.text ? input.text : "");
}

bool link_record_next(struct reader *reader, struct link_input *input)
{
    if (!reader_has_more(reader))
        return false;
    input->kind = reader_varint(reader);
    input->value = reader_varint(reader);
    input->index = reader_varint(reader);
    input->text = reader_string(reader);
    return !reader->failed;
}

void link_record_drop(struct bytes *record, enum link_input_kind kind)
{
    struct bytes kept = {0};
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);)
        if (input.kind != kind)
            link_record_add(&kept, input);
    bytes_finish(record);
    *record = kept;
}

const char *link_record_stage(const struct bytes *record, GLenum type)
{
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);)
        if (input.kind == LINK_STAGE && input.value == type)
            return input.text;
    return NULL;
}
