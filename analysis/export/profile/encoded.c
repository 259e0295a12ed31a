#include "analysis/export/profile/parts.h"

#include "profiler/report/caveats.h"

cJSON *export_encoded(const char *file, const char *path, const struct options *options,
                      void (*encode)(struct open_profile *opened, const struct selection *selection, struct bytes *out),
                      struct error *error)
{
    AUTO(open_profile_close) struct open_profile opened = {0};
    AUTO(selection_finish) struct selection selection = {0};
    AUTO_FREE struct bytes out = {0};
    if (!open_profile_read(&opened, file, NULL, error) || !selection_init(&selection, opened.profile, options, error))
        return NULL;
    encode(&opened, &selection, &out);
    return output_file_write(path, NULL, out.data, out.size, 0, error) ? profile_answer(opened.profile) : NULL;
}
