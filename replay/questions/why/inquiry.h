/* What is found out about one draw, as the files of this folder share it. */
#pragma once

#include "common/json/json.h"
#include "replay/model/outline/outline.h"
#include "replay/model/state_history/walk.h"
#include "replay/questions/question.h"
#include "replay/questions/trial/snapshot.h"
#include "replay/questions/why/incomplete.h"

/* A pixel that shows the finding, in the target of a call or in the picture of a frame. */
struct example_pixel {
    const char *place; /* "call" or "frame"; NULL if there is no such pixel */
    uint64_t number;
    struct position position;
};

struct inquiry {
    struct inspector *inspector;
    struct trial_set trials;
    struct replay *replay;
    const struct gl_dispatch *gl;
    struct walk walk;        /* has followed the draw */
    struct walk walk_to_end; /* made on first use */
    const struct outline *outline;
    uint64_t call;
    const struct usage_event *event; /* NULL if the draw uses nothing */
    incomplete_list incomplete;
    cJSON *answer;

    enum reason reason;
    bool in_doubt;
    struct bytes explanation;
    const char *advice;
    int64_t call_to_fix; /* or BEFORE_CAPTURE or NO_CALL */
    struct example_pixel pixel;
    ARRAY(uint64_t) cited;
    ARRAY(char *) phrases;
};

/* report.c. The texts that these return last as long as the inquiry. */

#define phrase(inquiry, ...) keep_phrase(inquiry, text_format(__VA_ARGS__))
const char *keep_phrase(struct inquiry *inquiry, char *text);

/* These format a sentence and add it to the explanation. `doubt` also makes the answer inconclusive. */
#define say(inquiry, ...) add_sentence(inquiry, phrase(inquiry, __VA_ARGS__))
#define doubt(inquiry, ...) (say(inquiry, __VA_ARGS__), (inquiry)->in_doubt = true)
void add_sentence(struct inquiry *inquiry, const char *text);

void advise(struct inquiry *inquiry, int64_t call_to_fix, const char *advice);

/* "1,204 fragments". */
const char *counted(struct inquiry *inquiry, uint64_t count, const char *noun);

/* "draw 12" or "call 31". The answer then lists the call. */
const char *cite(struct inquiry *inquiry, uint64_t call);

/* The call that set this state in the draw's context, and the same in words: "set by call 31", "set before the
 * capture" or "the default". */
int64_t setter_of(struct inquiry *inquiry, GLenum pname, uint32_t index);
const char *origin(struct inquiry *inquiry, int64_t setter);

static inline const char *origin_text(struct inquiry *inquiry, GLenum pname)
{
    return origin(inquiry, setter_of(inquiry, pname, 0));
}

/* Adds the reason, explanation, fix and cited calls to the answer. */
bool report_write(struct inquiry *inquiry, struct error *error);
void report_finish(struct inquiry *inquiry);

/* The functions below set `reason` if they find one. Those that return a bool return false on failure. */

/* refusal.c: explains a draw that GL did not run. The replay stands before it. */
enum reason refusal_reason(struct replay *replay, const struct record *draw);
void explain_refusal(struct inquiry *inquiry, const struct record *draw);

/* stages.c: explains a draw that has no sample left after a test. */
bool explain_loss(struct inquiry *inquiry, enum fragment_test test, struct error *error);

/* depth_stencil.c: the same for the depth and stencil tests. `position` is a pixel that fails, or NULL. */
bool explain_depth_or_stencil(struct inquiry *inquiry, enum fragment_test test, const char *fragments,
                              const struct position *position, struct error *error);

/* output.c: finds whether a mask or blending is why fragments that pass change no colour. */
bool judge_output(struct inquiry *inquiry, struct error *error);
bool has_color_buffer(struct replay *replay, struct target target);

/* fate.c: follows what the draw leaves behind to the picture. `loss` is TEST_COUNT if samples get through. */
bool judge_fate(struct inquiry *inquiry, enum fragment_test loss, struct error *error);

/* survey.c: adds the draws that add nothing. */
bool survey_draws(struct inspector *inspector, cJSON *answer, struct error *error);

/* sampling.c: reports incomplete textures, once the draw has its reason. */
bool explain_sampling(struct inquiry *inquiry, struct error *error);
