/* The call tree of a set of samples. Inlined functions appear as frames, and hidden functions are left out. */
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

/* Builds the bottom-up tree: its top level has the functions with samples of their own, and below are callers. */
void call_tree_init_inverted(struct call_tree *inverted, const struct call_tree *tree);

/* Starts a tree without samples. Call call_tree_sum after changing any branch's `self`. */
void call_tree_init_empty(struct call_tree *tree);
uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, uint32_t function);
void call_tree_sum(struct call_tree *tree);

void call_tree_finish(struct call_tree *tree);

/* Visits each branch but the root, depth first and heaviest first. `visit` returns whether to enter its children. */
void call_tree_walk(const struct call_tree *tree, bool (*visit)(uint32_t row, int depth, void *user), void *user);

struct cost {
    uint64_t self, total; /* in `total`, a sample counts once even if the function is recursive */
};

/* Returns the cost of each of `count` functions. The caller frees the array. */
struct cost *call_tree_costs(const struct call_tree *tree, size_t count);
/* The same for all of the profile's functions, where the caller has no other use for the tree. */
struct cost *function_costs(const struct selection *selection, const struct weights *weights);
