/* A capture, and all that reads one without a driver. tests/e2e/test_hostile.py goes on to the driver. */
#include "analysis/export/c/export_c.h"
#include "analysis/export/profile/export_profile.h"
#include "replay/file/listing.h"
#include "replay/questions/question.h"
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
    struct inspector *inspector = inspector_open(path, &(struct replay_options){0}, &error);
    if (!inspector)
        return 0;
    cJSON_Delete(capture_info(inspector->capture, &error));
    for (const struct question *const *each = (const struct question *[]){&outline_question, &calls_question, NULL};
         *each; each++)
        cJSON_Delete(question_ask(*each, inspector, &(struct asking){.options.specs = (*each)->options}, &error));
    struct call_filter filter;
    if (call_filter_parse(&filter, NULL, &none, &error))
        capture_list_setup(inspector->capture, &filter, drop, NULL, &error);
    call_filter_finish(&filter);
    inspector_close(inspector);
    cJSON_Delete(export_perfetto(path, "/dev/null", &none, &error));
    cJSON_Delete(export_c(path, "exported", &none, &error));
    return 0;
}
