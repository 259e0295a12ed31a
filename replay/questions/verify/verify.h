/* Replays a whole capture, and can compare it with what the program itself got. */
#pragma once

#include "replay/questions/question.h"

/* Adds `frames`, `checked`, `mismatched`, `inconclusive` and `differences`. With `verifying`, this is verify_question,
 * which attaches a PNG of where the first differing picture differs. Without it nothing is checked, and the answer
 * has `ms_per_frame`. */
bool replay_whole(struct capture_file *capture, bool ignore_needs, struct asking *verifying, cJSON *answer,
                  struct error *error);

/* Reads --loop, and leaves `loops` alone if it is absent. */
bool replay_parse_loops(const struct options *options, uint64_t *loops, struct error *error);
