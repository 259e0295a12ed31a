/* A profile, and every question about it. */
#include "analysis/export/profile/export_profile.h"
#include "profiler/question.h"
#include "tests/fuzz/fuzz.h"

static void ask(struct study *study, const struct profile_question *question, const char *name, const char *value)
{
    struct options options = {.specs = question->options};
    if (name)
        options.values[options_find(&options, name)] = value;
    cJSON_Delete(profile_question_ask(question, study, &options, &(struct error){0}));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_glspy_file(data, size);
    const struct options none = {.specs = &(struct option_spec){0}};
    struct study study;
    struct error error;
    if (study_open(&study, path, NULL, &error)) {
        ask(&study, &report_question, "tree", "bottom-up");
        ask(&study, &report_question, "slowest", "");
        ask(&study, &source_question, NULL, NULL);
        ask(&study, &overview_question, NULL, NULL);
        ask(&study, &threads_question, NULL, NULL);
        ask(&study, &timeline_question, NULL, NULL);
        cJSON_Delete((size % 3 == 0   ? export_folded
                      : size % 3 == 1 ? export_pprof
                                      : export_perfetto)(path, "/dev/null", &none, &error));
    }
    study_close(&study);
    return 0;
}
