/* Functions, matched by name. Noise slows them all alike, so a change counts only if the function's share moved. */
#include "analysis/compare/runs.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/base/hash.h"

#define DEVIATIONS 4.0
#define LEAST_SHARE_CHANGE 0.02
#define LEAST_BRANCH 0.001

struct named {
    int side;
    uint32_t function;
    bool is_lump; /* it stands for all of its module's code that has no symbols */
};

struct merger {
    const struct run_side *sides;
    ARRAY(struct named) names;
    struct map rows;
    struct call_tree trees[2]; /* over `names`, with the same branches */
    double ms_per_sample[2];   /* in one frame, or in the run */
    cJSON *list;
};

static const struct profile *profile_of(const struct run_side *side)
{
    return side->opened.profile;
}

static bool has_build(const struct profile *profile, const char *build_id)
{
    array_for_each(module, &profile->modules)
        if (build_id[0] && strcmp(text_of(profile, module->build_id), build_id) == 0)
            return true;
    return false;
}

/* An offset names the same code only in the same build. */
static uint32_t name_row(struct merger *merger, int side, uint32_t row)
{
    const struct profile *profile = profile_of(&merger->sides[side]);
    const struct function *function = &profile->functions.items[row];
    const struct module *module = &profile->modules.items[function->module];
    bool is_lump = function->is_unnamed && module->build_id &&
                   !has_build(profile_of(&merger->sides[!side]), text_of(profile, module->build_id));
    uint64_t key =
        hash_pair(hash_text(is_lump ? "" : function_name(profile, row)),
                  module->kind == CODE_USER && !is_lump ? 0 : hash_text(module_name(profile, function->module)));
    uint32_t found;
    if (map_get_index(&merger->rows, key, &found))
        return found;
    *array_add(&merger->names) = (struct named){side, row, is_lump};
    return map_put_index(&merger->rows, key, merger->names.count - 1);
}

static void merge_side(struct merger *merger, int side)
{
    const struct run_side *own = &merger->sides[side];
    struct call_tree tree;
    call_tree_init(&tree, &own->selection, &own->weights);
    AUTO_FREE uint32_t *merged = NEW_ARRAY(uint32_t, tree.branches.count);
    AUTO_FREE uint32_t *names = NEW_ARRAY(uint32_t, profile_of(own)->functions.count);
    for (size_t i = 1; i < tree.branches.count; i++) {
        const struct branch *branch = &tree.branches.items[i];
        uint32_t *name = &names[branch->function];
        *name = *name ?: name_row(merger, side, branch->function) + 1;
        merged[i] = call_tree_child(&merger->trees[BEFORE], merged[branch->parent], *name - 1);
        call_tree_child(&merger->trees[AFTER], merged[branch->parent], *name - 1);
        merger->trees[side].branches.items[merged[i]].self += branch->self;
    }
    merger->ms_per_sample[side] = ns_to_ms(profile_of(own)->run.period_ns) / own->units;
    call_tree_finish(&tree);
}

static const char *name_of(const struct merger *merger, size_t row)
{
    const struct named *named = &merger->names.items[row];
    return named->is_lump ? "[code without symbols]"
                          : function_name(profile_of(&merger->sides[named->side]), named->function);
}

static double change_ms(const struct merger *merger, struct cost before, struct cost after)
{
    return (double)after.self * merger->ms_per_sample[AFTER] - (double)before.self * merger->ms_per_sample[BEFORE];
}

static void describe(const struct merger *merger, uint32_t row, struct cost before, struct cost after, cJSON *item)
{
    const struct named *named = &merger->names.items[row];
    describe_function(profile_of(&merger->sides[named->side]), named->function, item);
    cJSON_DeleteItemFromObject(item, "id");
    cJSON_ReplaceItemInObject(item, "name", json_text(name_of(merger, row)));
    cJSON_AddNumberToObject(item, "before_ms", (double)before.self * merger->ms_per_sample[BEFORE]);
    cJSON_AddNumberToObject(item, "after_ms", (double)after.self * merger->ms_per_sample[AFTER]);
    cJSON_AddNumberToObject(item, "change_ms", change_ms(merger, before, after));
    cJSON_AddNumberToObject(item, "before_total_ms", (double)before.total * merger->ms_per_sample[BEFORE]);
    cJSON_AddNumberToObject(item, "after_total_ms", (double)after.total * merger->ms_per_sample[AFTER]);
}

/* The timer's samples come several at a time, and say no more than one does. */
static double independent_samples(const struct run_side *side)
{
    double weight = 0;
    array_for_each(sample, &profile_of(side)->samples)
        weight += sample->weight;
    return weight > 0 ? (double)side->weights.sum * (double)profile_of(side)->samples.count / weight : 0;
}

static bool has_changed(const struct merger *merger, const double counts[2], double before, double after, double noise)
{
    if (counts[BEFORE] == 0 || counts[AFTER] == 0)
        return false;
    double share_before = before / (double)merger->sides[BEFORE].weights.sum,
           share_after = after / (double)merger->sides[AFTER].weights.sum;
    double pooled = (share_before * counts[BEFORE] + share_after * counts[AFTER]) / (counts[BEFORE] + counts[AFTER]);
    double deviation = sqrt(pooled * (1 - pooled) * (1 / counts[BEFORE] + 1 / counts[AFTER]));
    double before_ms = before * merger->ms_per_sample[BEFORE], after_ms = after * merger->ms_per_sample[AFTER];
    return fabs(share_after - share_before) > fmax(LEAST_SHARE_CHANGE, DEVIATIONS * deviation) &&
           (share_after > share_before ? after_ms > before_ms * (1 + noise) : before_ms > after_ms * (1 + noise));
}

static struct function_changes add_functions(const struct comparison *comparison, const struct merger *merger)
{
    size_t count = merger->names.count;
    AUTO_FREE struct cost *before = call_tree_costs(&merger->trees[BEFORE], count);
    AUTO_FREE struct cost *after = call_tree_costs(&merger->trees[AFTER], count);
    double counts[2] = {independent_samples(&merger->sides[BEFORE]), independent_samples(&merger->sides[AFTER])};
    AUTO_FREE double *keys = NEW_ARRAY(double, count);
    struct function_changes changes = {0};
    for (size_t i = 0; i < count; i++) {
        double ms = change_ms(merger, before[i], after[i]);
        bool changed = has_changed(merger, counts, (double)before[i].self, (double)after[i].self, comparison->noise);
        struct function_change *largest = ms > 0 ? &changes.most_slowed : &changes.most_sped_up;
        if (changed && fabs(ms) > fabs(largest->ms))
            *largest = (struct function_change){name_of(merger, i), ms};
        changes.moved_ms += changed ? ms : 0;
        /* Those that have changed get a key above 1, and so come first. */
        keys[i] = before[i].self + after[i].self == 0 ? 0 : changed ? 1 + fabs(ms) : (fabs(ms) + 1e-9) / (fabs(ms) + 1);
    }
    AUTO_FREE ranking rows = rank_rows(keys, count);
    cJSON *list = cJSON_AddArrayToObject(comparison->answer, "functions");
    for (size_t i = 0; i < rows.count && i < comparison->most; i++) {
        cJSON *item = json_add_item(list);
        describe(merger, rows.items[i], before[rows.items[i]], after[rows.items[i]], item);
        cJSON_AddBoolToObject(item, "changed", keys[rows.items[i]] > 1);
    }
    return changes;
}

static bool list_branch(uint32_t row, int depth, void *user)
{
    const struct merger *merger = user;
    const struct branch *before = &merger->trees[BEFORE].branches.items[row],
                        *after = &merger->trees[AFTER].branches.items[row];
    if ((double)before->total <= LEAST_BRANCH * (double)merger->sides[BEFORE].weights.sum &&
        (double)after->total <= LEAST_BRANCH * (double)merger->sides[AFTER].weights.sum)
        return false;
    cJSON *item = json_add_item(merger->list);
    json_add_count(item, "depth", depth);
    describe(merger, after->function, (struct cost){before->self, before->total},
             (struct cost){after->self, after->total}, item);
    return true;
}

struct function_changes add_function_changes(const struct comparison *comparison, const struct run_side sides[2])
{
    struct merger merger = {.sides = sides};
    for (int side = BEFORE; side <= AFTER; side++)
        call_tree_init_empty(&merger.trees[side]);
    for (int side = BEFORE; side <= AFTER; side++)
        merge_side(&merger, side);
    for (int side = BEFORE; side <= AFTER; side++)
        call_tree_sum(&merger.trees[side]);
    struct function_changes changes = add_functions(comparison, &merger);
    if (comparison->wants_tree) {
        merger.list = cJSON_AddArrayToObject(comparison->answer, "tree");
        call_tree_walk(&merger.trees[AFTER], list_branch, &merger);
    }
    for (int side = BEFORE; side <= AFTER; side++)
        call_tree_finish(&merger.trees[side]);
    array_finish(&merger.names);
    map_finish(&merger.rows, NULL);
    return changes;
}

/* Returns whether any name of the program's own functions or processes is in the map. `adds` also puts them there. */
static bool note_own_names(const struct profile *profile, struct map *names, bool adds)
{
    bool shares = false;
    for (uint32_t i = 0; i < profile->functions.count + profile->processes.count; i++) {
        const char *name = i >= profile->functions.count
                               ? text_of(profile, profile->processes.items[i - profile->functions.count].name)
                           : function_kind(profile, i) == CODE_USER ? function_name(profile, i)
                                                                    : "";
        if (!name[0] || name[0] == '[' || name[0] == '_' || strcmp(name, "main") == 0)
            continue;
        shares |= map_get(names, hash_text(name)) != NULL;
        if (adds)
            map_put(names, hash_text(name), names);
    }
    return shares;
}

bool runs_share_code(const struct run_side sides[2])
{
    struct map names = {0};
    note_own_names(profile_of(&sides[BEFORE]), &names, true);
    bool shares = note_own_names(profile_of(&sides[AFTER]), &names, false);
    map_finish(&names, NULL);
    return shares;
}
