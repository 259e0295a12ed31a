/* Where the prompt of `step` stands, and its words. */
#pragma once

#include "analysis/questions.h"
#include "replay/questions/picture/dump.h"

struct stepper {
    struct question_input *input;
    struct inspector *inspector; /* the input's, as are the next two */
    struct capture_file *capture;
    struct replay *replay;
    struct dump_request request;
    uint64_t call;
    bool shows_pictures, quit;
    int warnings_shown;
    cJSON *steps; /* with --json, the answers so far; else NULL */
};

static inline uint64_t draw_count(const struct stepper *stepper)
{
    return stepper->capture->index.draw_calls.count;
}

static inline uint64_t draws_before(const struct stepper *stepper)
{
    return draws_before_call(stepper->capture, stepper->call);
}

static inline bool is_at_draw(const struct stepper *stepper)
{
    return call_is_draw(stepper->capture, stepper->call);
}

/* Goes to a draw or call, and shows it. */
bool stepper_go(struct stepper *stepper, struct place place, struct error *error);

/* Does what a line of input says. It changes the line. */
bool stepper_run_line(struct stepper *stepper, char *line, bool interactive, struct error *error);
