/* The shaders of a running program. */
#pragma once

#include "analysis/control.h"
#include "common/base/array.h"
#include "common/gl/program/link_record.h"

struct live_program {
    uint32_t group, name;
    const char *label;
    struct bytes linked, edited; /* link records (link_record.h): the program's own, and the stages that are replaced */
};

struct live_programs {
    ARRAY(struct live_program) programs; /* by share group and name */
    struct bytes payload;                /* which they point into */
};

bool live_programs_read(struct live_programs *list, struct control *control, struct error *error);
void live_programs_finish(struct live_programs *list);

/* The source that runs now, or NULL if the program has no such stage. */
const char *live_program_source(const struct live_program *program, GLenum stage);

/* The same list as an answer. `programs[]`: `program`, `group`, `label`, and `shaders[]` with `stage`, `edited`,
 * `lines` and `source`, which is what runs now. Returns NULL on failure. */
cJSON *live_shaders_list(struct control *control, struct error *error);

/* Replaces the shader, or reverts it if `source` is NULL. Gives `applied` and `warnings[]`; if the driver refused it,
 * also `error` and `log[]`, and the reply is a REPLY_FAILED. Returns NULL for any other failure. */
cJSON *live_shaders_edit(struct control *control, struct shader_choice choice, const char *source, struct reply *reply,
                         struct error *error);
