#include "replay/questions/picture/dump.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/gl/state/attachments.h"
#include "common/json/json.h"
#include "common/options/settings.h"
#include "replay/image/png_queue.h"
#include "replay/questions/picture/folder.h"

bool parse_buffer_choice(const char *text, struct buffer_choice *choice, struct error *error)
{
    int index;
    if (!parse_choice(text, "buffer", buffer_names, LENGTH(buffer_names), &index, error))
        return fail(error, "unknown buffer '%s'; use color, color0 to color15, depth or stencil", text);
    *choice = index < ASPECT_COUNT ? (struct buffer_choice){GL_COLOR + index, -1}
                                   : (struct buffer_choice){GL_COLOR, index - ASPECT_COUNT};
    return true;
}

bool dump_request_parse(const struct options *options, struct dump_request *request, struct error *error)
{
    const char *buffer = options_get(options, "buffer"), *overlay = options_get(options, "overlay");
    *request = (struct dump_request){.buffer = {0, -1}, .keep_alpha = options_get(options, "alpha")};
    return (!buffer || parse_buffer_choice(buffer, &request->buffer, error) || option_blame("buffer", error)) &&
           (!overlay || overlay_parse(overlay, &request->overlay, error) || option_blame("overlay", error)) &&
           view_parse(options, &request->view, error);
}

static cJSON *describe_place(const struct capture_file *capture, struct place place)
{
    cJSON *item = cJSON_CreateObject();
    if (place.kind == PLACE_DRAW)
        json_add_count(item, "draw", place.number);
    if (place.kind == PLACE_DRAW || place.kind == PLACE_CALL)
        json_add_count(item, "call", place_call(capture, place));
    return item;
}

void dump_describe_target(const struct target_picture *target, cJSON *description)
{
    json_add_count(description, "width", target->pixels.width);
    json_add_count(description, "height", target->pixels.height);
    json_add_text(description, "buffer", attachment_name(attachment_point(target->aspect, target->color_attachment)));
    json_add_count(description, target->surface ? "surface" : "framebuffer", target->surface ?: target->framebuffer);
    cJSON_AddBoolToObject(description, "approximate", target->approximate);
}

/* The replay stands at the place. */
static cJSON *read_picture(struct inspector *inspector, struct place place, const struct dump_request *request,
                           struct picture *picture, struct error *error)
{
    struct target_picture target;
    if (!replay_read_target(inspector->replay, request->buffer, &target, error))
        return NULL;
    cJSON *item = describe_place(inspector->capture, place);
    dump_describe_target(&target, item);
    view_render(&request->view, &target.pixels, request->keep_alpha, picture, item);
    pixels_finish(&target.pixels);
    if (!request->overlay || overlay_paint(inspector, request->overlay, place, request->buffer, picture, item, error))
        return item;
    picture_finish(picture);
    return json_discard(item);
}

static bool go_to(struct inspector *inspector, struct place *place, const struct dump_request *request,
                  struct error *error)
{
    return place_check(inspector->capture, *place, error) &&
           overlay_check_place(inspector, request->overlay, place, error) && inspector_replay(inspector, error) &&
           place_seek(inspector->replay, inspector->capture, *place, error);
}

cJSON *dump_place(struct inspector *inspector, struct place place, const struct dump_request *request,
                  struct picture *picture, struct error *error)
{
    return go_to(inspector, &place, request, error) ? read_picture(inspector, place, request, picture, error) : NULL;
}

cJSON *dump_place_to_file(struct inspector *inspector, struct place place, const struct dump_request *request,
                          const char *path, struct error *error)
{
    AUTO(picture_finish) struct picture picture = {0};
    cJSON *item = dump_place(inspector, place, request, &picture, error);
    if (!item || !picture_write_png(&picture, path, error))
        return json_discard(item);
    json_add_text(item, "path", path);
    return item;
}

/* A file that fails leaves its error in the queue. */
static bool dump_one_of_all(struct inspector *inspector, uint64_t draw, const struct dump_request *request,
                            const char *folder, struct png_queue *queue, cJSON *items, struct error *error)
{
    struct place place = {PLACE_DRAW, draw};
    struct picture picture;
    if (!go_to(inspector, &place, request, error))
        return false;
    cJSON *item = read_picture(inspector, place, request, &picture, error);
    if (!item) {
        item = describe_place(inspector->capture, place);
        json_add_text(item, "skipped", error->text);
        return cJSON_AddItemToArray(items, item);
    }
    int digits = snprintf(NULL, 0, "%zu", inspector->capture->index.draw_calls.count - 1);
    AUTO_FREE char *path = text_format("%s/draw-%0*" PRIu64 ".png", folder, digits < 4 ? 4 : digits, draw);
    json_add_text(item, "path", path);
    cJSON_AddItemToArray(items, item);
    return png_queue_add(queue, &picture, path);
}

cJSON *dump_each_draw(struct inspector *inspector, const struct dump_request *request, const char *folder,
                      struct error *error)
{
    struct capture_file *capture = inspector->capture;
    if (request->overlay == OVERLAY_OVERDRAW) {
        error_set(error, "--overlay overdraw shows a whole pass; give one of its draws, not all");
        return NULL;
    }
    if (!place_check(capture, (struct place){PLACE_DRAW, 0}, error))
        return NULL;
    earlier_pictures earlier = {0};
    bool is_going = picture_folder_open(folder, &earlier, error);
    cJSON *items = cJSON_CreateArray();
    struct png_queue *queue = png_queue_create();
    for (uint64_t draw = 0; is_going && draw < capture->index.draw_calls.count; draw++)
        is_going = dump_one_of_all(inspector, draw, request, folder, queue, items, error);
    is_going &= png_queue_close(queue, error);
    picture_folder_close(&earlier, is_going);
    return is_going ? items : json_discard(items);
}
