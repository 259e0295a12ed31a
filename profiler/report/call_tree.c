#include "profiler/report/call_tree.h"

#include "common/base/hash.h"

void call_tree_init_empty(struct call_tree *tree)
{
    *tree = (struct call_tree){0};
    (void)array_add(&tree->branches);
}

void call_tree_finish(struct call_tree *tree)
{
    array_finish(&tree->branches);
    map_finish(&tree->rows, NULL);
}

uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, uint32_t function)
{
    uint64_t key = hash_pair(parent, function);
    uint32_t row;
    if (map_get_index(&tree->rows, key, &row))
        return row;
    *array_add(&tree->branches) = (struct branch){.parent = parent, .function = function};
    return map_put_index(&tree->rows, key, tree->branches.count - 1);
}

void call_tree_sum(struct call_tree *tree)
{
    array_for_each(branch, &tree->branches)
        branch->total = branch->self;
    for (size_t i = tree->branches.count; i-- > 1;)
        tree->branches.items[tree->branches.items[i].parent].total += tree->branches.items[i].total;
}

void call_tree_init(struct call_tree *tree, const struct selection *selection, const struct weights *weights)
{
    const struct profile *profile = selection->profile;
    uint32_t *branch_of = NEW_ARRAY(uint32_t, profile->nodes.count);
    bool *is_needed = NEW_ARRAY(bool, profile->nodes.count);
    call_tree_init_empty(tree);
    for (size_t i = profile->nodes.count; i-- > 0;) {
        is_needed[i] |= weights->of_node[i] > 0;
        is_needed[profile->nodes.items[i].parent] |= is_needed[i];
    }
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const struct node *node = &profile->nodes.items[i];
        const struct site *sites = innermost_site(profile, node->location);
        uint32_t row = branch_of[node->parent];
        for (uint32_t left = i && is_needed[i] ? profile->locations.items[node->location].site_count : 0; left-- > 0;)
            if (!selection->hidden[sites[left].function])
                row = call_tree_child(tree, row, sites[left].function);
        branch_of[i] = row;
        if (weights->of_node[i]) {
            row = row ?: call_tree_child(tree, 0, FUNCTION_HIDDEN);
            tree->branches.items[row].self += weights->of_node[i];
        }
    }
    call_tree_sum(tree);
    free(branch_of);
    free(is_needed);
}

void call_tree_init_inverted(struct call_tree *inverted, const struct call_tree *tree)
{
    call_tree_init_empty(inverted);
    array_for_each(leaf, &tree->branches) {
        uint32_t row = 0;
        for (const struct branch *at = leaf; leaf->self && at != tree->branches.items;
             at = &tree->branches.items[at->parent])
            row = call_tree_child(inverted, row, at->function);
        inverted->branches.items[row].self += leaf->self;
    }
    call_tree_sum(inverted);
}

struct cost *call_tree_costs(const struct call_tree *tree, size_t count)
{
    struct cost *costs = NEW_ARRAY(struct cost, count);
    uint32_t *last_leaf = NEW_ARRAY(uint32_t, count);
    for (uint32_t leaf = 1; leaf < tree->branches.count; leaf++) {
        uint64_t self = tree->branches.items[leaf].self;
        costs[tree->branches.items[leaf].function].self += self;
        for (uint32_t row = leaf; self && row; row = tree->branches.items[row].parent) {
            uint32_t function = tree->branches.items[row].function;
            costs[function].total += last_leaf[function] == leaf ? 0 : self;
            last_leaf[function] = leaf;
        }
    }
    free(last_leaf);
    return costs;
}

struct cost *function_costs(const struct selection *selection, const struct weights *weights)
{
    struct call_tree tree;
    call_tree_init(&tree, selection, weights);
    struct cost *costs = call_tree_costs(&tree, selection->profile->functions.count);
    call_tree_finish(&tree);
    return costs;
}

static int lightest_first(const void *a, const void *b, void *branches)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    const struct branch *all = branches;
    return ORDER(all[first].total, all[second].total) ?: ORDER(second, first);
}

void call_tree_walk(const struct call_tree *tree, bool (*visit)(uint32_t row, int depth, void *user), void *user)
{
    size_t count = tree->branches.count;
    uint32_t *order = NEW_ARRAY(uint32_t, count), *first = NEW_ARRAY(uint32_t, count),
             *next = NEW_ARRAY(uint32_t, count);
    for (uint32_t i = 1; i < count; i++)
        order[i - 1] = i;
    qsort_r(order, count - 1, sizeof *order, lightest_first, tree->branches.items);
    for (size_t i = 0; i + 1 < count; i++) {
        uint32_t parent = tree->branches.items[order[i]].parent;
        next[order[i]] = first[parent];
        first[parent] = order[i];
    }
    int depth = 0;
    for (uint32_t row = first[0]; row;) {
        if (visit(row, depth, user) && first[row]) {
            row = first[row];
            depth++;
            continue;
        }
        for (; row && !next[row]; depth--)
            row = tree->branches.items[row].parent;
        row = next[row];
    }
    free(order);
    free(first);
    free(next);
}
