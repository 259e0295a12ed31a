/* A profile, and every question about it. */
#include "analysis/export/profile/export_profile.h"
#include "analysis/questions.h"
#include "tests/fuzz/fuzz.h"

static void ask(struct question_input *input, const struct question *question, const char *name, const char *value)
{
    cJSON_Delete(question_ask_with(question, input, (const char *[]){name, value, NULL}, &(struct error){0}));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_glspy_file(data, size);
    const struct options none = {.specs = &(struct option_spec){0}};
    struct question_input input = {0};
    struct error error;
    if (open_profile_read(&input.profile, path, NULL, &error)) {
        ask(&input, &report_question, "tree", "bottom-up");
        ask(&input, &report_question, "slowest", "");
        ask(&input, &source_question, NULL, NULL);
        ask(&input, &overview_question, NULL, NULL);
        ask(&input, &threads_question, NULL, NULL);
        ask(&input, &timeline_question, NULL, NULL);
        cJSON_Delete((size % 3 == 0   ? export_folded
                      : size % 3 == 1 ? export_pprof
                                      : export_perfetto)(path, "/dev/null", &none, &error));
    }
    question_input_close(&input);
    return 0;
}
