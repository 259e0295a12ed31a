#include "replay/questions/overlay/overlay.h"

#include <inttypes.h>

#include "common/json/json.h"
#include "common/options/settings.h"
#include "replay/model/outline/outline.h"
#include "replay/questions/overlay/marks.h"
#include "replay/questions/trial/snapshot.h"

enum { MOST_CLASSES = 7, PASSING_COLOR = 0x20d040, FAILING_COLOR = 0xf02020 };

/* 1 where fragments get through the later of the overlay's two tests, and 2 where they get only through the earlier. */
static bool mark_tests(struct marking *marking, struct error *error)
{
    static const enum fragment_test tests[][2] = {[OVERLAY_HIGHLIGHT] = {TEST_CLIP_DISTANCES, TEST_LAST},
                                                  [OVERLAY_DEPTH_TEST] = {TEST_STENCIL, TEST_DEPTH},
                                                  [OVERLAY_STENCIL_TEST] = {TEST_SAMPLE_MASKS, TEST_STENCIL}};
    struct trial trial;
    struct coverage passing = {0}, *marks = &marking->marks;
    bool done = trial_begin(&trial, &marking->trials, marking->call, error) &&
                coverage_measure(&trial, tests[marking->overlay][0], marks, error) &&
                coverage_measure(&trial, tests[marking->overlay][1], &passing, error);
    for (size_t i = 0; done && i < (size_t)marks->width * marks->height; i++)
        marks->counts[i] = passing.counts[i] ? 1 : marks->counts[i] ? 2 : 0;
    marks->approximate |= passing.approximate;
    coverage_finish(&passing);
    return done;
}

static bool mark_changed(struct marking *marking, struct error *error)
{
    struct replay *replay = marking->inspector->replay;
    struct target_picture before = {0}, after = {0};
    const struct pixels *a = &before.pixels, *b = &after.pixels;
    bool done = replay_seek_before_call(replay, marking->call, error) &&
                replay_read_target(replay, marking->buffer, &before, error) &&
                replay_step(replay, error) == STEP_DONE && replay_read_target(replay, marking->buffer, &after, error);
    if (done && (before.framebuffer != after.framebuffer || before.surface != after.surface || a->width != b->width ||
                 a->height != b->height || a->format != b->format || a->type != b->type))
        done = fail(error, "call %" PRIu64 " changes the target itself, not its pixels; choose a draw, clear or blit",
                    marking->call);
    if (done)
        pixels_compare(a, b, &marking->marks, &(uint64_t){0});
    pixels_finish(&before.pixels);
    pixels_finish(&after.pixels);
    return done;
}

static const struct style {
    const char *name;
    bool (*mark)(struct marking *marking, struct error *error);
    int backdrop; /* how bright the picture stays beneath, in percent */
    struct {
        uint32_t color;
        const char *meaning;
    } legend[MOST_CLASSES];
} styles[] = {
    [OVERLAY_NONE] = {.name = "none"},
    [OVERLAY_HIGHLIGHT] = {"highlight", mark_tests, 50, {{0xff00ff, "drawn"}, {0x00b0c0, "covered, but stopped"}}},
    [OVERLAY_WIREFRAME] = {"wireframe", mark_wireframe, 60, {{0xc8ff00, "edges"}}},
    [OVERLAY_CHANGED] = {"changed", mark_changed, 50, {{0xffd000, "changed"}}},
    [OVERLAY_DEPTH_TEST] = {"depth-test", mark_tests, 50, {{PASSING_COLOR, "passes"}, {FAILING_COLOR, "fails"}}},
    [OVERLAY_STENCIL_TEST] = {"stencil-test", mark_tests, 50, {{PASSING_COLOR, "passes"}, {FAILING_COLOR, "fails"}}},
    [OVERLAY_OVERDRAW] = {"overdraw",
                          mark_overdraw,
                          0,
                          {{0x203890, "1 fragment"},
                           {0x1090b0, "2 fragments"},
                           {0x30c050, "3 fragments"},
                           {0xf0e020, "4 fragments"},
                           {0xf88818, "5 to 7 fragments"},
                           {0xe82020, "8 to 15 fragments"},
                           {0xffffff, "16 or more fragments"}}},
};

bool overlay_parse(const char *text, enum overlay *overlay, struct error *error)
{
    const char *names[LENGTH(styles)];
    int index;
    for (size_t i = 0; i < LENGTH(styles); i++)
        names[i] = styles[i].name;
    if (!parse_choice(text, "overlay", names, LENGTH(names), &index, error))
        return false;
    *overlay = index;
    return true;
}

static bool move_to_end_of_pass(struct inspector *inspector, struct place *place, struct error *error)
{
    const struct capture_file *capture = inspector->capture;
    const struct outline *outline = outline_get(inspector, error);
    if (!outline)
        return false;
    if (place->kind == PLACE_FRAME || place->kind == PLACE_LAST_FRAME) {
        uint64_t draws = place->kind == PLACE_LAST_FRAME ? capture->index.unfinished.draws : 0;
        array_for_each(frame, &capture->index.frames)
            draws += place->kind == PLACE_LAST_FRAME || frame->number <= place->number ? frame->draws : 0;
        if (!draws)
            return fail(error, "--overlay overdraw: there is no draw up to there; choose a later frame");
        *place = (struct place){PLACE_DRAW, draws - 1};
    }
    const struct outline_pass *pass = outline_pass_of(outline, place_call(capture, *place));
    if (!pass || pass->is_compute)
        return fail(error, "--overlay overdraw: that call lies in no pass that draws; see `glspy outline`");
    bool is_draw = call_is_draw(capture, pass->last_call);
    *place = is_draw ? (struct place){PLACE_DRAW, draws_before_call(capture, pass->last_call)}
                     : (struct place){PLACE_CALL, pass->last_call};
    return true;
}

bool overlay_check_place(struct inspector *inspector, enum overlay overlay, struct place *place, struct error *error)
{
    if (overlay == OVERLAY_NONE)
        return true;
    if (overlay == OVERLAY_OVERDRAW)
        return move_to_end_of_pass(inspector, place, error);
    if (place->kind != PLACE_DRAW && place->kind != PLACE_CALL)
        return fail(error, "--overlay %s shows one draw; add --draw N", styles[overlay].name);
    return overlay == OVERLAY_CHANGED || call_is_draw(inspector->capture, place_call(inspector->capture, *place)) ||
           fail(error,
                "--overlay %s shows a draw, and call %" PRIu64 " is not one; choose a draw, or --overlay changed",
                styles[overlay].name, place->number);
}

static void paint(const struct style *style, const struct coverage *marks, struct picture *picture, uint64_t *totals)
{
    for (int y = 0; y < picture->height; y++) {
        uint8_t *pixel = picture->rgba + (size_t)(picture->height - 1 - y) * picture->width * 4;
        for (int x = 0; x < picture->width; x++, pixel += 4) {
            int line = x < marks->width && y < marks->height ? marks->counts[(size_t)y * marks->width + x] : 0;
            int grey = (pixel[0] + pixel[1] + pixel[2]) * style->backdrop / 300;
            totals[line]++;
            for (int c = 0; c < 3; c++)
                pixel[c] = line ? style->legend[line - 1].color >> (16 - 8 * c) : (uint32_t)grey;
            pixel[3] = line ? UINT8_MAX : pixel[3];
        }
    }
}

static void describe_legend(const struct style *style, const uint64_t *totals, cJSON *legend)
{
    for (int i = 0; i < MOST_CLASSES && style->legend[i].meaning; i++) {
        cJSON *line = json_add_item(legend);
        json_add_text(line, "color", SHORT_TEXT("#%06x", style->legend[i].color));
        json_add_text(line, "meaning", style->legend[i].meaning);
        json_add_count(line, "pixels", totals[i + 1]);
    }
}

/* A draw that failed, or has no program, covers nothing. */
static bool mark(const struct style *style, struct marking *marking, struct error *error)
{
    struct replay *replay = marking->trials.replay;
    if (style->mark == mark_overdraw || style->mark == mark_changed)
        return style->mark(marking, error);
    const struct record *record = replay_seek_before_call(replay, marking->call, error);
    return record && (record->error || record_is_skipped(record) || !record_programs(replay, record).count ||
                      style->mark(marking, error));
}

bool overlay_paint(struct inspector *inspector, enum overlay overlay, struct place place, struct buffer_choice buffer,
                   struct picture *picture, cJSON *description, struct error *error)
{
    const struct style *style = &styles[overlay];
    struct marking marking = {inspector, overlay, .call = place_call(inspector->capture, place), .buffer = buffer};
    uint64_t totals[MOST_CLASSES + 1] = {0};
    if (!trial_set_open(&marking.trials, inspector, error))
        return false;
    marking.description = cJSON_AddObjectToObject(description, "overlay");
    json_add_text(marking.description, "name", style->name);
    bool done = mark(style, &marking, error);
    if (done) {
        paint(style, &marking.marks, picture, totals);
        cJSON_AddBoolToObject(marking.description, "approximate", marking.marks.approximate);
        describe_legend(style, totals, cJSON_AddArrayToObject(marking.description, "legend"));
    }
    coverage_finish(&marking.marks);
    trial_set_close(&marking.trials);
    return done;
}
