/* Chooses among a capture's calls. */
#pragma once

#include "common/options/options.h"
#include "replay/model/outline/parts.h"

/* clang-format off */
#define FILTER_OPTIONS                                                                                      \
    {"name", 0, "NAMES", "only these functions, such as glClear,glDraw* or uniform"},                       \
    {"object", 0, "KIND:N|LABEL", "only calls that name this object or reach it by a binding: texture:3"}, \
    {"range", 0, "N-M", "only the calls with these numbers"},                                               \
    {"frame", 0, "N|N-M", "only the calls of these frames"},                                                \
    {"search", 0, "TEXT", "only calls with this in their text, uniform or objects' labels"},       \
    {"errors", 0, NULL, "only calls that raised a GL error"}
/* clang-format on */

struct call_filter {
    struct range calls;
    bool leaves_out[CMD_COUNT];
    bool errors_only, has_object;
    struct map objects; /* by their addresses */
    const char *search;
};

/* From whichever of FILTER_OPTIONS are given. Call call_filter_finish even if this fails. */
bool call_filter_parse(struct call_filter *filter, const struct outline *outline, const struct options *options,
                       struct error *error);
void call_filter_finish(struct call_filter *filter);
void call_filter_keep_draws(struct call_filter *filter);

/* Finds the first call from `*call` on that passes. Returns false at the end, and on damage, which sets `failed` in
 * the reader's cursor. */
bool call_filter_next(const struct call_filter *filter, struct call_reader *reader, uint64_t *call,
                      struct error *error);
