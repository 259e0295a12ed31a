#include "analysis/export/profile/parts.h"

#include <inttypes.h>

#include "profiler/report/call_tree.h"

struct folder {
    const struct profile *profile;
    struct call_tree tree;
    struct bytes stack, *out;
    ARRAY(size_t) ends; /* of the stack at each depth */
};

/* The format has no way to quote. */
static void append_name(struct bytes *stack, const char *name)
{
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        bytes_append(stack, *at == ';' ? ":" : *at < ' ' ? " " : (const char *)at, 1);
}

static bool fold_branch(uint32_t row, int depth, void *user)
{
    struct folder *folder = user;
    const struct branch *branch = &folder->tree.branches.items[row];
    folder->ends.count = depth;
    folder->stack.size = depth ? folder->ends.items[depth - 1] : 0;
    bytes_append(&folder->stack, ";", depth > 0);
    append_name(&folder->stack, function_name(folder->profile, branch->function));
    *array_add(&folder->ends) = folder->stack.size;
    if (branch->self)
        bytes_printf(folder->out, "%s %" PRIu64 "\n", bytes_text(&folder->stack), branch->self);
    return true;
}

static void encode(struct open_profile *opened, const struct selection *selection, struct bytes *out)
{
    struct folder folder = {.profile = opened->profile, .out = out};
    AUTO(weights_finish) struct weights weights = {0};
    selection_weigh(selection, &weights);
    call_tree_init(&folder.tree, selection, &weights);
    call_tree_walk(&folder.tree, fold_branch, &folder);
    call_tree_finish(&folder.tree);
    bytes_finish(&folder.stack);
    array_finish(&folder.ends);
}

cJSON *export_folded(const char *file, const char *path, const struct options *options, struct error *error)
{
    return export_encoded(file, path, options, encode, error);
}
