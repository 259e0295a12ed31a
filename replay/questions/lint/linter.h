/* The findings while they are being gathered, as the files of this folder share them. */
#pragma once

#include <inttypes.h>

#include "replay/model/outline/parts.h"
#include "replay/model/usage/usage.h"
#include "replay/questions/question.h"

/* In the order in which they are shown. One function may check several. */
#define RULES(X)                                                        \
    X(GL_ERROR, "gl-error", "error", lint_calls)                        \
    X(INCOMPLETE_TEXTURE, "incomplete-texture", "error", lint_textures) \
    X(FEEDBACK_LOOP, "feedback-loop", "error", lint_textures)           \
    X(FINISH, "finish", "slow", lint_stalls)                            \
    X(READ_BACK, "read-back", "slow", lint_stalls)                      \
    X(FENCE_WAIT, "fence-wait", "slow", lint_stalls)                    \
    X(BUFFER_IN_USE, "buffer-in-use", "slow", lint_stalls)              \
    X(TEXTURE_IN_USE, "texture-in-use", "slow", lint_stalls)            \
    X(COMPILE, "compile-in-frame", "slow", lint_calls)                  \
    X(MISSING_MIPMAPS, "missing-mipmaps", "slow", lint_textures)        \
    X(REDUNDANT_STATE, "redundant-state", "waste", lint_calls)          \
    X(BATCHABLE_DRAWS, "batchable-draws", "waste", lint_batches)        \
    X(MISSING_CLEAR, "missing-clear", "tiling", lint_tiling)            \
    X(MISSING_INVALIDATE, "missing-invalidate", "tiling", lint_tiling)

#define RULE_ID(id, name, severity, check) RULE_##id,
enum rule { RULES(RULE_ID) RULE_COUNT };

struct finding {
    enum rule rule;
    const struct entity *object; /* or NULL */
    char *message;
    const char *fix;
    ARRAY(uint64_t) calls;
};

struct linter {
    struct inspector *inspector;
    const struct outline *outline;
    const struct usage *usage;
    bool wants[RULE_COUNT];
    cJSON *answer; /* for notes */
    ARRAY(struct finding *) findings;
    struct map by_subject;
};

/* findings.c */

/* Adds the call to the finding about this object and variant, which is made if need be. */
struct finding *lint_report(struct linter *linter, enum rule rule, const struct entity *object, uint64_t variant,
                            uint64_t call);

/* Does nothing if it has a message already, so that a finding tells of its first call. */
#define finding_explain(finding, fix, ...) finding_take_message(finding, fix, text_format(__VA_ARGS__))
void finding_take_message(struct finding *finding, const char *fix, char *message);

/* The object that a use is of, or NULL for a surface or a default texture. */
const struct entity *lint_object(const struct use *use);

/* "draw 3" or "call 40". */
#define event_text(event) \
    ((event)->draw >= 0 ? SHORT_TEXT("draw %" PRId64, (event)->draw) : SHORT_TEXT("call %" PRIu64, (event)->call))

/* Each of these reads the whole capture. They fail on damage, and the last also if the replay does. */
bool lint_calls(struct linter *linter, struct error *error);
bool lint_batches(struct linter *linter, struct error *error);
bool lint_stalls(struct linter *linter, struct error *error);
bool lint_tiling(struct linter *linter, struct error *error);
bool lint_textures(struct linter *linter, struct error *error);
