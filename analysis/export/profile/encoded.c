#include "analysis/export/profile/parts.h"

#include <errno.h>

#include "common/base/files.h"
#include "profiler/report/caveats.h"

bool export_write(const char *path, const struct bytes *contents, struct error *error)
{
    return file_replace(path, contents->data, contents->size) ||
           fail(error, "cannot write %s: %s; choose another place", path, strerror(errno));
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
