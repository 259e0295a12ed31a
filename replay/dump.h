/* The picture at a point of a capture. It is always rendered, never the stored one. */
#pragma once

#include "replay/picture.h"
#include "replay/place.h"

struct dump_request {
    struct buffer_choice buffer;
    bool keep_alpha;
};

/* clang-format off */
#define DUMP_OPTIONS \
    {"buffer", 0, "NAME", "color, colorK, depth or stencil (the default: the first that the target has)"}, \
    {"alpha", 0, NULL, "keep the alpha channel"}
/* clang-format on */

bool parse_buffer_choice(const char *text, struct buffer_choice *choice, struct error *error);

/* From DUMP_OPTIONS. */
bool dump_request_parse(const struct options *options, struct dump_request *request, struct error *error);

/* Returns the picture's description: `draw`, `call`, `width`, `height`, `buffer`, `framebuffer` or `surface`,
 * `approximate`, and for depth and stencil `range`. Returns NULL on failure; otherwise the caller finishes the picture.
 */
cJSON *dump_picture(struct replay *replay, struct capture_file *capture, struct place place,
                    const struct dump_request *request, struct picture *picture, struct error *error);

/* As dump_picture, into a PNG file. The description also has `path`. */
cJSON *dump_to_file(struct replay *replay, struct capture_file *capture, struct place place,
                    const struct dump_request *request, const char *path, struct error *error);

/* A PNG for each draw, in a folder that is made if need be. Returns an array of descriptions, in which a draw
 * that lacks the buffer has `skipped` and the reason. */
cJSON *dump_all_draws(struct replay *replay, struct capture_file *capture, const struct dump_request *request,
                      const char *folder, struct error *error);
