/* The folder of an export. Its files take the place of an earlier export's all together, and only if the user has
 * edited none of those, which a list of checksums in the folder tells. */
#pragma once

#include "common/base/array.h"
#include "common/base/output/output_file.h"
#include "common/base/text.h"

struct export_folder {
    const char *path;
    struct text_file earlier; /* the earlier export's list */
    ARRAY(struct new_file {
        char *name;
        struct output_file file;
    })
    files;
    bool has_failed; /* once it has, nothing more is written */
    struct error error;
};

/* Creates the folder. Fails if it holds files, but no export. End with export_folder_close either way. */
void export_folder_open(struct export_folder *folder, const char *path);

/* Returns a descriptor for the caller to write to and close, or -1. */
int export_folder_add(struct export_folder *folder, const char *name);
void export_folder_write(struct export_folder *folder, const char *name, const void *data, size_t size);

/* Notes that writing failed, with the cause in errno. */
void export_folder_fail(struct export_folder *folder);

/* If the export is whole, puts its files in place and removes what is left of the earlier one. Otherwise it leaves the
 * folder as it was, and returns false. `error` is set only if the folder has failed. */
bool export_folder_close(struct export_folder *folder, bool is_whole, struct error *error);
