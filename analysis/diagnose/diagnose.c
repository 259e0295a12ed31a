#include "analysis/diagnose/diagnose.h"

#include "analysis/diagnose/sampling.h"
#include "analysis/diagnose/top_draws.h"
#include "analysis/diagnose/top_functions.h"
#include "analysis/diagnose/wording.h"
#include "analysis/installation.h"
#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/json/json.h"
#include "replay/file/listing.h"

bool diagnosis_parse_limit(const struct options *options, struct diagnosis_request *request, struct error *error)
{
    request->limit_s = DIAGNOSIS_DEFAULT_LIMIT_S;
    return options_amount(options, "seconds", "s", &request->limit_s, error) &&
           ((request->limit_s >= DIAGNOSIS_LEAST_LIMIT_S && request->limit_s <= DIAGNOSIS_LONGEST_S) ||
            fail(error, "--seconds: give %d to %d", DIAGNOSIS_LEAST_LIMIT_S, DIAGNOSIS_LONGEST_S));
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
        describe_verdict(answer, &measurements);
        cJSON_AddItemToObject(answer, "top_draws", find_top_draws(&subject, &measurements.facts));
        cJSON_AddArrayToObject(answer, "warnings");
        cJSON_AddArrayToObject(answer, "top_functions");
        if (strcmp(json_string(answer, "bound"), "cpu") == 0 && !request->is_replay && !subject.control.ended) {
            add_top_functions(recorder, &subject, answer);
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

static cJSON *answer_or_fail(cJSON *answer, const struct diagnosis_request *request, struct error *error)
{
    if (add_diagnosis(answer, request, error))
        return answer;
    cJSON_Delete(answer);
    return NULL;
}

cJSON *diagnose(const struct diagnosis_request *request, struct error *error)
{
    return answer_or_fail(cJSON_CreateObject(), request, error);
}

cJSON *diagnose_capture(const char *path, bool ignore_needs, struct diagnosis_request request, struct error *error)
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
    cJSON *answer = self ? answer_or_fail(capture_answer(capture), &request, error) : NULL;
    if (self && !answer && launch.status && !launch.interrupted)
        error_set(error, "%s cannot be replayed here; see `glspy replay`", path);
    launch_finish(&launch);
    capture_close(capture);
    free(absolute);
    free(self);
    return answer;
}
