/* What if: changes that the executor makes as it replays, so that every question sees them. The capture never changes.
 *
 * Which calls an edit is for is a list with commas of N or N-M (draws), program:N, call:N, call:N-M, or all.
 * replay/model/naming.h has the other ways to name a program.
 * Each change of the list is tried on the whole capture first. If an edit reaches no draw, or the driver refuses it,
 * nothing changes. Otherwise the replay is invalidated, and the inspector forgets what it has derived. */
#pragma once

#include "common/options/options.h"
#include "replay/engine/edits/edits.h"
#include "replay/questions/inspector.h"

/* Each value but that of --skip may end in @DRAWS, in place of --for. */
/* clang-format off */
#define EDIT_OPTIONS                                                                                           \
    {"skip", 0, "DRAWS...", "replay without these draws: 3, 5-9, program:2 or call:40"},                      \
    {"uniform", 0, "NAME=VALUE...", "replay with this value for a uniform, such as tint=1,0,0,1"},                 \
    {"set", 0, "STATE=VALUE...", "replay with other state, such as depth-test=off or blend-func=one,one"},      \
    {"use-shader", 0, "FILE...", "replay with this shader; write vertex=FILE if the extension gives no stage"}, \
    {"for", 0, "DRAWS", "limit --uniform, --set and --use-shader to these draws; VALUE@DRAWS limits one"}
/* clang-format on */

/* Adds those of EDIT_OPTIONS that are given: all of them or none. */
bool edits_add_options(struct inspector *inspector, const struct options *options, struct error *error);

/* `kind` is the name of one of the first four EDIT_OPTIONS, and `text` its value. `draws` may be NULL.
 * It takes the place of an earlier edit of the same thing for the same draws. */
bool edits_add(struct inspector *inspector, const char *kind, const char *text, const char *draws, struct error *error);

/* The same for a source in memory. `stage` is vertex, tess-control, tess-evaluation, geometry, fragment or compute. */
bool edits_add_shader(struct inspector *inspector, const char *stage, const char *source, const char *draws,
                      struct error *error);

/* If the last change failed because a shader does not build: its `name`, and the driver's log as `lines`
 * (see shader_log_lines). Otherwise NULL. */
const cJSON *edits_build_log(const struct inspector *inspector);

/* Fails if there is no such edit, or if the others do not work without it. */
bool edits_revert(struct inspector *inspector, uint64_t id, struct error *error);

/* Ids count up from 1. Reverting after 0 reverts all. */
uint64_t edits_last_id(const struct inspector *inspector);
void edits_revert_after(struct inspector *inspector, uint64_t id);
