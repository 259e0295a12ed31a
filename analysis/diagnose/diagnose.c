#include "analysis/diagnose/diagnose.h"

#include "analysis/diagnose/measuring/sampling.h"
#include "analysis/diagnose/measuring/top_draws.h"
#include "analysis/diagnose/measuring/top_functions.h"
#include "analysis/diagnose/wording.h"
#include "analysis/installation.h"
#include "analysis/questions.h"
#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/json/json.h"

enum { DEFAULT_LIMIT_S = 30, LEAST_LIMIT_S = 2, LONGEST_S = 86400 };

bool diagnosis_parse_times(const struct options *options, struct diagnosis_request *request, struct error *error)
{
    request->limit_s = DEFAULT_LIMIT_S;
    return options_amount(options, "seconds", "s", &request->limit_s, error) &&
           ((request->limit_s >= LEAST_LIMIT_S && request->limit_s <= LONGEST_S) ||
            fail(error, "--seconds: give %d to %d", LEAST_LIMIT_S, LONGEST_S)) &&
           options_amount(options, "after", "s", &request->after_s, error) &&
           (request->after_s <= LONGEST_S || fail(error, "--after: give at most %d", LONGEST_S));
}

static void add_warnings(cJSON *answer, const struct subject *subject)
{
    if (subject->is_lost)
        json_add_line(answer, "warnings", "the diagnosis was cut short: %s", subject->why_lost.text);
    if (subject->status.overrides.active || subject->status.edited_programs)
        json_add_line(answer, "warnings",
                      "the verdict is about the program with the overrides and shader edits that it has now");
    if (subject->request->is_replay)
        json_add_line(answer, "warnings",
                      "a capture holds neither the program's own CPU time nor its display, so the verdict is about its "
                      "GL work alone");
}

static bool add_diagnosis(cJSON *answer, const struct diagnosis_request *request, struct error *error)
{
    struct subject subject;
    struct measurements measurements = {.facts = {.is_attached = !request->launch, .is_replay = request->is_replay}};
    struct recorder *recorder = top_functions_prepare(request, error);
    if (!recorder)
        return false;
    bool measured =
        subject_init(&subject, request, error) && (sample_experiments(&subject, &measurements) ||
                                                   fail(error, "no frame could be timed: %s", subject.why_lost.text));
    if (measured) {
        cJSON *top_draws = find_top_draws(&subject, &measurements.facts);
        enum cause cause = describe_verdict(answer, &measurements);
        cJSON_AddItemToObject(answer, "top_draws", top_draws);
        cJSON_AddArrayToObject(answer, "warnings");
        cJSON_AddArrayToObject(answer, "top_functions");
        if (cause_is_cpu(cause) && !request->is_replay && !subject.control.ended) {
            add_top_functions(recorder, &subject, measurements.facts.busiest_tid, answer);
            recorder = NULL;
        }
        json_add_count(answer, "pid", subject.control.pid);
        json_add_text(answer, "renderer", subject.status.text);
        int64_t whole_ms = (clock_now_ns() - subject.start_ns) / NS_PER_MS;
        cJSON_AddNumberToObject(answer, "seconds", (double)whole_ms / 1000);
        add_warnings(answer, &subject);
    }
    subject_finish(&subject);
    recorder_destroy(recorder);
    measurements_finish(&measurements);
    return measured;
}

/* Diagnoses a process that replays the capture's frames over and over. */
static cJSON *diagnose_capture(const char *path, bool ignore_needs, struct diagnosis_request request,
                               struct error *error)
{
    struct capture_file *capture = capture_open(path, error);
    char *self = capture ? installed_file("glspy", error) : NULL;
    char *absolute = path_absolute(path);
    char *command[] = {self, "replay", absolute, "--loop", "1000000000", ignore_needs ? "--force" : NULL, NULL};
    struct launch launch = {.command = command};
    launch_set(&launch, "QUIET", "1");
    launch_set(&launch, "FRAME_END", "swap");
    request.launch = &launch;
    request.is_replay = true;
    cJSON *answer = self ? capture_answer(capture) : NULL;
    if (answer && !add_diagnosis(answer, &request, error))
        answer = json_discard(answer);
    if (self && !answer && launch.status && !launch.interrupted)
        error_set(error, "%s cannot be replayed here; see `glspy replay`", path);
    if (answer && !top_draws_use_names_of(json_at(answer, "top_draws"), capture, error))
        answer = json_discard(answer);
    launch_finish(&launch);
    capture_close(capture);
    free(absolute);
    free(self);
    return answer;
}

static cJSON *ask_diagnose(const struct question_input *input, struct asking *asking, struct error *error)
{
    struct diagnosis_request request = {
        .launch = input->launch, .pid = input->pid, .timeout_s = input->timeout_s, .progress = input->progress};
    if (!diagnosis_parse_times(&asking->options, &request, error))
        return NULL;
    if (input->paths[0])
        return diagnose_capture(input->paths[0], input->ignore_needs, request, error);
    cJSON *answer = cJSON_CreateObject();
    return add_diagnosis(answer, &request, error) ? answer : json_discard(answer);
}

const struct question diagnose_question = {
    .name = "diagnose",
    .summary = "Find out by experiment what limits the frame rate of a program or a capture",
    .ask_input = ask_diagnose,
    .cost = QUESTION_UNBOUNDED,
    .ignores_edits = true,
    .options = {SECONDS_OPTION, {"after", 0, "SECONDS", "wait this long first, for the program to load"}},
};
