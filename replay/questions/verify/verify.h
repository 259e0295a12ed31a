/* Replays a whole capture, and can compare it with what the program itself got. */
#pragma once

#include "replay/file/capture_file.h"

struct verify_request {
    bool verify, ignore_needs;
    uint64_t loops;
    uint64_t tolerance;          /* in steps of 1/255, or of 1 for integers */
    const char *difference_path; /* for a PNG of the first picture that differs, or NULL */
};

/* The answer has `frames`, `ms_per_frame`, and with `verify` also `checked`, `mismatched`, `inconclusive` and
 * `differences`. Returns NULL on failure. */
cJSON *replay_whole(struct capture_file *capture, const struct verify_request *request, struct error *error);
