/* Finds a source file, and tells whether it is still the one that was compiled. */
#pragma once

#include "common/base/text.h"
#include "common/options/options.h"
#include "profiler/profile.h"

enum source_state { SOURCE_SAME, SOURCE_MAYBE_CHANGED, SOURCE_CHANGED, SOURCE_MISSING };

struct source_file {
    char *path; /* where the file was found, or else its path at build time */
    struct text_file text;
    enum source_state state;
};

/* Applies each --source-map option: either OLD=NEW, or a folder in which the end of the path is looked up. */
void source_file_open(struct source_file *file, const struct profile *profile, const struct source *source,
                      const struct module *module, const struct options *options);
void source_file_close(struct source_file *file);
