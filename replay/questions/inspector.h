/* An open capture with its replay, shared by all the questions that are asked about it. */
#pragma once

#include "replay/engine/replay.h"
#include "replay/model/outline/outline.h"
#include "replay/model/usage/usage.h"

struct inspector {
    struct capture_file *capture; /* its index has been read */
    struct replay_options options;
    struct replay *replay;   /* NULL until a question needs a driver */
    struct outline *outline; /* NULL until a question needs it */
    struct map kept;         /* the derived values, by the address of their struct derived */
};

/* Returns NULL on failure. */
struct inspector *inspector_open(const char *path, const struct replay_options *options, struct error *error);
void inspector_close(struct inspector *inspector);

/* Made on first use. Returns NULL if there is no driver that can replay the capture. */
struct replay *inspector_replay(struct inspector *inspector, struct error *error);

/* Made on first use. Returns NULL on damage. */
const struct outline *outline_get(struct inspector *inspector, struct error *error);

/* Made on first use, in a pass that draws nothing and invalidates the replay: ask for it before you seek.
 * Returns NULL on failure. */
const struct usage *usage_get(struct inspector *inspector, struct error *error);

static inline bool inspector_is_edited(const struct inspector *inspector)
{
    return inspector->replay && replay_is_edited(inspector->replay);
}

/* Something that is costly to work out and serves many questions. */
struct derived {
    void *(*create)(struct inspector *inspector, struct error *error); /* NULL on failure */
    void (*destroy)(void *value);                                      /* makes no GL call */
};

/* Made on first use, and kept until inspector_forget. */
void *inspector_derive(struct inspector *inspector, const struct derived *derived, struct error *error);
void inspector_forget(struct inspector *inspector);
