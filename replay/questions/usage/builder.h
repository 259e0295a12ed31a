/* The pass that builds the graph, as the files of this folder share it. Each looks at a record before it runs. */
#pragma once

#include "replay/questions/inspector.h"

/* Where an object's first image or byte lies in its memory. */
struct alias {
    uint32_t memory;
    int level, layer;
};

/* What the pass knows of an object. */
struct node {
    uint32_t index;
    struct alias alias;
    const struct replay_object *object; /* held; NULL for a surface */
    bool is_sibling;                    /* of an EGLImage, until it gets new storage */
};

struct builder {
    struct replay *replay;
    const struct outline *outline;
    const struct gl_dispatch *gl;
    struct usage *usage;
    struct usage_event event; /* is added with its first use */
    ARRAY(struct node *) nodes;
    ARRAY(uint32_t) used_objects; /* for each use, the index of its object */
    struct map by_name;           /* nodes, by the replay's names */
    struct map images;            /* aliases, by an EGLImage's number */
    struct map conditions;        /* query nodes, by context */
};

/* nodes.c */

/* These take the replay's names, and give NULL for none. */
struct node *node_of(struct builder *builder, enum gl_object_kind kind, GLuint name);
struct node *node_of_surface(struct builder *builder, uint32_t surface);

/* `target` is a texture's, a buffer's or GL_RENDERBUFFER. */
struct node *node_bound(struct builder *builder, GLenum target);
struct node *node_captured(struct builder *builder, enum gl_object_kind kind, GLuint captured_name);

const struct shape *node_shape(const struct node *node);

/* Levels and layers count in the node. Does nothing without a node. */
void use_add(struct builder *builder, struct node *node, struct use use);

/* A use of all images, of one, or of bytes; a `size` of 0 means to the end. */
struct use use_of_all(enum use_role role, unsigned access, int slot);
struct use use_of_image(enum use_role role, unsigned access, int level, int first_layer, int layers);
struct use use_of_bytes(enum use_role role, unsigned access, int slot, uint64_t offset, uint64_t size);

/* Follows views and EGLImages. `bound` is what the record's target has. */
void nodes_follow_alias(struct builder *builder, const struct record *record, struct node *bound);
void node_orphan(struct builder *builder, struct node *node);

/* Runs a deletion, and keeps the names from being given out again: GL still gives the name of an attached object. */
bool nodes_run_deletion(struct builder *builder, const struct record *record, struct error *error);
void nodes_finish(struct builder *builder);

/* framebuffers.c */
void note_draw_targets(struct builder *builder, bool fetches_color, bool fetches_depth);
void note_clear(struct builder *builder, const struct gl_call *call);
void note_blit(struct builder *builder, const struct gl_call *call);
void note_framebuffer_read(struct builder *builder, enum use_role role, GLenum format);
void note_invalidation(struct builder *builder, const struct gl_call *call);
void note_presentation(struct builder *builder, const struct gl_call *call);

/* draws.c */
void note_draw(struct builder *builder, const struct record *record);
void note_dispatch(struct builder *builder, const struct record *record);

/* transfers.c: uploads, copies, maps and read-backs. */
void note_transfer(struct builder *builder, const struct record *record);
