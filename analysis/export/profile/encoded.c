#include "analysis/export/profile/parts.h"

#include "profiler/report/caveats.h"
#include "common/base/output/output_file.h"

bool export_write(const char *path, const struct bytes *contents, struct error *error)
{
    return output_file_write(path, NULL, contents->data, contents->size, 0, error);
}

cJSON *export_encoded(const char *file, const char *path, const struct options *options,
                      void (*encode)(struct study *study, const struct selection *selection, struct bytes *out),
                      struct error *error)
{
    struct study study;
    struct selection selection = {0};
    struct bytes out = {0};
    cJSON *answer = NULL;
    if (study_open(&study, file, NULL, error) && selection_init(&selection, study.profile, options, error)) {
        encode(&study, &selection, &out);
        answer = export_write(path, &out, error) ? profile_answer(study.profile) : NULL;
    }
    bytes_finish(&out);
    selection_finish(&selection);
    study_close(&study);
    return answer;
}
