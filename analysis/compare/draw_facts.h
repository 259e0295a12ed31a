/* What is compared of each draw, in a form small enough to keep for all of them. One replay gathers it. */
#pragma once

#include "common/base/array.h"
#include "common/base/map.h"
#include "replay/questions/inspector.h"

/* A piece of state that is not at its default, or a shader, whose `text` is its source. */
struct setting {
    const char *stage, *group, *name, *text;
    const char *key;    /* the first three in one */
    const char *object; /* "texture 3" if the text only names that, and it has no label; or NULL */
    const char *same;   /* the text without an object's number */
    bool is_shader;
};

struct draw_facts {
    uint64_t call;
    const char *text, *labels; /* of the call, and of the objects that it uses */
    uint64_t shaders_hash, vertex_shader_hash, state_hash;
    uint64_t picture_hash;               /* 0 if its target cannot be read */
    size_t first_setting, setting_count; /* by key */
};

struct capture_facts {
    ARRAY(struct draw_facts) draws;
    ARRAY(struct setting) settings;
};

/* `pool` keeps one copy of each text, by its hash, so that equal texts have the same address in both captures. */
bool capture_facts_init(struct capture_facts *facts, struct inspector *inspector, struct map *pool,
                        struct error *error);
void capture_facts_finish(struct capture_facts *facts);
