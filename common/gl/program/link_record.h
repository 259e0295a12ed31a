/* What went into a program's link and GL does not give back. It is a run of bytes, so that it can be cached on disk. */
#pragma once

#include "common/base/bytes.h"
#include "khronos/dispatch.h"

enum link_input_kind {
    LINK_STAGE,   /* `value` is the shader's type, and `text` its source */
    LINK_VARYING, /* `value` is the buffer mode */
    LINK_OUTPUT,  /* `value` is the colour number, and `index` the blend input */
    LINK_SEPARABLE,
};

struct link_input {
    enum link_input_kind kind;
    GLuint value, index;
    const char *text;
};

void link_record_add(struct bytes *record, struct link_input input);

/* Gives a stage another source, if the record has that stage. */
void link_record_replace_stage(struct bytes *record, GLenum type, const char *source);

static inline struct reader link_record_reader(const struct bytes *record)
{
    return (struct reader){.data = record->data, .size = record->size};
}

/* The text lies in the record. */
bool link_record_next(struct reader *reader, struct link_input *input);

/* The source of a stage, or NULL. */
const char *link_record_stage(const struct bytes *record, GLenum type);

/* Notes a glTransformFeedbackVaryings, glProgramParameteri or glBindFragDataLocation* for the next link. */
void link_record_note_input(struct bytes *pending, const struct gl_call *call);

/* Notes a glCreateShaderProgramv. */
void link_record_note_single_stage(struct bytes *linked, struct bytes *pending, const struct gl_call *call);
