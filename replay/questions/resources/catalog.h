/* The textures, renderbuffers and buffers that the replay holds at one place. */
#pragma once

#include "replay/engine/replay.h"
#include "replay/model/outline/parts.h"
#include "replay/model/usage/usage.h"
#include "replay/questions/place.h"
#include "replay/questions/question.h"

/* clang-format off */
#define CATALOG_OPTIONS \
    {"draw", 0, "N", "just after this draw"}, \
    {"call", 0, "N", "just after any call"}, \
    {"frame", 0, "N", "at the end of this frame (the default: the last frame)"}
/* clang-format on */

struct resource {
    enum gl_object_kind kind;
    const struct replay_object *object; /* lasts until the replay moves */
    const struct entity *entity;        /* the same as the outline has it */
    uint32_t context, group;            /* the context is one that can reach it */
    const char *label;
    const struct usage_object *used; /* NULL if no call uses it */
    struct buffer_info buffer;
    uint64_t bytes;
    bool size_is_known;
    const struct resource *owner; /* of its memory, if that is another's */
};

struct catalog {
    struct inspector *inspector;
    struct replay *replay;
    const struct outline *outline;
    const struct usage *usage;
    struct place place;
    uint64_t calls_done, last_call;
    ARRAY(struct resource) resources; /* by share group, kind and name */
};

/* Goes to the place that CATALOG_OPTIONS give. Call catalog_finish even if this fails. */
bool catalog_start(struct catalog *catalog, struct inspector *inspector, const struct options *options,
                   struct error *error);
void catalog_finish(struct catalog *catalog);

/* By `texture:3`, by a label, or by an id. Returns NULL unless exactly one fits. */
const struct resource *catalog_find(const struct catalog *catalog, const char *text, struct error *error);

/* Makes a context current that can reach it. */
bool catalog_enter(struct catalog *catalog, const struct resource *resource, struct error *error);

/* What its format needs for a level, or for one face of it; 0 if the format is unknown. A driver may pad it. */
uint64_t level_bytes(const struct shape *shape, const struct level *level);

/* describe.c: adds the keys that replay/questions/resources/list.c gives for a resource. */
void resource_describe(const struct resource *resource, cJSON *item);

/* "+x" to "-z". */
extern const char *const face_names[CUBE_FACES];

/* image.c and buffer.c: the two halves of `resource`. They add to the answer and make the attachment. */
bool resource_read_image(struct catalog *catalog, const struct resource *resource, struct asking *asking, cJSON *answer,
                         struct error *error);
bool resource_read_buffer(struct catalog *catalog, const struct resource *resource, struct asking *asking,
                          cJSON *answer, struct error *error);
