#include "replay/questions/pixel/values.h"

#include <inttypes.h>
#include <math.h>

#include "common/json/json.h"
#include "replay/engine/replay.h"

bool position_parse(const struct options *options, struct position *position, struct error *error)
{
    if (!options_get(options, "x") || !options_get(options, "y"))
        return fail(error, "a pixel needs both X and Y; count them from the top left");
    return options_count(options, "x", &position->x, error) && options_count(options, "y", &position->y, error);
}

bool position_check(struct position position, int width, int height, struct error *error)
{
    return (position.x < (uint64_t)width && position.y < (uint64_t)height) ||
           fail(error, "there is no pixel %" PRIu64 ", %" PRIu64 "; choose X from 0 to %d and Y from 0 to %d",
                position.x, position.y, width - 1, height - 1);
}

cJSON *position_describe(struct position position, cJSON *object)
{
    json_add_count(object, "x", position.x);
    json_add_count(object, "y", position.y);
    return object;
}

bool pixels_at(const struct pixels *pixels, struct position position, double value[4])
{
    if (!position_check(position, pixels->width, pixels->height, &(struct error){0}))
        return false;
    pixels_get(pixels, (pixels->height - 1 - position.y) * pixels->width + position.x, value);
    return true;
}

bool pixel_read(struct replay *replay, struct buffer_choice buffer, struct position position, double value[4])
{
    struct error absent;
    struct target target;
    struct gl_image image;
    struct target_picture whole;
    if (!target_find(replay, &target, &absent))
        return false;
    if (buffer.color_attachment >= 0) {
        if (!target_image(replay, target, buffer.aspect, buffer.color_attachment, &image) ||
            !position_check(position, image.width, image.height, &absent))
            return false;
        /* A history reads thousands of times, and the whole image each time would be most of its cost. */
        if ((target.framebuffer || target.surface_id == replay_read_surface(replay)) &&
            image_read_pixel(replay_gl(replay), &image, buffer.aspect, (int)position.x,
                             image.height - 1 - (int)position.y, value))
            return true;
    }
    if (!replay_read_target(replay, buffer, &whole, &absent))
        return false;
    bool found = pixels_at(&whole.pixels, position, value);
    pixels_finish(&whole.pixels);
    return found;
}

struct pixel_values pixel_values_read(struct replay *replay, int color_attachment, struct position position)
{
    struct pixel_values values = {0};
    for (int i = 0; i < ASPECT_COUNT; i++)
        values.has[i] =
            pixel_read(replay, (struct buffer_choice){GL_COLOR + i, i ? 0 : color_attachment}, position, values.of[i]);
    return values;
}

bool pixel_values_differ(const struct pixel_values *one, const struct pixel_values *other, GLenum aspect)
{
    size_t i = aspect - GL_COLOR;
    bool differs = false;
    for (int c = 0; c < 4 && one->has[i] && other->has[i]; c++)
        differs |= one->of[i][c] != other->of[i][c] && !(isnan(one->of[i][c]) && isnan(other->of[i][c]));
    return differs;
}

static cJSON *number(double value)
{
    return isfinite(value) ? cJSON_CreateNumber(value)
                           : cJSON_CreateString(isnan(value) ? "NaN"
                                                : value > 0  ? "Infinity"
                                                             : "-Infinity");
}

void pixel_values_describe(const struct pixel_values *values, cJSON *object)
{
    cJSON *color = values->has[0] ? cJSON_AddArrayToObject(object, "color") : NULL;
    for (int c = 0; color && c < 4; c++)
        cJSON_AddItemToArray(color, number(values->of[0][c]));
    if (values->has[1])
        cJSON_AddItemToObject(object, "depth", number(values->of[1][0]));
    if (values->has[2])
        cJSON_AddItemToObject(object, "stencil", number(values->of[2][0]));
}
