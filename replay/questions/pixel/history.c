/* `pixel`: what happened to one pixel of a target, from the start of a frame up to a place.
 *
 *   x, y, frame, buffer, and framebuffer or surface
 *   value       {color: [r, g, b, a], depth, stencil} at the place; see picture/question.c for the numbers
 *   history[]   each call that covered the pixel:
 *     call, name, draw (null unless it is one)
 *     kind        draw, clear, blit, or for a call that changed it otherwise upload, copy, image, mipmap...
 *     result      passed, or what stopped its fragments: clipped, culled, rasterizer-discard, scissor, discard,
 *                 stencil-test, depth-test, color-mask; for a clear also depth-mask and stencil-mask. Of several
 *                 fragments, the one that got furthest counts
 *     conclusive  false if the program's source was needed and missing
 *     changed[]   of "color", "depth" and "stencil"
 *     before, after   as `value`, without what the capture does not hold, such as a window before its first clear
 *     sources[]   what it read that an earlier call had rendered: {object, name, call, draw} */
#include "common/json/json.h"
#include "replay/questions/picture/dump.h"
#include "replay/questions/pixel/subject.h"
#include "replay/questions/pixel/values.h"
#include "replay/questions/question.h"
#include "replay/questions/trial/trial.h"

struct pixel_history {
    struct trial_set trials;
    struct subject subject;
    struct position position;
    struct pixel_values known; /* after the last entry */
    cJSON *entries;
};

struct entry_facts {
    const char *result; /* NULL if the call does not cover the pixel */
    bool conclusive;
    struct pixel_values before, after;
};

static bool judge_draw(struct pixel_history *history, const struct use *use, int y, struct entry_facts *facts,
                       struct error *error)
{
    struct trial trial;
    if (!trial_begin(&trial, &history->trials, use->event->call, error))
        return false;
    trial.at_pixel = true;
    trial.x = (int)history->position.x;
    trial.y = y;
    /* Vertices that are only fed back have no place in the picture. */
    bool only_feeds_back = trial.paused_feedback && trial_has_test(&trial, TEST_RASTERIZER_DISCARD);
    if (!only_feeds_back && trial_passes(&trial, TEST_RASTER)) {
        enum fragment_test loss = trial.tests == 1 << TEST_RASTER ? TEST_COUNT : trial_first_loss(&trial);
        bool is_masked =
            history->subject.image->aspect == GL_COLOR && (use->aspect != GL_COLOR || !(use->access & USE_WRITES));
        facts->result = loss != TEST_COUNT ? reason_names[fragment_test_reason(loss)]
                        : is_masked        ? "color-mask"
                                           : "passed";
    }
    facts->conclusive = !trial.failed;
    trial_end(&trial);
    return true;
}

static bool lies_between(int64_t value, int64_t one, int64_t other)
{
    return (value >= one) != (value >= other);
}

static const char *judge_clear_or_blit(const struct gl_dispatch *gl, const struct use *use, const struct gl_call *call,
                                       int x, int y)
{
    const union gl_value *args = call->args;
    if (!scissor_admits(gl, 0, x, y) ||
        (use->role == USE_BLIT && !(lies_between(x, args[4].i, args[6].i) && lies_between(y, args[5].i, args[7].i))))
        return NULL;
    if (use->access & USE_WRITES)
        return "passed";
    if (rasterizer_discards(gl))
        return "rasterizer-discard";
    return use->aspect == GL_COLOR ? "color-mask" : use->aspect == GL_DEPTH ? "depth-mask" : "stencil-mask";
}

/* A capture holds a surface's buffer only if the frame uses it before clearing it. The events before `end` have run. */
static void drop_uncaptured(const struct pixel_history *history, const struct usage_event *end,
                            struct pixel_values *values)
{
    const struct usage *usage = history->trials.usage;
    const struct use *image = history->subject.image;
    for (int i = 0; i < ASPECT_COUNT && image->object->kind == OBJECT_NONE; i++) {
        const struct use *first = usage->memories.items[image->memory];
        while (first && !(first->access && first->aspect == (GLenum)(GL_COLOR + i)))
            first = first->after;
        values->has[i] &= first && (!(first->access & USE_REPLACES) || first->role == USE_TARGET || first->event < end);
    }
}

/* A call that renders only to the depth or stencil buffer may have another colour buffer bound, or none. */
static struct pixel_values read_rendered(struct pixel_history *history, const struct use *use)
{
    struct pixel_values values = pixel_values_read(history->trials.replay, use->slot, history->position);
    if (use->aspect != GL_COLOR && history->subject.image->aspect == GL_COLOR && use->object->kind != OBJECT_NONE) {
        values.has[0] = history->known.has[0];
        memcpy(values.of[0], history->known.of[0], sizeof values.of[0]);
    }
    return values;
}

static struct pixel_values read_texture(struct pixel_history *history)
{
    struct replay *replay = history->trials.replay;
    const struct use *image = history->subject.image;
    const struct usage_object *owner = image->object;
    const struct replay_object *object = owner->entity && owner->entity->owner == replay_context_facts(replay)->group
                                             ? replay_object_captured(replay, owner->kind, owner->name)
                                             : NULL;
    int face = object && object->entity.shape.target == GL_TEXTURE_CUBE_MAP ? image->first_layer : 0;
    const struct level *level = object ? shape_level(&object->entity.shape, face, image->first_level) : NULL;
    struct pixel_values values = {0};
    AUTO(pixels_finish) struct pixels pixels = {0};
    if (!level)
        return values;
    struct gl_image source = gl_image_of(&object->entity.shape, object->name, level, image->first_layer - face);
    if (!image_read(replay_gl(replay), replay_side_context(replay, replay_context(replay)), &source, image->aspect,
                    SAMPLE_RESOLVED, &pixels))
        return values;
    size_t i = image->aspect - GL_COLOR;
    values.has[i] = pixels_at(&pixels, history->position, values.of[i]);
    return values;
}

static void add_draw_number(cJSON *item, const struct usage_event *event)
{
    json_add_count(item, "call", event->call);
    json_add_index(item, "draw", event->draw);
}

static void add_sources(const struct usage_event *event, cJSON *sources)
{
    event_for_each_use(use, event) {
        bool is_source = use->role == USE_SAMPLED || (use->role == USE_BLIT && !use_is_rendering(use));
        const struct use *write = is_source ? usage_last_write(use) : NULL;
        if (!write || !use_is_rendering(write))
            continue;
        cJSON *source = json_add_item(sources);
        json_add_text(source, "object", usage_kind_name(use->object->kind));
        json_add_count(source, "name", use->object->name);
        if (use->object->entity)
            json_add_text(source, "id", entity_id(use->object->entity));
        add_draw_number(source, write->event);
    }
}

/* A buffer that had no value before counts as changed. */
static bool changes(const struct entry_facts *facts, GLenum aspect)
{
    return pixel_values_differ(&facts->before, &facts->after, aspect) ||
           facts->after.has[aspect - GL_COLOR] > facts->before.has[aspect - GL_COLOR];
}

static void add_entry(struct pixel_history *history, const struct use *use, const struct entry_facts *facts)
{
    cJSON *item = json_add_item(history->entries);
    add_draw_number(item, use->event);
    json_add_text(item, "name", gl_call_command(&replay_record(history->trials.replay)->call)->name);
    json_add_text(item, "kind", use->role == USE_TARGET ? "draw" : use_role_name(use->role));
    json_add_text(item, "result", facts->result);
    cJSON_AddBoolToObject(item, "conclusive", facts->conclusive);
    cJSON *changed = cJSON_AddArrayToObject(item, "changed");
    for (int i = 0; i < ASPECT_COUNT; i++)
        if (changes(facts, GL_COLOR + i))
            cJSON_AddItemToArray(changed, json_text(buffer_names[i]));
    pixel_values_describe(&facts->before, cJSON_AddObjectToObject(item, "before"));
    pixel_values_describe(&facts->after, cJSON_AddObjectToObject(item, "after"));
    add_sources(use->event, cJSON_AddArrayToObject(item, "sources"));
    history->known = facts->after;
}

static bool follow_rendering(struct pixel_history *history, const struct use *use, struct error *error)
{
    struct replay *replay = history->trials.replay;
    const struct record *record = replay_seek_before_call(replay, use->event->call, error);
    struct target target;
    struct gl_image image;
    struct entry_facts facts = {.conclusive = true};
    if (!record || !target_find(replay, &target, error))
        return false;
    if (record_is_skipped(record) || !target_image(replay, target, use->aspect, use->slot, &image) ||
        !position_check(history->position, image.width, image.height, &(struct error){0}))
        return true;
    int y = image.height - 1 - (int)history->position.y;
    if (use->role != USE_TARGET)
        facts.result = judge_clear_or_blit(replay_gl(replay), use, &record->call, (int)history->position.x, y);
    else if (!judge_draw(history, use, y, &facts, error))
        return false;
    if (!facts.result)
        return true;
    if (!replay_seek_before_call(replay, use->event->call, error))
        return false;
    facts.before = read_rendered(history, use);
    if (replay_step(replay, error) != STEP_DONE)
        return false;
    facts.after = read_rendered(history, use);
    drop_uncaptured(history, use->event, &facts.before);
    drop_uncaptured(history, use->event + 1, &facts.after);
    add_entry(history, use, &facts);
    return true;
}

static bool follow_other_write(struct pixel_history *history, const struct use *use, struct error *error)
{
    struct entry_facts facts = {.result = "passed", .conclusive = true};
    if (!replay_seek_before_call(history->trials.replay, use->event->call, error))
        return false;
    facts.before = read_texture(history);
    if (replay_step(history->trials.replay, error) != STEP_DONE)
        return false;
    facts.after = read_texture(history);
    if (changes(&facts, history->subject.image->aspect))
        add_entry(history, use, &facts);
    return true;
}

/* The event's use that affects the subject, or NULL. Draws to another colour image may share its depth buffer, and
 * do not count. */
static const struct use *part_of(const struct pixel_history *history, const struct usage_event *event)
{
    const struct use *use = use_onto(event, history->subject.image);
    if (use)
        return use;
    event_for_each_use(other, event)
        if (use_is_rendering(other) && other->aspect == GL_COLOR)
            return NULL;
    use = use_onto(event, history->subject.depth_stencil[0]) ?: use_onto(event, history->subject.depth_stencil[1]);
    return use && use_is_rendering(use) ? use : NULL;
}

static bool describe_end(struct pixel_history *history, cJSON *answer, struct error *error)
{
    struct replay *replay = history->trials.replay;
    const struct use *image = history->subject.image;
    struct target_picture picture;
    if (!replay_seek_record(replay, history->subject.last->record, error) ||
        !replay_read_target(replay, (struct buffer_choice){image->aspect, image->slot}, &picture, error))
        return false;
    bool is_inside = position_check(history->position, picture.pixels.width, picture.pixels.height, error);
    dump_describe_target(&picture, answer);
    pixels_finish(&picture.pixels);
    struct pixel_values values = pixel_values_read(replay, image->slot, history->position);
    drop_uncaptured(history, history->subject.last + 1, &values);
    pixel_values_describe(&values, cJSON_AddObjectToObject(answer, "value"));
    return is_inside;
}

static bool follow(struct pixel_history *history, cJSON *answer, struct error *error)
{
    position_describe(history->position, answer);
    json_add_count(answer, "frame", history->subject.last->frame);
    history->entries = cJSON_AddArrayToObject(answer, "history");
    for (const struct usage_event *event = history->subject.first; event <= history->subject.last; event++) {
        const struct use *use = event->is_call ? part_of(history, event) : NULL;
        if (use && !(use_is_rendering(use) ? follow_rendering : follow_other_write)(history, use, error))
            return false;
    }
    return describe_end(history, answer, error);
}

static bool ask_pixel(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    struct pixel_history history = {0};
    struct dump_request request;
    struct place place;
    if (!position_parse(&asking->options, &history.position, error) ||
        !dump_request_parse(&asking->options, &request, error) ||
        !place_parse(inspector->capture, &asking->options, &place, error) ||
        !trial_set_open(&history.trials, inspector, error))
        return false;
    bool done =
        subject_find(history.trials.usage, inspector->capture, place, request.buffer, &history.subject, error) &&
        follow(&history, answer, error);
    trial_set_close(&history.trials);
    return done;
}

const struct question pixel_question = {
    .name = "pixel",
    .summary = "List each clear, draw and blit that covered a pixel, and what became of it",
    .ask = ask_pixel,
    .bare = {"x", "y"},
    .options =
        {
            {"x", 0, "X", "the column, from the left"},
            {"y", 0, "Y", "the row, from the top"},
            {"draw", 0, "N", "the history in this draw's framebuffer, up to the draw"},
            {"call", 0, "N", "the history up to this call, such as a clear or a blit"},
            {"frame", 0, "N", "the history in this frame's final picture (the default: the last frame)"},
            BUFFER_OPTION,
        },
};
