#include "replay/image/view.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/gl/image/formats.h"
#include "common/json/json.h"
#include "common/options/settings.h"

static const char *const channel_names[] = {"r", "g", "b", "a", "red", "green", "blue", "alpha"};

/* Also as `LOW:HIGH`, `LOW..HIGH` and `LOW HIGH`. */
static bool parse_bounds(const char *text, struct view *view)
{
    char *copy = text_copy(text), *dots = strstr(copy, ".."), *middle, *end;
    if (dots)
        dots[0] = dots[1] = ' ';
    view->low = strtod(copy, &middle);
    size_t gap = strspn(middle, ",: \t");
    view->high = strtod(middle + gap, &end);
    bool parsed = middle > copy && gap && end > middle + gap && !end[strspn(end, " \t\r\n")];
    free(copy);
    return parsed && isfinite(view->high - view->low) && view->low != view->high;
}

bool view_parse(const struct options *options, struct view *view, struct error *error)
{
    const char *channel = options_get(options, "channel"), *range = options_get(options, "range");
    int unused;
    *view = (struct view){.has_channel = channel, .has_range = range, .marks_nan = options_get(options, "nan")};
    if (channel && !parse_choice(channel, "channel", channel_names, LENGTH(channel_names), &view->channel, error))
        return fail(error, "--channel: unknown channel '%s'; use r, g, b or a", channel);
    view->channel %= 4;
    view->finds_range = range && parse_choice(range, "range", (const char *const[]){"auto"}, 1, &unused, error);
    return !range || view->finds_range || parse_bounds(range, view) ||
           fail(error, "--range: '%s' is not two different numbers; give for example 0,4 or auto", range);
}

struct channels {
    int first, last;
};

static void find_range(const struct pixels *pixels, struct channels shown, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++) {
        double value[4];
        pixels_get(pixels, i, value);
        for (int c = shown.first; c <= shown.last; c++) {
            *low = isfinite(value[c]) ? fmin(*low, value[c]) : *low;
            *high = isfinite(value[c]) ? fmax(*high, value[c]) : *high;
        }
    }
    if (*low > *high)
        *low = *high = 0;
}

static uint8_t *shown_at(const struct picture *picture, size_t index)
{
    size_t x = index % picture->width, y = picture->height - 1 - index / picture->width;
    return picture->rgba + (y * picture->width + x) * 4;
}

static void map_range_to_shades(const struct pixels *pixels, struct channels shown, struct picture *picture)
{
    double span = picture->high - picture->low ?: 1;
    for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++) {
        double value[4];
        pixels_get(pixels, i, value);
        for (int c = 0; c < 3; c++)
            shown_at(picture, i)[c] =
                shade_byte((value[shown.first == shown.last ? shown.first : c] - picture->low) / span);
    }
}

static void mark_nan(const struct pixels *pixels, struct channels checked, struct picture *picture, cJSON *description)
{
    uint64_t nans = 0, infinities = 0;
    for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++) {
        double value[4];
        bool is_nan = false, is_high = false, is_low = false;
        pixels_get(pixels, i, value);
        for (int c = checked.first; c <= checked.last; c++) {
            is_nan |= isnan(value[c]) != 0;
            is_high |= value[c] == INFINITY;
            is_low |= value[c] == -INFINITY;
        }
        uint8_t *out = shown_at(picture, i);
        memset(out, is_nan || is_high || is_low ? 0 : (out[0] + out[1] + out[2]) / 6, 3);
        out[is_nan ? 0 : is_high ? 1 : is_low ? 2 : 3] = out[3] = UINT8_MAX;
        nans += is_nan;
        infinities += is_high || is_low;
    }
    json_add_count(description, "nan", nans);
    json_add_count(description, "infinite", infinities);
}

void view_render(const struct view *view, const struct pixels *pixels, bool keep_alpha, struct picture *picture,
                 cJSON *description)
{
    bool is_single = pixel_channels(pixels->format) == 1, picks = view->has_channel && !is_single;
    struct channels shown = {picks ? view->channel : 0, picks ? view->channel : is_single ? 0 : 2};
    picture_from_pixels(picture, pixels, keep_alpha && !picks);
    if (view->finds_range) {
        find_range(pixels, shown, &picture->low, &picture->high);
    } else if (view->has_range || picks) {
        picture->low = view->has_range ? view->low : 0;
        picture->high = view->has_range ? view->high : gl_format_is_integer(pixels->format) ? UINT8_MAX : 1;
    }
    if (view->has_range || picks)
        map_range_to_shades(pixels, shown, picture);
    if (view->marks_nan)
        mark_nan(pixels, picks || is_single ? shown : (struct channels){0, 3}, picture, description);
    if (description && picks)
        json_add_text(description, "channel", channel_names[view->channel]);
    if (description && (view->has_range || is_single))
        cJSON_AddItemToObject(description, "range",
                              cJSON_CreateDoubleArray((double[]){picture->low, picture->high}, 2));
}
