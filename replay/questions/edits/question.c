/* `edits`: the what-if edits that apply to the other questions, which `replace` exchanges for a new list.
 *
 * The answer has `edits[]` (see edits_describe), and after `replace` also `applied`. An edit that is refused is an
 * answer and no failure: it has `error`, and for a shader that does not build the driver's messages as `log[]`. */
#include "common/json/json.h"
#include "replay/questions/edits/list.h"
#include "replay/questions/question.h"

/* No kind of edit here names a file, since the list may come from a browser. */
static bool add_edit(struct inspector *inspector, const cJSON *edit, struct error *error)
{
    const char *kind = json_optional_string(edit, "kind"), *value = json_optional_string(edit, "value");
    const char *draws = cJSON_GetStringValue(json_at(edit, "for"));
    if (strcmp(kind, "shader") == 0)
        return edits_add_shader(inspector, json_optional_string(edit, "stage"), value, draws, error);
    if (strcmp(kind, "skip") == 0 || strcmp(kind, "uniform") == 0 || strcmp(kind, "set") == 0)
        return edits_add(inspector, kind, value, draws, error);
    return fail(error, "'%s' is not a kind of edit; give skip, uniform, set or shader", kind);
}

static bool replace_edits(struct inspector *inspector, const cJSON *edits, cJSON *answer)
{
    struct error error;
    bool applied = true;
    edits_revert_after(inspector, 0);
    for (const cJSON *edit = edits->child; edit && applied; edit = edit->next)
        applied = add_edit(inspector, edit, &error);
    cJSON_AddBoolToObject(answer, "applied", applied);
    if (!applied)
        json_add_text(answer, "error", error.text);
    if (!applied && edits_build_log(inspector))
        cJSON_AddItemToObject(answer, "log", cJSON_Duplicate(json_at(edits_build_log(inspector), "lines"), true));
    return applied;
}

static bool ask_edits(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    const char *text = options_get(&asking->options, "replace");
    cJSON *edits = text ? cJSON_Parse(text) : NULL;
    bool is_valid = !text || cJSON_IsArray(edits) ||
                    fail(error, "--replace: give a JSON array, such as [{\"kind\": \"skip\", \"value\": \"3\"}]");
    if (is_valid && edits)
        asking->check_failed = !replace_edits(inspector, edits, answer);
    /* Where there is something to list, question_ask adds these two, as to every answer. */
    if (!inspector_is_edited(inspector))
        cJSON_AddArrayToObject(answer, "edits");
    if (!inspector->replay)
        cJSON_AddArrayToObject(answer, "warnings");
    cJSON_Delete(edits);
    return is_valid;
}

const struct question edits_question = {
    .name = "edits",
    .summary = "List the what-if edits that apply now",
    .ask = ask_edits,
    .options = {{"replace", 0, "JSON", "first replace them with this array of {kind, value, for, stage}"}},
};
