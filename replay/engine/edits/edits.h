/* A list of what-if edits, which the executor applies as it replays. replay/questions/edits/list.h changes one. */
#pragma once

#include "replay/model/outline/outline.h"

enum edit_kind { EDIT_SKIP, EDIT_UNIFORM, EDIT_STATE, EDIT_SHADER, EDIT_KIND_COUNT };
enum scope_kind { SCOPE_DRAWS, SCOPE_CALLS, SCOPE_PROGRAMS };

struct scope_part {
    enum scope_kind kind;
    struct range calls;
    struct entity_selector programs;
};

struct scope {
    const struct outline *outline;
    ARRAY(struct scope_part) parts;
    char *words; /* such as "draws 3-7 and program 2" */
};

struct edit {
    uint64_t id;
    enum edit_kind kind;
    char *subject, *value, *note;
    struct scope scope;
    uint64_t reached; /* calls, in the last trial */

    ARRAY(double) numbers; /* a uniform's */
    struct gl_call call;   /* sets the state */
    GLenum stage;
    char *source;
};

struct edit_list {
    ARRAY(struct edit *) edits;
    uint64_t last_id;
    bool is_being_checked;
    cJSON *build_log;
};

/* `text` and `draws` are as for edits_add, except that `source`, if not NULL, stands for a shader's file and `text` is
 * then its stage. Returns NULL on failure. */
struct edit *edit_create(const struct outline *outline, enum edit_kind kind, const char *text, const char *source,
                         const char *draws, struct error *error);
void edit_destroy(struct edit *edit);
extern const char *const edit_kind_names[EDIT_KIND_COUNT];

/* Whether they are equal apart from letter case, hyphens, underscores and a leading "gl". */
bool edit_names_match(const char *given, const char *name);

/* The array that answers have as `edits` while there are any: id, kind, subject (a uniform, state or stage), value,
 * for, reached (how many calls), description, and perhaps a note. `list` is an inspector's `options.edits`. */
cJSON *edits_describe(const struct edit_list *list);

void edit_list_destroy(struct edit_list *list);
