/* A profile for other tools. Each takes the options of report/selection.h, and returns NULL on failure. */
#pragma once

#include "common/json/json.h"
#include "common/options/options.h"

/* One line for each stack, as flamegraph.pl and speedscope read them. */
cJSON *export_folded(const char *file, const char *path, const struct options *options, struct error *error);

/* pprof's profile.proto, with gzip. */
cJSON *export_pprof(const char *file, const char *path, const struct options *options, struct error *error);

/* Chrome's trace JSON, which Perfetto reads. It also takes a capture. */
cJSON *export_perfetto(const char *file, const char *path, const struct options *options, struct error *error);
