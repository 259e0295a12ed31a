/* A place in a capture: a draw, any other call, or the end of a frame. */
#pragma once

#include "common/options/options.h"
#include "replay/engine/replay.h"

enum place_kind { PLACE_LAST_FRAME, PLACE_FRAME, PLACE_DRAW, PLACE_CALL };

struct place {
    enum place_kind kind;
    uint64_t number;
};

/* From whichever of --frame, --draw and --call is given; with none, the end of the last frame. The place is checked
 * too. */
bool place_parse(struct capture_file *capture, const struct options *options, struct place *place, struct error *error);

/* Whether --draw or --call is given. */
static inline bool place_call_is_given(const struct options *options)
{
    return options_get(options, "draw") || options_get(options, "call");
}

/* The call that --draw or --call names. One of them must be given. */
bool place_parse_call(struct capture_file *capture, const struct options *options, uint64_t *call, struct error *error);

/* Fails, naming the range, if the capture has no such place. Needs no driver. */
bool place_check(struct capture_file *capture, struct place place, struct error *error);

/* The call of a checked PLACE_DRAW or PLACE_CALL. */
uint64_t place_call(const struct capture_file *capture, struct place place);

/* The record that ends a PLACE_FRAME or PLACE_LAST_FRAME: its picture, or its last call that rendered; or -1. */
int64_t place_final_record(const struct capture_index *index, struct place place);

/* Goes to just after it. */
bool place_seek(struct replay *replay, struct capture_file *capture, struct place place, struct error *error);
