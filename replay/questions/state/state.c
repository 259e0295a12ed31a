/* The `state` question: the whole pipeline as a draw or dispatch finds it, or as any other call leaves it.
 *
 * The answer has the keys of an item of `calls`, with `gl_error` for `error`, and `stages[]`: {stage, values[]}.
 * A value has:
 *   name, group      the group, such as "attribute 0" or "uniform block Lights", only if it has one
 *   value, text      a number, boolean, string or array of them; a matrix by columns; a binding's GL name
 *   type             of a uniform or a block's member, as GLSL has it; a member also has `offset`
 *   object           of a binding: {type, name, text, label, made_by}
 *   default          whether it is what GL starts with
 *   origin, set_by   "call" and its number; or "before the capture", or "initial" for what has not been set since it
 *                    was made, or "edit", and null. What only follows from other values has neither
 *   perhaps_by       a later call whose shaders could write to the member's buffer
 * With `diff`, only the values that differ are there, and the answer has `compared_with`: "default" or {draw, call}.
 * Against another call each has `was`: the other's text, or null if it had none; one that only the other had, has null
 * for `value` and `text`. With `all`, the values that do not differ stay, and the first draw is compared with none. */
#include "common/format/file.h"
#include "replay/questions/place.h"
#include "replay/questions/state/state_view.h"

enum { USUAL_ELEMENTS = 64 };

const char *const stage_names[STATE_STAGE_COUNT] = {
    "vertex-input", "program", "uniforms", "blocks", "textures",    "feedback",
    "rasterizer",   "stencil", "depth",    "blend",  "framebuffer", "other",
};

struct request {
    uint64_t call, other_call, most_elements;
    enum { ALL_VALUES, AGAINST_DEFAULT, AGAINST_CALL } comparison;
    int stage; /* or -1 for all */
    bool keeps_all;
};

static bool parse_comparison(struct capture_file *capture, const struct options *options, struct request *request,
                             struct error *error)
{
    static const char *const words[] = {"default", "previous"};
    const char *diff = options_get(options, "diff"), *diff_call = options_get(options, "diff-call");
    struct place other = {diff_call ? PLACE_CALL : PLACE_DRAW, draws_before_call(capture, request->call) - 1};
    int word = -1;
    if (!diff && !diff_call)
        return true;
    if (diff && diff_call)
        return fail(error, "--diff and --diff-call both say what to compare with; give one");
    if (diff && !parse_count(diff, &other.number, error) && !parse_choice(diff, "", words, LENGTH(words), &word, error))
        return fail(error, "--diff: '%s' is nothing to compare with; give default, previous or a draw's number", diff);
    request->comparison = word == 0 ? AGAINST_DEFAULT : AGAINST_CALL;
    if (word == 0)
        return true;
    if (word == 1 && other.number == UINT64_MAX) {
        request->comparison = ALL_VALUES;
        return request->keeps_all || fail(error, "--diff: no draw comes before this one; compare with default");
    }
    if (!options_count(options, "diff-call", &other.number, error) || !place_check(capture, other, error))
        return false;
    request->other_call = place_call(capture, other);
    return true;
}

bool state_view_parse_call(struct capture_file *capture, const struct options *options, uint64_t *call,
                           struct error *error)
{
    struct place place;
    if (!options_get(options, "draw") && !options_get(options, "call"))
        return fail(error, "no draw is chosen; add --draw N, or --call N for any other call");
    if (!place_parse(capture, options, &place, error))
        return false;
    *call = place_call(capture, place);
    return true;
}

static bool parse_request(struct capture_file *capture, const struct options *options, struct request *request,
                          struct error *error)
{
    const char *stage = options_get(options, "stage");
    *request = (struct request){.most_elements = USUAL_ELEMENTS, .stage = -1, .keeps_all = options_get(options, "all")};
    return state_view_parse_call(capture, options, &request->call, error) &&
           options_count(options, "elements", &request->most_elements, error) &&
           (!stage || parse_choice(stage, "stage", stage_names, STATE_STAGE_COUNT, &request->stage, error)) &&
           parse_comparison(capture, options, request, error);
}

static uint64_t value_key(const cJSON *value)
{
    char *text = text_format("%s\n%s\n%d", json_optional_string(value, "group"), json_string(value, "name"),
                             json_at(value, "type") != NULL);
    uint64_t key = hash_bytes(text, strlen(text));
    free(text);
    return key;
}

/* A name that was given out again is another object. */
static bool is_same(const cJSON *one, const cJSON *other)
{
    return strcmp(json_string(one, "text"), json_optional_string(other, "text")) == 0 &&
           json_optional_number(json_at(one, "object"), "made_by") ==
               json_optional_number(json_at(other, "object"), "made_by");
}

static struct map index_values(cJSON *values)
{
    struct map index = {0};
    cJSON *value;
    cJSON_ArrayForEach(value, values)
        map_put(&index, value_key(value), value);
    return index;
}

cJSON *state_view_take_values(struct state_view *view)
{
    cJSON *stages = cJSON_CreateArray();
    for (int stage = 0; stage < STATE_STAGE_COUNT; stage++)
        cJSON_AddItemToArray(stages, view->stages[stage] = cJSON_CreateArray());
    state_view_add_vertex_input(view);
    state_view_add_programs(view);
    state_view_add_textures(view);
    state_view_add_feedback(view);
    state_view_add_framebuffer(view);
    state_view_add_settings(view);
    return stages;
}

/* No call set what is otherwise once the call's edits are taken back. */
static void mark_edited(struct state_view *view, cJSON *stages)
{
    replay_take_back_edits(view->replay);
    state_view_find_programs(view);
    cJSON *unedited = state_view_take_values(view), *value;
    for (cJSON *values = stages->child, *others = unedited->child; values && others;
         values = values->next, others = others->next) {
        struct map index = index_values(others);
        cJSON_ArrayForEach(value, values) {
            if (json_at(value, "origin") && !is_same(value, map_get(&index, value_key(value)))) {
                cJSON_ReplaceItemInObject(value, "origin", cJSON_CreateString("edit"));
                cJSON_ReplaceItemInObject(value, "set_by", cJSON_CreateNull());
            }
        }
        map_finish(&index, NULL);
    }
    cJSON_Delete(unedited);
}

/* Returns an array of each stage's values, or NULL. Describes the call in `about`. */
static cJSON *read_values(struct inspector *inspector, const struct request *request, uint64_t call, cJSON *about,
                          struct error *error)
{
    struct state_view view;
    cJSON *stages = NULL;
    if (state_view_start(&view, inspector, call, error) && state_view_describe_call(&view, about, error)) {
        view.most_elements = request->most_elements;
        stages = state_view_take_values(&view);
        if (replay_is_edited(view.replay))
            mark_edited(&view, stages);
    }
    state_view_finish(&view);
    return stages;
}

static void compare(cJSON *values, cJSON *others, bool keeps_all)
{
    struct map unmatched = index_values(others);
    cJSON *other;
    for (cJSON *value = values->child, *next; value; value = next) {
        next = value->next;
        if (!(other = map_remove(&unmatched, value_key(value))) || !is_same(value, other))
            cJSON_AddItemToObject(value, "was",
                                  other ? json_text(json_optional_string(other, "text")) : cJSON_CreateNull());
        else if (!keeps_all)
            cJSON_Delete(cJSON_DetachItemViaPointer(values, value));
    }
    cJSON_ArrayForEach(other, others) {
        if (!map_get(&unmatched, value_key(other)))
            continue;
        cJSON *gone = json_add_item(values);
        cJSON_AddItemToObject(gone, "group", cJSON_Duplicate(json_at(other, "group"), false));
        json_add_text(gone, "name", json_string(other, "name"));
        cJSON_AddNullToObject(gone, "value");
        cJSON_AddNullToObject(gone, "text");
        json_add_text(gone, "was", json_optional_string(other, "text"));
    }
    map_finish(&unmatched, NULL);
}

static void drop_defaults(cJSON *values)
{
    for (cJSON *value = values->child, *next; value; value = next) {
        next = value->next;
        if (cJSON_IsTrue(json_at(value, "default")))
            cJSON_Delete(cJSON_DetachItemViaPointer(values, value));
    }
}

static void add_stages(cJSON *answer, const struct request *request, cJSON *own, const cJSON *others)
{
    cJSON *stages = cJSON_AddArrayToObject(answer, "stages");
    for (int stage = 0; stage < STATE_STAGE_COUNT; stage++) {
        cJSON *values = cJSON_DetachItemFromArray(own, 0);
        if (request->comparison == AGAINST_DEFAULT && !request->keeps_all)
            drop_defaults(values);
        else if (request->comparison == AGAINST_CALL)
            compare(values, cJSON_GetArrayItem(others, stage), request->keeps_all);
        if (!values->child || (request->stage >= 0 && stage != request->stage)) {
            cJSON_Delete(values);
            continue;
        }
        cJSON *item = json_add_item(stages);
        cJSON_AddStringToObject(item, "stage", stage_names[stage]);
        cJSON_AddItemToObject(item, "values", values);
    }
}

static bool ask(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    struct request request;
    if (!parse_request(inspector->capture, &asking->options, &request, error))
        return false;
    cJSON *own = NULL, *others = NULL, *about = NULL;
    if (request.comparison == AGAINST_DEFAULT)
        cJSON_AddStringToObject(answer, "compared_with", "default");
    else if (request.comparison == AGAINST_CALL)
        about = cJSON_AddObjectToObject(answer, "compared_with");
    /* The earlier call is read first, so that the replay need not start again. */
    bool other_is_first = about && request.other_call < request.call;
    bool done = (!other_is_first || (others = read_values(inspector, &request, request.other_call, about, error))) &&
                (own = read_values(inspector, &request, request.call, answer, error)) &&
                (!about || others || (others = read_values(inspector, &request, request.other_call, about, error)));
    if (done)
        add_stages(answer, &request, own, others);
    cJSON_Delete(own);
    cJSON_Delete(others);
    return done;
}

const struct question state_question = {
    .name = "state",
    .summary = "Show the whole pipeline at a draw, and the call that set each value",
    .ask = ask,
    .bare = {"draw"},
    .options = {PLACE_OPTIONS,
                {"diff", 0, "default|previous|N", "only what differs from the default, the previous draw or draw N"},
                {"diff-call", 0, "N", "only what differs from the state at this call"},
                {"all", 0, NULL, "with --diff, also show the values that are the same"},
                {"stage", 0, "NAME", "only this stage, such as uniforms, textures or depth"},
                {"elements", 0, "N", "show this many elements of a storage block's arrays (the default: 64)"}},
};
