/* `picture`: what `dump` writes for one place, as a PNG attachment.
 *
 * The answer has the keys of dump_place (see dump.h), and:
 *   shown_width, shown_height   of the PNG, which `size` may have made smaller
 *   at                          with `x` and `y`: {x, y, color: [r, g, b, a], depth, stencil}, each if the target has
 *                               that buffer. Normalised colours run from 0 to 1. What is not finite is the text "NaN",
 *                               "Infinity" or "-Infinity". With `x` and `y` and a `size` of 0, no PNG is made. */
#include "common/json/json.h"
#include "replay/questions/picture/dump.h"
#include "replay/questions/pixel/values.h"
#include "replay/questions/question.h"

static bool ask_picture(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    const struct options *options = &asking->options;
    struct dump_request request;
    struct place place;
    struct position position;
    uint64_t size = UINT32_MAX;
    bool wants_values = options_get(options, "x") || options_get(options, "y");
    if (!dump_request_parse(options, &request, error) || !place_parse(inspector->capture, options, &place, error) ||
        !options_count(options, "size", &size, error) || (wants_values && !position_parse(options, &position, error)))
        return false;
    if (size == 0 && !wants_values)
        return fail(error, "--size: 0 leaves no picture; give 1 or more");

    AUTO(picture_finish) struct picture picture = {0};
    cJSON *item = overlay_check_place(inspector, request.overlay, &place, error)
                      ? dump_place(inspector, place, &request, &picture, error)
                      : NULL;
    if (!item)
        return false;
    while (item->child)
        cJSON_AddItemToArray(answer, cJSON_DetachItemViaPointer(item, item->child));
    cJSON_Delete(item);
    if (wants_values) {
        if (!position_check(position, picture.width, picture.height, error) ||
            !place_seek(inspector->replay, inspector->capture, place, error))
            return false;
        struct pixel_values values = pixel_values_read(inspector->replay, request.buffer.color_attachment, position);
        pixel_values_describe(&values, position_describe(position, cJSON_AddObjectToObject(answer, "at")));
    }
    if (size > 0)
        asking_attach_picture(asking, &picture, size, answer);
    return true;
}

const struct question picture_question = {
    .name = "picture",
    .summary = "Describe or write the framebuffer after a draw, or a frame's final picture",
    .ask = ask_picture,
    .options =
        {
            PLACE_OPTIONS,
            {"frame", 0, "N", "the final picture of this frame (the default: the last frame)"},
            DUMP_OPTIONS,
            {"size", 0, "N", "shrink it until neither side has more than N pixels"},
            {"x", 0, "X", "also give the exact values of the pixel in this column and row --y"},
            {"y", 0, "Y", "the row for --x, counted from the top"},
        },
};
