/* The picture at a point of a capture. It is always rendered, never the stored one. */
#pragma once

#include "replay/image/view.h"
#include "replay/questions/overlay/overlay.h"

/* For the plain picture, set `color_attachment` to -1 and leave the rest zero. */
struct dump_request {
    struct buffer_choice buffer;
    bool keep_alpha;
    struct view view;
    enum overlay overlay;
};

/* clang-format off */
#define BUFFER_OPTION {"buffer", 0, "NAME", "color, colorK, depth or stencil (the default: the first that the target has)"}
#define DUMP_OPTIONS \
    BUFFER_OPTION, \
    {"alpha", 0, NULL, "keep the alpha channel"}, \
    {"overlay", 0, "NAME", "highlight, wireframe, changed, depth-test, stencil-test, or overdraw for the draw's pass"}, \
    VIEW_OPTIONS
/* clang-format on */

bool parse_buffer_choice(const char *text, struct buffer_choice *choice, struct error *error);

/* From those of DUMP_OPTIONS that there are. */
bool dump_request_parse(const struct options *options, struct dump_request *request, struct error *error);

/* Adds `width`, `height`, `buffer`, `framebuffer` or `surface`, and `approximate`. */
void dump_describe_target(const struct target_picture *target, cJSON *description);

/* Returns the picture's description: those keys, `draw` and `call`, and what view_render and overlay_paint add.
 * Returns NULL on failure; otherwise the caller finishes the picture. */
cJSON *dump_place(struct inspector *inspector, struct place place, const struct dump_request *request,
                  struct picture *picture, struct error *error);

/* As dump_place, into a PNG file. The description also has `path`. */
cJSON *dump_place_to_file(struct inspector *inspector, struct place place, const struct dump_request *request,
                          const char *path, struct error *error);

/* A PNG for each draw, in a folder that is made if need be. Returns an array of descriptions, in which a draw
 * that lacks the buffer has `skipped` and the reason. */
cJSON *dump_each_draw(struct inspector *inspector, const struct dump_request *request, const char *folder,
                      struct error *error);
