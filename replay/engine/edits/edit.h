/* An edit's insides, as the files of this folder and the executor share them. */
#pragma once

#include "common/gl/program/variant.h"
#include "common/gl/state/undo.h"
#include "replay/engine/edits/edits.h"
#include "replay/engine/session.h"

/* A copy of a program with other shaders. It stands in the name tables under the program's own name. */
struct edited_program {
    struct variant *variant;
    struct replay_object *object;
};

/* What the edits have done to one run of the replay. */
struct edit_effects {
    struct state_undo undo;                  /* of the peeked call */
    ARRAY(struct replay_object *) stand_ins; /* for its uniform buffers */
    struct replay_context *context;
    struct map programs;
    ARRAY(struct displaced_program) displaced; /* by the copies that are in use for the peeked call */
    struct replay_object *own_program;         /* that was in use before them, or NULL for a pipeline */
};

/* scope.c */

bool scope_parse(const struct outline *outline, const char *text, struct scope *scope, struct error *error);
void scope_finish(struct scope *scope);
bool scope_holds_call(const struct scope *scope, uint64_t call, const struct record *record,
                      const struct record_programs *programs);

/* Whether it holds every draw of the program, whatever draws there are. */
bool scope_holds_program(const struct scope *scope, const struct replay_object *program);

/* parse.c */

/* Takes the next of the values that commas, spaces or brackets separate. */
bool edit_next_value(const char **text, char value[static 64]);
bool edit_parse_number(const char *value, double *number, struct error *error);

/* apply.c: the executor's part. */

/* Puts the edits in force for the record that was just peeked, and may mark it as skipped. */
bool edits_enter_call(struct replay *replay, struct record *record, struct error *error);
void edits_leave_call(struct replay *replay);

/* Call when the contexts go. */
void edit_effects_destroy(struct edit_effects *effects);

/* Each kind's file. `*reached` is set if the edit found something to change. */

bool state_edit_parse(struct edit *edit, struct error *error);
bool state_edit_is_of_clears(const struct edit *edit);
bool state_edit_apply(struct replay *replay, const struct edit *edit, bool *reached, struct error *error);

bool uniform_edit_parse(struct edit *edit, struct error *error);
bool uniform_edit_apply(struct replay *replay, const struct edit *edit, const struct replay_object *program,
                        bool *reached, struct error *error);

/* Of an edit that has its source. `stage` may be NULL. */
bool shader_edit_parse(struct edit *edit, const char *stage, struct error *error);

/* Links a program again, just after the capture did, with the shaders that are for all of its draws. */
bool shader_edits_relink(struct replay *replay, struct replay_object *program, struct error *error);

/* Puts a copy in use for each program that has a shader which is for this call but not for all of its draws. */
bool shader_edits_apply(struct replay *replay, const struct record *record, struct record_programs *programs,
                        struct error *error);

/* Sets the error and the build log, for a link record with these edits, some of them NULL, that does not build.
 * Returns false. */
bool shader_edits_blame(struct replay *replay, struct edit *const *edits, size_t count, const struct bytes *record,
                        GLuint captured_name, struct error *error);
