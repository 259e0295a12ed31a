#include "replay/questions/edits/list.h"

#include <inttypes.h>

static struct edit_list *list_of(struct inspector *inspector)
{
    if (!inspector->options.edits)
        inspector->options.edits = NEW(struct edit_list);
    struct edit_list *list = inspector->options.edits;
    cJSON_Delete(list->build_log);
    list->build_log = NULL;
    return list;
}

static void note_change(struct inspector *inspector)
{
    inspector_forget(inspector);
    if (inspector->replay)
        replay_set_edits(inspector->replay, inspector->options.edits);
}

static bool blame_unreached(const struct edit *edit, struct error *error)
{
    const char *where = edit->scope.words;
    if (edit->kind == EDIT_UNIFORM)
        return fail(error, "no draw of %s has an active uniform '%s'; see `glspy state --draw N` for their names",
                    where, edit->subject);
    if (edit->kind == EDIT_SHADER)
        return fail(error, "no draw of %s has a %s shader whose source is known; see `glspy shader --draw N`", where,
                    edit->subject);
    return fail(error, "%s%s reaches nothing that renders%s%s; see `glspy draws`", edit->subject ? "" : "skipping ",
                edit->subject ?: where, edit->subject ? " with it in " : "", edit->subject ? where : "");
}

/* Replays everything but the rendering. */
static bool try_out(struct inspector *inspector, struct error *error)
{
    struct edit_list *list = inspector->options.edits;
    struct replay *replay = inspector_replay(inspector, error);
    if (!replay)
        return false;
    array_for_each(edit, &list->edits)
        (*edit)->reached = 0;
    note_change(inspector);
    list->is_being_checked = true;
    const struct record *record;
    enum step_result result = replay_restart(replay, error) ? STEP_DONE : STEP_FAILED;
    while (result == STEP_DONE && (result = replay_peek(replay, &record, error)) == STEP_DONE) {
        if (record_is_call(record) && record_renders_or_dispatches(record))
            replay_skip(replay);
        else
            result = replay_step(replay, error);
    }
    list->is_being_checked = false;
    note_change(inspector);
    array_for_each(edit, &list->edits)
        if (result == STEP_AT_END && !(*edit)->reached)
            return blame_unreached(*edit, error);
    return result == STEP_AT_END;
}

/* cull-face names both a capability and a call. */
static bool is_switch(const struct edit *edit)
{
    return edit->kind == EDIT_STATE && (edit->call.id == CMD_glEnable || edit->call.id == CMD_glDisable);
}

static bool does_the_same(const struct edit *a, const struct edit *b)
{
    const char *one = a->subject ?: "", *other = b->subject ?: "";
    return a->kind == b->kind && is_switch(a) == is_switch(b) &&
           (a->kind == EDIT_UNIFORM ? strcmp(one, other) == 0 : edit_names_match(one, other)) &&
           strcmp(a->scope.words, b->scope.words) == 0;
}

typedef ARRAY(struct edit *) edit_array;

/* Puts `added` in force, and `removed`, which may be NULL, out of it. Takes `added` even if it fails. */
static bool change(struct inspector *inspector, edit_array *added, struct edit *removed, struct error *error)
{
    struct edit_list *list = inspector->options.edits, old = *list;
    AUTO_FREE uint64_t *reached = NEW_ARRAY(uint64_t, old.edits.count);
    list->edits = (__typeof__(list->edits)){0};
    for (size_t i = 0; i < old.edits.count; i++) {
        reached[i] = old.edits.items[i]->reached;
        if (old.edits.items[i] != removed)
            *array_add(&list->edits) = old.edits.items[i];
    }
    array_for_each(edit, added) {
        (*edit)->id = ++list->last_id;
        *array_add(&list->edits) = *edit;
    }
    bool works = try_out(inspector, error);
    if (works) {
        array_finish(&old.edits);
        if (removed)
            edit_destroy(removed);
    } else {
        array_finish(&list->edits);
        list->edits = old.edits;
        list->last_id = old.last_id;
        for (size_t i = 0; i < old.edits.count; i++)
            old.edits.items[i]->reached = reached[i];
        array_for_each(edit, added)
            edit_destroy(*edit);
    }
    array_finish(added);
    return works;
}

static bool add_one(struct inspector *inspector, enum edit_kind kind, const char *text, const char *source,
                    const char *draws, struct error *error)
{
    struct edit_list *list = list_of(inspector);
    const struct outline *outline = outline_get(inspector, error);
    struct edit *edit = outline ? edit_create(outline, kind, text, source, draws, error) : NULL, *earlier = NULL;
    if (!edit)
        return false;
    array_for_each(other, &list->edits)
        if (does_the_same(*other, edit))
            earlier = *other;
    edit_array added = {0};
    *array_add(&added) = edit;
    return change(inspector, &added, earlier, error);
}

bool edits_add(struct inspector *inspector, const char *kind, const char *text, const char *draws, struct error *error)
{
    int index;
    list_of(inspector);
    return parse_choice(kind, "kind of edit", edit_kind_names, EDIT_KIND_COUNT, &index, error) &&
           add_one(inspector, index, text, NULL, draws, error);
}

bool edits_add_shader(struct inspector *inspector, const char *stage, const char *source, const char *draws,
                      struct error *error)
{
    return add_one(inspector, EDIT_SHADER, stage, source, draws, error);
}

bool edits_add_options(struct inspector *inspector, const struct options *options, struct error *error)
{
    const char *draws = options_get(options, "for"), *text;
    edit_array added = {0};
    bool parsed = true, uses_draws = false;
    list_of(inspector);
    for (enum edit_kind kind = 0; kind < EDIT_KIND_COUNT && parsed; kind++) {
        for (int n = 0; parsed && (text = options_nth(options, edit_kind_names[kind], n)); n++) {
            const struct outline *outline = outline_get(inspector, error);
            struct edit *edit = outline ? edit_create(outline, kind, text, NULL, draws, error) : NULL;
            parsed = edit ? (*array_add(&added) = edit) != NULL : option_blame(edit_kind_names[kind], error);
            uses_draws |= kind != EDIT_SKIP;
        }
    }
    if (parsed && draws && !uses_draws)
        parsed = fail(error, "--for says where an edit applies, but there is none; add --uniform, --set or "
                             "--use-shader");
    if (parsed)
        return !added.count || change(inspector, &added, NULL, error);
    array_for_each(edit, &added)
        edit_destroy(*edit);
    array_finish(&added);
    return false;
}

const cJSON *edits_build_log(const struct inspector *inspector)
{
    return inspector->options.edits ? inspector->options.edits->build_log : NULL;
}

bool edits_revert(struct inspector *inspector, uint64_t id, struct error *error)
{
    struct edit_list *list = list_of(inspector);
    array_for_each(edit, &list->edits) {
        if ((*edit)->id != id)
            continue;
        if (change(inspector, &(edit_array){0}, *edit, error))
            return true;
        struct error cause = *error;
        return fail(error, "the other edits need edit %" PRIu64 ", so revert them first or all at once: %s", id,
                    cause.text);
    }
    return fail(error, "there is no edit %" PRIu64 "; list the edits to see their numbers", id);
}

uint64_t edits_last_id(const struct inspector *inspector)
{
    return inspector->options.edits ? inspector->options.edits->last_id : 0;
}

void edits_revert_after(struct inspector *inspector, uint64_t id)
{
    struct edit_list *list = inspector->options.edits;
    if (edits_last_id(inspector) <= id)
        return;
    while (list->edits.count && list->edits.items[list->edits.count - 1]->id > id)
        edit_destroy(list->edits.items[--list->edits.count]);
    list->last_id = id;
    note_change(inspector);
}
