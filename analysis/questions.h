/* Every question, and the one way to ask it. The command line, the viewer's worker and the exports all come here. */
#pragma once

#include "analysis/launch.h"
#include "profiler/question.h"
#include "replay/questions/question.h"

/* What questions are asked about. A file is opened by the first question that needs it, and stays open for the next. */
struct question_input {
    const char *paths[2]; /* a capture or a profile; then the file to compare it with, or the program of a gmon.out */
    bool ignore_needs;    /* replay even if the driver lacks what the capture uses */

    /* In place of a file, `diagnose` takes a program to start, or a process and the timeout for its first reply. */
    struct launch *launch;
    pid_t pid;
    double timeout_s;
    void (*progress)(double spent_s, double limit_s); /* may be NULL */

    struct inspector *inspector;
    struct open_profile profile;
};

/* Opens the capture unless it is open. Returns NULL on failure. */
struct inspector *question_input_capture(struct question_input *input, struct error *error);
void question_input_close(struct question_input *input);

extern const struct question info_question, diagnose_question, compare_question;

/* All of them, with NULL behind the last. An abbreviation at the prompt means the first that it fits. */
extern const struct question *const questions[];

/* Returns NULL if there is none of that name. */
const struct question *question_find(const char *name);

/* Returns NULL on failure. The caller finishes the attachment either way. */
cJSON *question_ask(const struct question *question, struct question_input *input, struct asking *asking,
                    struct error *error);

/* The same without an attachment. `words` are pairs of an option's name and its value, with NULL behind them. */
cJSON *question_ask_with(const struct question *question, struct question_input *input, const char *const *words,
                         struct error *error);

/* What limits the trust in any answer, as an array of sentences: `cut_off`, `partial`, `marks` and `warnings`.
 * A mark starts with its fidelity, and the others with the prefix. */
cJSON *answer_caveats(const cJSON *answer, const char *prefix, int most_marks);

/* The outcome of verify_question in a sentence, as a template (common/json/template.h) for its answer. */
const char *verification_summary(const cJSON *answer);
