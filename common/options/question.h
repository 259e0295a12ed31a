/* A question is a function that returns JSON, with its name and options. A command, a word at the prompt of `step`
 * and a route of the viewer are all made from this one definition. analysis/questions.h lists them and asks them. */
#pragma once

#include "common/base/bytes.h"
#include "common/options/options.h"

struct cJSON;
struct inspector;
struct open_profile;
struct question_input;

/* One use of a question: its options, and the parts of its answer that are not JSON. */
struct asking {
    struct options options; /* the question's own, and perhaps those of its command */

    /* A file that goes with the answer, such as a PNG or a CSV table. A command writes it to --output. */
    struct bytes attachment;
    const char *media_type;

    bool check_failed;    /* the question was answered, but what it checks does not hold; a command then exits with 1 */
    bool checked_nothing; /* it found nothing to check, so the check cannot pass; a command then exits with 2 */
};

/* The viewer asks each kind in a separate process, so that a slow question does not hold up a quick one. */
enum question_cost {
    QUESTION_ONE_PLACE,   /* replays up to one call */
    QUESTION_NO_REPLAY,   /* only reads the file, so it works even where the driver crashes */
    QUESTION_WHOLE_FRAME, /* goes over every draw */
    QUESTION_BY_PLACE,    /* QUESTION_ONE_PLACE with --draw or --call, and otherwise QUESTION_WHOLE_FRAME */
    QUESTION_UNBOUNDED,   /* takes as long as it needs, in a process that ends with it */
};

struct question {
    const char *name, *summary;

    /* A question has one of these three functions, or the first two if it suits both kinds of file. The first two add
     * to `answer`, which already has the file's warnings. The third opens what it needs and returns the answer, or
     * NULL. Later answers must not depend on a question's having been asked. */
    bool (*ask)(struct inspector *inspector, struct asking *asking, struct cJSON *answer, struct error *error);
    bool (*ask_profile)(struct open_profile *opened, const struct options *options, struct cJSON *answer,
                        struct error *error);
    struct cJSON *(*ask_input)(const struct question_input *input, struct asking *asking, struct error *error);

    enum question_cost cost;
    bool takes_two_files;
    bool ignores_edits;  /* it does not use the inspector's replay, to which what-if edits apply */
    const char *bare[2]; /* options that may be given by position, as in `pixel X Y` */
    struct option_spec options[MAX_OPTIONS];
};

static inline bool question_has_own_replay(const struct question *question)
{
    return question->ignores_edits && question->cost != QUESTION_NO_REPLAY;
}
