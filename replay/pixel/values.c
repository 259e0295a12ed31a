#include "replay/pixel/values.h"

#include <inttypes.h>
#include <math.h>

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

struct pixel_values pixel_values_read(struct replay *replay, int color_attachment, struct position position)
{
    struct pixel_values values = {0};
    double *const places[] = {values.color, &values.depth, &values.stencil};
    for (int i = 0; i < 3; i++) {
        struct target_picture target;
        struct error absent;
        if (!replay_read_target(replay, (struct buffer_choice){GL_COLOR + i, color_attachment}, &target, &absent))
            continue;
        const struct pixels *pixels = &target.pixels;
        double value[4];
        if ((values.has[i] = position_check(position, pixels->width, pixels->height, &absent))) {
            pixels_get(pixels, (pixels->height - 1 - position.y) * pixels->width + position.x, value);
            memcpy(places[i], value, i == 0 ? sizeof value : sizeof *value);
        }
        pixels_finish(&target.pixels);
    }
    return values;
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
        cJSON_AddItemToArray(color, number(values->color[c]));
    if (values->has[1])
        cJSON_AddItemToObject(object, "depth", number(values->depth));
    if (values->has[2])
        cJSON_AddItemToObject(object, "stencil", number(values->stencil));
}
