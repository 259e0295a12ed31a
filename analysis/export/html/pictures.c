/* The frame's picture, and its target after each draw. */
#include <math.h>

#include "analysis/export/html/report.h"
#include "replay/questions/picture/dump.h"

enum { LARGEST_SIDE = 640, SMALLEST_SIDE = 128, FINAL_SIDE = 1180 };

/* Squares of the chosen side have this many pixels between them, which keeps the file small enough to send. */
#define PIXEL_BUDGET 25e6

static const struct dump_request plain = {.buffer = {0, -1}};

/* The latest picture that was written out. */
struct shown {
    struct picture picture;
    double draw;
};

static bool go_to(struct html_report *report, struct place place, struct error *error)
{
    struct inspector *inspector = report->inspector;
    return inspector_replay(inspector, error) && place_seek(inspector->replay, inspector->capture, place, error);
}

/* Takes a copy, since later pictures are compared with this one at full size. */
static void add_fitted(struct bytes *page, const struct picture *picture, uint64_t side, const char *description)
{
    AUTO(picture_finish) struct picture small = *picture;
    small.rgba = memory_copy(picture->rgba, (size_t)picture->width * picture->height * 4);
    picture_fit(&small, side);
    markup_add_picture(page, &small, description);
}

void report_add_final_picture(struct html_report *report)
{
    struct picture picture;
    struct error error;
    AUTO_JSON cJSON *item =
        dump_place(report->inspector, (struct place){PLACE_FRAME, report->frame}, &plain, &picture, &error);
    if (!item) {
        markup_add(&report->page, "\n<p class=warning>There is no final picture: %s.\n", error.text);
        return;
    }
    markup_add(&report->page, "\n<div>");
    add_fitted(&report->page, &picture, FINAL_SIDE, "the frame's picture");
    markup_add(&report->page, "</div>\n");
    picture_finish(&picture);
}

static bool is_same(const struct picture *a, const struct picture *b)
{
    return a->rgba && a->width == b->width && a->height == b->height &&
           memcmp(a->rgba, b->rgba, (size_t)a->width * a->height * 4) == 0;
}

/* Returns the picture's description, or NULL if the draw has none. */
static cJSON *add_thumbnail(struct html_report *report, struct place place, uint64_t side, struct shown *shown)
{
    struct bytes *page = &report->page;
    struct picture picture;
    struct error error;
    cJSON *item = dump_place(report->inspector, place, &plain, &picture, &error);
    markup_add(page, "<div class=thumbnail>");
    if (!item) {
        markup_add(page, "<small>%s</small>", error.text);
    } else if (is_same(&shown->picture, &picture)) {
        markup_add(page, "<small>the same picture as after <a href=#draw%.0f>draw %.0f</a></small>", shown->draw,
                   shown->draw);
        picture_finish(&picture);
    } else {
        add_fitted(page, &picture, side, "the draw's target just after it");
        picture_finish(&shown->picture);
        *shown = (struct shown){picture, (double)place.number};
    }
    markup_add(page, "</div>");
    return item;
}

static void add_caption(struct bytes *page, const cJSON *draw, const cJSON *cost, const cJSON *picture)
{
    markup_from(page, draw, "<figcaption title=\"{text}\"><b>{draw}</b> {name}<br><small>call {call}");
    if (cost)
        markup_from(page, cost, ", {gpu_ms:.3f} ms");
    json_for_each(object, draw, "objects")
        if (strcmp(json_string(object, "type"), "program") == 0)
            markup_from(page, object, ", {text}");
    if (picture) {
        markup_from(page, picture,
                    json_at(picture, "surface") ? "<br>{buffer} of surface {surface}"
                                                : "<br>{buffer} of framebuffer {framebuffer}");
        markup_from(page, picture, ", {width}&times;{height}{approximate?, approximate}");
    }
    markup_add(page, "</small>");
    if (json_at(draw, "error"))
        markup_from(page, draw, "<br><span class=warning>{error}</span>");
    markup_add(page, "</figcaption>");
}

bool report_add_draws(struct html_report *report, struct error *error)
{
    struct bytes *page = &report->page;
    const cJSON *draws = json_at(report->draws, "calls");
    const cJSON *cost = cJSON_GetArrayItem(json_at(report->time.answer, "draws"), 0);
    double count = cJSON_GetArraySize(draws), total = json_number(report->draws, "total");
    uint64_t side =
        report->picture_size ?: (uint64_t)fmax(SMALLEST_SIDE, fmin(LARGEST_SIDE, sqrt(PIXEL_BUDGET / fmax(count, 1))));
    struct shown shown = {0};
    bool has_replayed = true;
    markup_add(page,
               "<h2 id=draws>Draws</h2>\n<p class=faint>The target just after each draw, at most %.0f pixels across. "
               "A click enlarges a picture.\n",
               (double)side);
    if (count < total)
        markup_add(page, "<p class=warning>These are the first %.0f of the frame's %.0f draws.\n", count, total);
    markup_add(page, "<div class=draws>\n");
    json_for_each_in(draw, draws) {
        struct place place = {PLACE_DRAW, (uint64_t)json_number(draw, "draw")};
        if (!(has_replayed = go_to(report, place, error)))
            break;
        while (cost && json_number(cost, "draw") < (double)place.number)
            cost = cost->next;
        markup_add(page, "<figure id=draw%.0f>", (double)place.number);
        AUTO_JSON cJSON *picture = add_thumbnail(report, place, side, &shown);
        add_caption(page, draw, cost && json_number(cost, "draw") == (double)place.number ? cost : NULL, picture);
        markup_add(page, "</figure>\n");
    }
    markup_add(page, "</div>\n");
    picture_finish(&shown.picture);
    return has_replayed;
}
