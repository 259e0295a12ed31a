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
#include "common/base/hash.h"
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
        return fail(error, "--diff: cannot compare with '%s'; give default, previous or a draw's number", diff);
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

static bool parse_request(struct capture_file *capture, const struct options *options, struct request *request,
                          struct error *error)
{
    *request = (struct request){.most_elements = USUAL_ELEMENTS, .stage = -1, .keeps_all = options_get(options, "all")};
    return place_parse_call(capture, options, &request->call, error) &&
           options_count(options, "elements", &request->most_elements, error) &&
           options_choice(options, "stage", stage_names, STATE_STAGE_COUNT, &request->stage, error) &&
           parse_comparison(capture, options, request, error);
}

/* The state at one call. The values' objects belong to the view. */
struct call_state {
    struct state_view view;
    state_values values;
};

static uint64_t value_key(const struct state_value *value)
{
    return hash_pair(hash_pair(hash_text(value->group), hash_text(value->name)), 2 * value->stage + !value->type);
}

static struct map index_values(const state_values *values)
{
    struct map index = {0};
    array_for_each(value, values)
        map_put(&index, value_key(value), value);
    return index;
}

/* An object whose name was given out again is another object. */
static bool is_same(const struct state_value *one, const struct state_value *other)
{
    if (!other || strcmp(one->text, other->text) != 0 || !one->object != !other->object)
        return false;
    return !one->object || (one->object->kind == other->object->kind && one->object->name == other->object->name &&
                            one->object->born == other->object->born && one->object->owner == other->object->owner);
}

/* A value that changes when the call's edits are taken back was set by an edit. */
static void mark_edited(struct call_state *state)
{
    replay_take_back_edits(state->view.replay);
    state_view_find_programs(&state->view);
    AUTO(state_values_finish) state_values unedited = state_view_take_values(&state->view);
    struct map index = index_values(&unedited);
    array_for_each(value, &state->values)
        if (value->set_by != SET_BY_NOTHING && !is_same(value, map_get(&index, value_key(value))))
            value->set_by = SET_BY_EDIT;
    map_finish(&index, NULL);
}

/* Also describes the call in `about`. */
static bool read_state(struct call_state *state, struct inspector *inspector, const struct request *request,
                       uint64_t call, cJSON *about, struct error *error)
{
    if (!state_view_start(&state->view, inspector, call, error) ||
        !state_view_describe_call(&state->view, about, error))
        return false;
    state->view.most_elements = request->most_elements;
    state->values = state_view_take_values(&state->view);
    if (replay_is_edited(state->view.replay))
        mark_edited(state);
    return true;
}

/* A NULL value gives null. */
static void add_text(cJSON *item, const char *key, const struct state_value *value)
{
    AUTO_FREE struct bytes text = {0};
    if (value)
        state_value_text(&text, value);
    cJSON_AddItemToObject(item, key, value ? json_text(bytes_text(&text)) : cJSON_CreateNull());
}

static cJSON *add_named(cJSON *list, const struct state_value *value)
{
    cJSON *item = json_add_item(list);
    if (*value->group)
        json_add_text(item, "group", value->group);
    json_add_text(item, "name", value->name);
    return item;
}

static cJSON *add_value(cJSON *list, const struct state_value *value)
{
    cJSON *item = add_named(list, value), *first = value->parts->child;
    cJSON_AddItemToObject(item, "value",
                          first ? cJSON_Duplicate(first->next ? value->parts : first, true) : cJSON_CreateNull());
    add_text(item, "text", value);
    cJSON_AddBoolToObject(item, "default", value->is_default);
    if (value->set_by != SET_BY_NOTHING) {
        json_add_text(item, "origin",
                      value->set_by >= 0             ? "call"
                      : value->set_by == NO_CALL     ? "initial"
                      : value->set_by == SET_BY_EDIT ? "edit"
                                                     : "before the capture");
        json_add_index(item, "set_by", value->set_by);
    }
    if (value->object) {
        cJSON *object = cJSON_AddObjectToObject(item, "object");
        entity_describe(object, value->object, value->label);
        if (value->object->born >= 0)
            json_add_count(object, "made_by", value->object->born);
    }
    if (value->type) {
        AUTO_FREE struct bytes type = {0};
        glsl_type_text(&type, value->type);
        json_add_text(item, "type", bytes_text(&type));
    }
    if (value->offset >= 0)
        json_add_count(item, "offset", value->offset);
    if (value->perhaps_by >= 0)
        json_add_count(item, "perhaps_by", value->perhaps_by);
    return item;
}

static void add_stages(cJSON *answer, const struct request *request, const state_values *own,
                       const state_values *others)
{
    cJSON *stages = cJSON_AddArrayToObject(answer, "stages"), *lists[STATE_STAGE_COUNT];
    struct map unmatched = index_values(others);
    for (int stage = 0; stage < STATE_STAGE_COUNT; stage++)
        lists[stage] = cJSON_CreateArray();
    array_for_each(value, own) {
        const struct state_value *other = map_remove(&unmatched, value_key(value));
        bool differs = request->comparison == AGAINST_CALL ? !is_same(value, other) : !value->is_default;
        if (differs && request->comparison == AGAINST_CALL)
            add_text(add_value(lists[value->stage], value), "was", other);
        else if (differs || request->comparison == ALL_VALUES || request->keeps_all)
            add_value(lists[value->stage], value);
    }
    array_for_each(other, others) {
        if (!map_get(&unmatched, value_key(other)))
            continue;
        cJSON *gone = add_named(lists[other->stage], other);
        cJSON_AddNullToObject(gone, "value");
        cJSON_AddNullToObject(gone, "text");
        add_text(gone, "was", other);
    }
    for (int stage = 0; stage < STATE_STAGE_COUNT; stage++) {
        if (!lists[stage]->child || (request->stage >= 0 && stage != request->stage)) {
            cJSON_Delete(lists[stage]);
            continue;
        }
        cJSON *item = json_add_item(stages);
        cJSON_AddStringToObject(item, "stage", stage_names[stage]);
        cJSON_AddItemToObject(item, "values", lists[stage]);
    }
    map_finish(&unmatched, NULL);
}

static bool ask(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    struct request request;
    if (!parse_request(inspector->capture, &asking->options, &request, error))
        return false;
    struct call_state states[2] = {0}, *own = &states[0], *other = &states[1];
    cJSON *about = NULL;
    if (request.comparison == AGAINST_DEFAULT)
        cJSON_AddStringToObject(answer, "compared_with", "default");
    else if (request.comparison == AGAINST_CALL)
        about = cJSON_AddObjectToObject(answer, "compared_with");
    /* The earlier call is read first, so that the replay need not start again. */
    bool other_is_first = about && request.other_call < request.call;
    bool done = (!other_is_first || read_state(other, inspector, &request, request.other_call, about, error)) &&
                read_state(own, inspector, &request, request.call, answer, error) &&
                (!about || other_is_first || read_state(other, inspector, &request, request.other_call, about, error));
    if (done)
        add_stages(answer, &request, &own->values, &other->values);
    for (size_t i = 0; i < LENGTH(states); i++) {
        state_values_finish(&states[i].values);
        if (states[i].view.history) /* it was started */
            state_view_finish(&states[i].view);
    }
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
