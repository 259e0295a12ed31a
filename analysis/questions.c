#include "analysis/questions.h"

#include "profiler/file/file.h"
#include "profiler/report/caveats.h"
#include "replay/file/listing.h"

const struct question *const questions[] = {
    &outline_question, &calls_question,  &state_question,    &shader_question,  &resources_question, &resource_question,
    &mesh_question,    &why_question,    &pixel_question,    &time_question,    &lint_question,      &stack_question,
    &picture_question, &info_question,   &verify_question,   &edits_question,   &diagnose_question,  &compare_question,
    &report_question,  &source_question, &overview_question, &threads_question, &timeline_question,  NULL,
};

const struct question *question_find(const char *name)
{
    const struct question *const *question = questions;
    while (*question && strcmp((*question)->name, name) != 0)
        question++;
    return *question;
}

static bool ask_capture_info(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    (void)asking, (void)error;
    capture_describe_contents(inspector->capture, answer);
    return true;
}

static bool ask_profile_info(struct open_profile *opened, const struct options *options, cJSON *answer,
                             struct error *error)
{
    (void)options, (void)error;
    profile_describe_contents(opened->profile, answer);
    return true;
}

const struct question info_question = {
    .name = "info",
    .summary = "Say what a capture or a profile holds",
    .ask = ask_capture_info,
    .ask_profile = ask_profile_info,
    .cost = QUESTION_NO_REPLAY,
    .ignores_edits = true,
};

struct inspector *question_input_capture(struct question_input *input, struct error *error)
{
    if (!input->inspector)
        input->inspector =
            inspector_open(input->paths[0], &(struct replay_options){.ignore_needs = input->ignore_needs}, error);
    return input->inspector;
}

void question_input_close(struct question_input *input)
{
    inspector_close(input->inspector);
    input->inspector = NULL;
    open_profile_close(&input->profile);
}

static cJSON *ask_about_capture(const struct question *question, struct question_input *input, struct asking *asking,
                                struct error *error)
{
    struct inspector *inspector = question_input_capture(input, error);
    cJSON *answer = inspector ? capture_answer(inspector->capture) : NULL;
    if (!answer || !question->ask(inspector, asking, answer, error))
        return json_discard(answer);
    if (inspector->replay && !question->ignores_edits)
        replay_describe(inspector->replay, answer);
    return answer;
}

static cJSON *ask_about_profile(const struct question *question, struct question_input *input, struct asking *asking,
                                struct error *error)
{
    struct open_profile *opened = &input->profile;
    if (!opened->profile && !open_profile_read(opened, input->paths[0], input->paths[1], error))
        return NULL;
    cJSON *answer = profile_answer(opened->profile);
    return question->ask_profile(opened, &asking->options, answer, error) ? answer : json_discard(answer);
}

cJSON *question_ask(const struct question *question, struct question_input *input, struct asking *asking,
                    struct error *error)
{
    bool is_about_profile = question->ask_profile && (!question->ask || profile_is_in(input->paths[0]));
    cJSON *answer = question->ask_input ? question->ask_input(input, asking, error)
                    : is_about_profile  ? ask_about_profile(question, input, asking, error)
                                        : ask_about_capture(question, input, asking, error);
    /* Another replay on this thread has taken away the current context of the inspector's. */
    if (question_has_own_replay(question) && input->inspector && input->inspector->replay)
        replay_invalidate(input->inspector->replay);
    return answer;
}

cJSON *question_ask_with(const struct question *question, struct question_input *input, const char *const *words,
                         struct error *error)
{
    struct asking asking = {.options.specs = question->options};
    for (; words && *words; words += 2)
        asking.options.values[options_find(&asking.options, words[0])] = words[1];
    cJSON *answer = question_ask(question, input, &asking, error);
    bytes_finish(&asking.attachment);
    return answer;
}

cJSON *answer_caveats(const cJSON *answer, const char *prefix, int most_marks)
{
    cJSON *lines = cJSON_CreateArray();
    int marks = cJSON_GetArraySize(json_at(answer, "marks"));
    if (json_optional_bool(answer, "cut_off"))
        json_append_line(lines, "%sthe file was cut off; only its complete part is used", prefix);
    if (json_optional_bool(answer, "partial"))
        json_append_line(lines, "%sthe capture is partial, so its replay may differ from what the program drew",
                         prefix);
    json_for_first(mark, json_at(answer, "marks"), most_marks)
        json_append_line(lines, "%s: %s: %s", json_string(mark, "fidelity"), json_string(mark, "subject"),
                         json_string(mark, "reason"));
    if (marks > most_marks)
        json_append_line(lines, "and %d more marks; `glspy info --json` lists them all", marks - most_marks);
    json_for_each_in(warning, json_at(answer, "warnings"))
        json_append_line(lines, "%s%s", prefix, warning->valuestring);
    return lines;
}

const char *verification_summary(const cJSON *answer)
{
    return json_number(answer, "checked") == 0 ? "inconclusive: there was no picture or read-back to compare"
           : json_number(answer, "mismatched") > 0
               ? "{mismatched} of {checked} pictures and read-backs differ from the program's own"
               : "{checked} of {checked} pictures and read-backs match the program's own";
}
