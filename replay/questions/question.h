/* A question about a capture: one function that returns JSON. A command and a word at the prompt are made from each. */
#pragma once

#include "common/options/options.h"
#include "replay/image/picture.h"
#include "replay/questions/inspector.h"

struct asking {
    struct options options; /* the question's own, and perhaps more */

    /* What does not fit JSON, such as a PNG or a CSV table. A command writes it to --output. */
    struct bytes attachment;
    const char *media_type;
};

/* Attaches it as a PNG of at most `size` pixels a side, and adds `shown_width` and `shown_height`. */
void asking_attach_picture(struct asking *asking, struct picture *picture, uint64_t size, cJSON *answer);

struct question {
    const char *name, *summary;

    /* Adds to `answer`, which has the capture's marks already. Later answers must not depend on its having run. */
    bool (*ask)(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error);

    const char *bare[2]; /* options that may be given by position, as in `pixel X Y` */
    struct option_spec options[MAX_OPTIONS];
};

/* clang-format off */
#define PLACE_OPTIONS {"draw", 0, "N", "at this draw"}, {"call", 0, "N", "at any call, such as a clear or a blit"}
/* clang-format on */

extern const struct question outline_question, state_question, shader_question, lint_question, resources_question,
    resource_question, mesh_question, picture_question, why_question, pixel_question, time_question, stack_question,
    calls_question;

/* Returns NULL if there is none of that name. */
const struct question *question_find(const char *name);

/* Returns NULL on failure. The caller finishes the attachment either way. */
cJSON *question_ask(const struct question *question, struct inspector *inspector, struct asking *asking,
                    struct error *error);
