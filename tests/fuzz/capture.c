/* A capture, and all that reads one without a driver. tests/e2e/test_hostile.py goes on to the driver. */
#include "analysis/export/c/export_c.h"
#include "analysis/export/profile/export_profile.h"
#include "analysis/questions.h"
#include "replay/questions/outline/listing.h"
#include "tests/fuzz/fuzz.h"

static void drop(cJSON *call, void *unused)
{
    (void)unused;
    cJSON_Delete(call);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_glspy_file(data, size);
    const struct options none = {.specs = &(struct option_spec){0}};
    struct error error;
    struct question_input input = {.paths = {path}};
    struct inspector *inspector = question_input_capture(&input, &error);
    if (!inspector)
        return 0;
    for (const struct question *const *each = questions; *each; each++)
        if ((*each)->ask && (*each)->cost == QUESTION_NO_REPLAY)
            cJSON_Delete(question_ask_with(*each, &input, NULL, &error));
    struct call_filter filter;
    if (call_filter_parse(&filter, NULL, &none, &error))
        capture_list_setup(inspector->capture, &filter, drop, NULL, &error);
    call_filter_finish(&filter);
    question_input_close(&input);
    cJSON_Delete(export_perfetto(path, "/dev/null", &none, &error));
    cJSON_Delete(export_c(path, "exported", &none, &error));
    return 0;
}
