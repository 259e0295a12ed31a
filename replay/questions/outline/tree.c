/* The `outline` question: frames, passes and debug groups as a tree.
 *
 * The answer has `context_count` and `frames[]`. Each node has `kind`, and a branch also `first_call`, `last_call`,
 * `draws` (how many) and `children[]`. The branches:
 *   frame  `frame`
 *   group  `name`; `call`, which opened it, unless that was before the capture
 *   pass   `pass`, `context`, `target` (text); `surface`, or `framebuffer` with perhaps `label` and with
 *          `attachments[]`: {point, type, name, label, text, level, layer}, or `compute`; `width` and `height` if known
 * A group or pass that is broken by another comes again with `continued`. The leaves are draw, clear, blit, dispatch,
 * copy, read, marker and error, with the keys of an item of `calls`. */
#include "common/json/json.h"
#include "replay/model/outline/parts.h"
#include "replay/questions/question.h"

enum { NO_PASS = -1, MANY_PASSES = -2 };

struct tree {
    const struct outline *outline;
    struct call_reader reader;
    bool with_leaves, failed;
    struct error *error;
};

/* Some steps in a row. */
struct span {
    const struct outline_step *first, *end;
};

/* The group at this depth that the step lies in, or -1. */
static int group_at(const struct outline *outline, const struct outline_step *step, int depth)
{
    int group = step->group;
    while (group >= 0 && outline->groups.items[group].depth > depth)
        group = outline->groups.items[group].parent;
    return group >= 0 && outline->groups.items[group].depth == depth ? group : -1;
}

/* The span's first child at this depth: a group, or one step. */
static struct span first_child(const struct outline *outline, struct span span, int depth)
{
    int group = group_at(outline, span.first, depth);
    const struct outline_step *end = span.first + 1;
    while (group >= 0 && end < span.end && group_at(outline, end, depth) == group)
        end++;
    return (struct span){span.first, end};
}

static int pass_of(struct span span)
{
    int pass = NO_PASS;
    for (const struct outline_step *step = span.first; step < span.end && pass != MANY_PASSES; step++)
        if (step->pass >= 0)
            pass = pass == NO_PASS || pass == step->pass ? step->pass : MANY_PASSES;
    return pass;
}

static cJSON *add_branch(cJSON *siblings, const char *kind, struct span span, uint64_t first_call, uint64_t last_call)
{
    cJSON *node = json_add_item(siblings);
    uint64_t draws = 0;
    for (const struct outline_step *step = span.first; step < span.end; step++)
        draws += step->kind == STEP_DRAW;
    cJSON_AddStringToObject(node, "kind", kind);
    json_add_count(node, "first_call", first_call);
    json_add_count(node, "last_call", last_call);
    json_add_count(node, "draws", draws);
    return node;
}

static void describe_target(cJSON *node, const struct pass_entry *entry)
{
    const struct outline_pass *pass = &entry->pass;
    const char *label = entity_label(entry->target, pass->first_call);
    if (pass->is_compute) {
        json_add_text(node, "target", "compute");
        cJSON_AddTrueToObject(node, "compute");
    } else if (pass->framebuffer) {
        json_add_text(node, "target", entity_text(entry->target, label));
        json_add_count(node, "framebuffer", pass->framebuffer);
    } else {
        json_add_text(node, "target", pass->surface ? SHORT_TEXT("surface %u", pass->surface) : "no surface");
        json_add_count(node, "surface", pass->surface);
    }
    if (label)
        json_add_text(node, "label", label);
    if (entry->width && entry->height) {
        json_add_count(node, "width", entry->width);
        json_add_count(node, "height", entry->height);
    }
    cJSON *attachments = pass->framebuffer ? cJSON_AddArrayToObject(node, "attachments") : NULL;
    array_for_each(attachment, &entry->attachments) {
        cJSON *item = json_add_item(attachments);
        cJSON_AddStringToObject(item, "point", attachment_name(attachment->point));
        entity_describe(item, attachment->object, entity_label(attachment->object, pass->first_call));
        cJSON_AddNumberToObject(item, "level", attachment->level);
        cJSON_AddNumberToObject(item, "layer", attachment->layer);
    }
}

static void add_leaf(struct tree *tree, cJSON *siblings, const struct outline_step *step)
{
    static const char *const kinds[] = {"draw", "clear", "blit", "dispatch", "copy", "read", "marker", "error"};
    if (step->kind == STEP_GROUP || tree->failed ||
        (!tree->with_leaves && !tree->outline->calls.items[step->call].failed))
        return;
    if ((tree->failed = !call_reader_read(&tree->reader, step->call, tree->error)))
        return;
    cJSON *leaf = json_add_item(siblings);
    cJSON_AddStringToObject(leaf, "kind", kinds[step->kind]);
    call_describe(&tree->reader, leaf);
}

static void add_children(struct tree *tree, cJSON *parent, struct span span, int depth, bool in_pass);

static void add_pass(struct tree *tree, cJSON *siblings, struct span span, int depth)
{
    const struct pass_entry *entry = &tree->outline->passes.items[pass_of(span)];
    cJSON *node = add_branch(siblings, "pass", span, span.first->call, span.end[-1].call);
    json_add_count(node, "pass", entry->pass.number);
    json_add_count(node, "context", entry->pass.context);
    describe_target(node, entry);
    if (span.first->call > entry->pass.first_call)
        cJSON_AddTrueToObject(node, "continued");
    add_children(tree, node, span, depth, true);
}

static void add_group(struct tree *tree, cJSON *siblings, struct span span, int depth, bool in_pass)
{
    const struct outline *outline = tree->outline;
    const struct debug_group *group = &outline->groups.items[group_at(outline, span.first, depth)];
    uint64_t last = span.end[-1].call;
    bool ends_here =
        group->closed_by >= 0 && outline_frame_of(outline, group->closed_by) == outline_frame_of(outline, last) &&
        (span.end == outline->steps.items + outline->steps.count || (int64_t)span.end->call > group->closed_by);
    cJSON *node = add_branch(siblings, "group", span, span.first->call, ends_here ? (uint64_t)group->closed_by : last);
    json_add_text(node, "name", group->name);
    if (group->opened_by >= 0)
        json_add_count(node, "call", group->opened_by);
    if (group->opened_by >= 0 && (uint64_t)group->opened_by != span.first->call)
        cJSON_AddTrueToObject(node, "continued");
    add_children(tree, node, span, depth + 1, in_pass);
}

/* The children from the first on that lie in its pass, with those of no pass between them. */
static struct span run_in_pass(const struct outline *outline, struct span span, int depth, int pass)
{
    struct span run = {span.first, span.first};
    for (struct span child; span.first < span.end; span.first = child.end) {
        int own = pass_of(child = first_child(outline, span, depth));
        if (own == pass)
            run.end = child.end;
        else if (own != NO_PASS)
            break;
    }
    return run;
}

/* A pass goes round the children that lie in it, unless that is one group alone: then it goes inside. */
static void add_children(struct tree *tree, cJSON *parent, struct span span, int depth, bool in_pass)
{
    cJSON *children = cJSON_AddArrayToObject(parent, "children");
    for (struct span child; span.first < span.end; span.first = child.end) {
        child = first_child(tree->outline, span, depth);
        int pass = in_pass ? NO_PASS : pass_of(child);
        bool is_group = group_at(tree->outline, child.first, depth) >= 0;
        struct span run = pass >= 0 ? run_in_pass(tree->outline, span, depth, pass) : child;
        if (pass >= 0 && (!is_group || run.end != child.end))
            add_pass(tree, children, child = run, depth);
        else if (is_group)
            add_group(tree, children, child, depth, in_pass);
        else
            add_leaf(tree, children, child.first);
    }
}

static bool ask(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    const struct outline *outline = outline_get(inspector, error);
    const char *wanted = options_get(&asking->options, "frame");
    struct range calls = {0, UINT64_MAX};
    if (!outline || (wanted && !outline_frame_calls(outline, wanted, &calls, error)))
        return false;
    struct tree tree = {outline, {.outline = outline}, !options_get(&asking->options, "brief"), false, error};
    json_add_count(answer, "context_count", inspector->capture->contexts.count);
    cJSON *frames = cJSON_AddArrayToObject(answer, "frames");
    struct span span = {outline->steps.items, outline->steps.items};
    array_for_each(frame, &outline->frames) {
        bool is_last = frame == outline->frames.items + outline->frames.count - 1;
        uint64_t end = is_last ? outline->calls.count : frame[1].first_call;
        for (span.first = span.end;
             span.end && span.end < outline->steps.items + outline->steps.count && span.end->call < end;)
            span.end++;
        if (frame->first_call < calls.first || frame->first_call > calls.last)
            continue;
        cJSON *node = add_branch(frames, "frame", span, frame->first_call, end - 1);
        json_add_count(node, "frame", frame->number);
        add_children(&tree, node, span, 0, false);
    }
    call_reader_finish(&tree.reader);
    return !tree.failed;
}

const struct question outline_question = {
    .name = "outline",
    .summary = "Show the frames' passes, debug groups and draws as a tree",
    .ask = ask,
    .cost = QUESTION_NO_REPLAY,
    .options = {{"frame", 0, "N|N-M", "only these frames"},
                {"brief", 0, NULL, "only passes, groups and the calls that raised errors"}},
};
