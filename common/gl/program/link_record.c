#include "common/gl/program/link_record.h"

#include "common/base/memory.h"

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

static void drop_inputs(struct bytes *record, enum link_input_kind kind)
{
    struct bytes kept = {0};
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);)
        if (input.kind != kind)
            link_record_add(&kept, input);
    bytes_finish(record);
    *record = kept;
}

void link_record_replace_stage(struct bytes *record, GLenum type, const char *source)
{
    struct bytes changed = {0};
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);) {
        input.text = input.kind == LINK_STAGE && input.value == type ? source : input.text;
        link_record_add(&changed, input);
    }
    bytes_finish(record);
    *record = changed;
}

const char *link_record_stage(const struct bytes *record, GLenum type)
{
    struct link_input input;
    for (struct reader reader = link_record_reader(record); link_record_next(&reader, &input);)
        if (input.kind == LINK_STAGE && input.value == type)
            return input.text;
    return NULL;
}

void link_record_note_input(struct bytes *pending, const struct gl_call *call)
{
    enum gl_command_id id = gl_call_canonical(call);
    if (id == CMD_glTransformFeedbackVaryings) {
        drop_inputs(pending, LINK_VARYING);
        for (GLsizei i = 0; i < call->args[1].i; i++)
            link_record_add(pending, (struct link_input){LINK_VARYING, call->args[3].u, 0,
                                                         ((const char *const *)gl_pointer(call->args[2]))[i]});
    } else if (id == CMD_glProgramParameteri && call->args[1].u == GL_PROGRAM_SEPARABLE) {
        drop_inputs(pending, LINK_SEPARABLE);
        link_record_add(pending, (struct link_input){.kind = LINK_SEPARABLE, .value = call->args[2].i});
    } else if (id != CMD_glProgramParameteri) {
        bool indexed = id == CMD_glBindFragDataLocationIndexedEXT;
        link_record_add(pending, (struct link_input){LINK_OUTPUT, call->args[1].u, indexed ? call->args[2].u : 0,
                                                     gl_pointer(call->args[indexed ? 3 : 2])});
    }
}

void link_record_note_single_stage(struct bytes *linked, struct bytes *pending, const struct gl_call *call)
{
    AUTO_FREE struct bytes source = {0};
    for (GLsizei i = 0; i < call->args[1].i; i++)
        bytes_printf(&source, "%s", ((const char *const *)gl_pointer(call->args[2]))[i]);
    link_record_add(pending, (struct link_input){.kind = LINK_SEPARABLE, .value = GL_TRUE});
    link_record_add(linked, (struct link_input){LINK_STAGE, call->args[0].u, 0, bytes_text(&source)});
    bytes_append(linked, pending->data, pending->size);
}
