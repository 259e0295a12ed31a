#include "replay/image/difference.h"

#include <math.h>

#include "common/gl/image/formats.h"
#include "common/gl/state/pixel_store.h"

/* The largest difference of any channel, in the tolerance's units. */
static double pixel_difference(const struct pixels *a, const struct pixels *b, size_t index)
{
    size_t size = pixel_size(a->format, a->type);
    if (memcmp((const char *)a->data + index * size, (const char *)b->data + index * size, size) == 0)
        return 0;
    double x[4], y[4], largest = 0;
    pixels_get(a, index, x);
    pixels_get(b, index, y);
    for (int c = 0; c < 4; c++)
        largest = isnan(x[c] - y[c]) ? INFINITY : fmax(largest, fabs(x[c] - y[c]));
    bool is_integer = gl_format_is_integer(a->format) || a->format == GL_STENCIL_INDEX;
    /* Bits that differ count, even if the values are equal or of a type that we cannot decode. */
    return largest == 0 ? INFINITY : is_integer ? largest : fmax(1, ceil(largest * UINT8_MAX - 1e-6));
}

struct picture_difference difference_measure(const struct pixels *got, const struct pixels *expected,
                                             uint64_t tolerance)
{
    struct picture_difference difference = {.total = (uint64_t)got->width * got->height};
    for (size_t i = 0; i < difference.total; i++) {
        double own = pixel_difference(got, expected, i);
        difference.differing += own > (double)tolerance;
        difference.largest = fmax(difference.largest, own);
    }
    return difference;
}

void difference_describe(struct picture_difference difference, cJSON *item)
{
    json_add_count(item, "differing", difference.differing);
    json_add_count(item, "of", difference.total);
    cJSON_AddNumberToObject(item, "largest", difference.largest);
}

void difference_paint(const struct pixels *got, const struct pixels *expected, uint64_t tolerance,
                      struct picture *picture)
{
    picture_from_pixels(picture, expected, false);
    for (int y = 0; y < got->height; y++) {
        for (int x = 0; x < got->width; x++) {
            uint8_t *pixel = picture->rgba + ((size_t)(got->height - 1 - y) * got->width + x) * 4;
            double difference = pixel_difference(got, expected, (size_t)y * got->width + x);
            bool differs = difference > (double)tolerance;
            uint8_t grey = (pixel[0] + pixel[1] + pixel[2]) / 9;
            pixel[0] = differs ? (uint8_t)fmin(160 + difference, UINT8_MAX) : grey;
            pixel[1] = pixel[2] = differs ? 0 : grey;
        }
    }
}
