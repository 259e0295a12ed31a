/* Two captures. Only one is replayed at a time. */
#include "analysis/compare/draw_changes.h"

#include "common/base/output/output_file.h"
#include "replay/image/difference.h"
#include "replay/questions/place.h"
#include "common/base/process.h"

struct captures {
    struct comparison *comparison;
    struct map pool;
    struct capture_facts facts[2];
    struct pixels finals[2]; /* without data if there is none */
    char *programs[2];
    alignment pairs;
};

static struct inspector *open_side(const struct comparison *comparison, int side, struct error *error)
{
    return inspector_open(comparison->paths[side], &(struct replay_options){.ignore_needs = comparison->ignore_needs},
                          error);
}

static struct pixels read_at(struct inspector *inspector, struct place place)
{
    struct target_picture target;
    struct error error;
    bool is_read = inspector && place_check(inspector->capture, place, &error) && inspector_replay(inspector, &error) &&
                   place_seek(inspector->replay, inspector->capture, place, &error) &&
                   replay_read_target(inspector->replay, (struct buffer_choice){0, -1}, &target, &error);
    return is_read ? target.pixels : (struct pixels){0};
}

static bool read_side(struct captures *captures, int side, struct error *error)
{
    struct inspector *inspector = open_side(captures->comparison, side, error);
    bool is_read = inspector && capture_facts_init(&captures->facts[side], inspector, &captures->pool, error);
    if (is_read) {
        const char *command = inspector->capture->command ?: "";
        cJSON *about = capture_answer(inspector->capture);
        captures->finals[side] = read_at(inspector, (struct place){PLACE_LAST_FRAME, 0});
        captures->programs[side] = command_program_name(command);
        json_add_text(about, "command", command);
        json_add_count(about, "draw_count", captures->facts[side].draws.count);
        replay_describe(inspector->replay, about);
        comparison_add_side(captures->comparison, side, about, inspector->capture->records.chunks.cut_off);
    }
    inspector_close(inspector);
    return is_read;
}

/* Two draws can be the same one if they share their arguments, a shader or their labels. */
static unsigned score_draws(size_t before, size_t after, const void *facts)
{
    const struct draw_facts *a = &((const struct capture_facts *)facts)[BEFORE].draws.items[before];
    const struct draw_facts *b = &((const struct capture_facts *)facts)[AFTER].draws.items[after];
    bool same_call = a->text == b->text, same_shaders = a->shaders_hash == b->shaders_hash;
    bool same_vertex_shader = a->vertex_shader_hash == b->vertex_shader_hash,
         same_labels = a->labels[0] && a->labels == b->labels;
    if (!same_call && !same_shaders && !same_labels)
        return 0;
    return 3 * same_call + 2 * same_shaders + same_vertex_shader + 4 * same_labels +
           4 * (a->state_hash == b->state_hash);
}

static bool have_something_in_common(const struct captures *captures)
{
    array_for_each(pair, &captures->pairs) {
        if (pair->before == UNMATCHED || pair->after == UNMATCHED)
            continue;
        const struct draw_facts *a = &captures->facts[BEFORE].draws.items[pair->before],
                                *b = &captures->facts[AFTER].draws.items[pair->after];
        if (a->vertex_shader_hash == b->vertex_shader_hash || (a->labels[0] && a->labels == b->labels))
            return true;
    }
    return strcmp(captures->programs[BEFORE], captures->programs[AFTER]) == 0;
}

/* Returns the first pair of draws whose pictures differ, or NULL. If a draw just before it is in only one capture, that
 * draw is the likelier cause. */
static const struct pairing *add_first_difference(const struct captures *captures)
{
    const struct capture_facts *facts = captures->facts;
    const struct pairing *unmatched = NULL;
    cJSON *answer = captures->comparison->answer;
    array_for_each(pair, &captures->pairs) {
        if (pair->before == UNMATCHED || pair->after == UNMATCHED) {
            unmatched = unmatched ?: pair;
        } else if (facts[BEFORE].draws.items[pair->before].picture_hash ==
                   facts[AFTER].draws.items[pair->after].picture_hash) {
            unmatched = NULL;
        } else {
            cJSON *item = cJSON_AddObjectToObject(answer, "first_difference");
            describe_draw(&facts[BEFORE], pair->before, cJSON_AddObjectToObject(item, "before"));
            describe_draw(&facts[AFTER], pair->after, cJSON_AddObjectToObject(item, "after"));
            if (unmatched)
                json_add_count(item, unmatched->before == UNMATCHED ? "follows_added" : "follows_removed",
                               MIN(unmatched->before, unmatched->after));
            return pair;
        }
    }
    cJSON_AddNullToObject(answer, "first_difference");
    return NULL;
}

/* Returns whether they differ. */
static bool add_picture(const struct comparison *comparison, const char *key, const struct pixels sides[2],
                        bool may_paint)
{
    const struct pixels *before = &sides[BEFORE], *after = &sides[AFTER];
    cJSON *item = cJSON_AddObjectToObject(comparison->answer, key);
    bool are_alike = before->data && after->data && before->width == after->width && before->height == after->height &&
                     before->format == after->format && before->type == after->type;
    cJSON_AddBoolToObject(item, "comparable", are_alike);
    if (!are_alike)
        return before->data || after->data;
    struct picture_difference difference = difference_measure(after, before, 0);
    difference_describe(difference, item);
    if (may_paint) {
        struct picture picture;
        difference_paint(after, before, 0, &picture);
        comparison->asking->attachment.size = 0;
        comparison->asking->media_type = MEDIA_PNG;
        picture_encode_png(&picture, &comparison->asking->attachment);
        picture_finish(&picture);
        cJSON_DeleteItemFromObject(comparison->answer, "painted");
        json_add_text(comparison->answer, "painted", key);
    }
    return difference.differing > 0;
}

/* The difference picture is of the final pictures, unless only an earlier one differs. */
static bool add_pictures(const struct captures *captures, const struct pairing *first)
{
    const struct comparison *comparison = captures->comparison;
    bool finals_differ = add_picture(comparison, "final_picture", captures->finals, true);
    struct pixels sides[2];
    if (!first)
        return finals_differ;
    for (int side = BEFORE; side <= AFTER; side++) {
        struct inspector *inspector = open_side(comparison, side, &(struct error){0});
        sides[side] = read_at(inspector, (struct place){PLACE_DRAW, side == BEFORE ? first->before : first->after});
        inspector_close(inspector);
    }
    add_picture(comparison, "first_picture", sides, !finals_differ || !comparison->asking->media_type);
    pixels_finish(&sides[BEFORE]);
    pixels_finish(&sides[AFTER]);
    return true;
}

static bool compare_read_captures(struct captures *captures, struct error *error)
{
    struct comparison *comparison = captures->comparison;
    if (!align(captures->facts[BEFORE].draws.count, captures->facts[AFTER].draws.count, score_draws, captures->facts,
               &captures->pairs))
        return fail(error, "%zu and %zu draws are too many to match up; capture one frame of each",
                    captures->facts[BEFORE].draws.count, captures->facts[AFTER].draws.count);
    if (!have_something_in_common(captures))
        return fail(error,
                    "%s and %s have nothing in common: they are of different programs, and share no shader or label; "
                    "give two captures of one program",
                    comparison->paths[BEFORE], comparison->paths[AFTER]);
    if (!captures->pairs.count && !captures->finals[BEFORE].data && !comparison->gap.text[0])
        error_set(&comparison->gap, "there is nothing to compare: no draw and no picture; capture a frame that draws");
    bool draws_differ = add_draw_changes(comparison, captures->facts, &captures->pairs);
    bool pictures_differ = add_pictures(captures, add_first_difference(captures));
    comparison->verdict = draws_differ || pictures_differ ? FOUND_DIFFERENT : FOUND_NO_DIFFERENCE;
    return true;
}

bool compare_captures(struct comparison *comparison, struct error *error)
{
    struct captures captures = {.comparison = comparison};
    bool done = read_side(&captures, BEFORE, error) && read_side(&captures, AFTER, error) &&
                compare_read_captures(&captures, error);
    for (int side = BEFORE; side <= AFTER; side++) {
        capture_facts_finish(&captures.facts[side]);
        pixels_finish(&captures.finals[side]);
        free(captures.programs[side]);
    }
    array_finish(&captures.pairs);
    map_finish(&captures.pool, free);
    return done;
}
