/* Samples by their path of functions, with inlined ones as frames and hidden ones left out. */
#pragma once

#include "profiler/report/selection.h"

/* Row 0 is the root, and has no function. A parent comes before its children. */
struct branch {
    uint32_t parent, function;
    uint64_t self, total;
};

struct call_tree {
    ARRAY(struct branch) branches;
    struct map rows;
};

void call_tree_init(struct call_tree *tree, const struct selection *selection, const struct weights *weights);

/* From each function that has samples of its own, through its callers. */
void call_tree_init_inverted(struct call_tree *inverted, const struct call_tree *tree);

/* With no samples; call_tree_sum must follow any change to `self`. */
void call_tree_init_empty(struct call_tree *tree);
uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, uint32_t function);
void call_tree_sum(struct call_tree *tree);

void call_tree_finish(struct call_tree *tree);

/* Calls `visit` for each branch but the root, depth first and the heaviest first. It returns whether to go into it. */
void call_tree_walk(const struct call_tree *tree, bool (*visit)(uint32_t row, int depth, void *user), void *user);

struct cost {
    uint64_t self, total; /* a recursive function has each sample once */
};

/* One for each of `count` functions. The caller frees them. */
struct cost *call_tree_costs(const struct call_tree *tree, size_t count);
