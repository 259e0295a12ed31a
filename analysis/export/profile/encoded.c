#include "analysis/export/profile/parts.h"

#include "profiler/report/caveats.h"
#include "common/base/output/output_file.h"

bool export_write(const char *path, const struct bytes *contents, struct error *error)
{
    return output_file_write(path, NULL, contents->data, contents->size, 0, error);
}

cJSON *export_encoded(const char *file, const char *path, const struct options *options,
                      void (*encode)(struct open_profile *opened, const struct selection *selection, struct bytes *out),
                      struct error *error)
{
    struct open_profile opened;
    struct selection selection = {0};
    struct bytes out = {0};
    cJSON *answer = NULL;
    if (open_profile_read(&opened, file, NULL, error) && selection_init(&selection, opened.profile, options, error)) {
        encode(&opened, &selection, &out);
        answer = export_write(path, &out, error) ? profile_answer(opened.profile) : NULL;
    }
    bytes_finish(&out);
    selection_finish(&selection);
    open_profile_close(&opened);
    return answer;
}
