/* Prints the outline as an indented tree. */
#include "cli/core/output.h"

static void print_attachments(const cJSON *pass)
{
    const cJSON *attachments = json_at(pass, "attachments");
    json_for_each_in(attachment, attachments) {
        double level = json_number(attachment, "level"), layer = json_number(attachment, "layer");
        print_from(attachment, "%s{point}: {text}", attachment == attachments->child ? " (" : ", ");
        if (level != 0)
            printf(" level %.0f", level);
        if (layer != 0)
            printf(layer < 0 ? " all layers" : " layer %.0f", layer);
        printf(attachment->next ? "" : ")");
    }
}

static void print_branch(const cJSON *node, bool shows_context)
{
    const char *kind = json_string(node, "kind");
    bool is_one_call = json_number(node, "first_call") == json_number(node, "last_call");
    if (strcmp(kind, "group") == 0)
        print_from(node, "group \"{name}\"");
    else
        printf("%s %.0f", kind, json_number(node, kind));
    if (json_at(node, "continued"))
        printf(", continued");
    if (shows_context)
        print_if_present(node, ", context {context}");
    print_if_present(node, ": {target}");
    print_if_present(node, ", {width}x{height}");
    print_attachments(node);
    print_from(node, is_one_call ? "; {draws#draw}, call {first_call}\n"
                                 : "; {draws#draw}, calls {first_call}-{last_call}\n");
}

static void print_leaf(const cJSON *leaf)
{
    print_if_present(leaf, "draw {draw}, ");
    print_from(leaf, "call {call}  {text}");
    json_for_each(object, leaf, "objects")
        if (strcmp(json_string(object, "type"), "program") == 0 ||
            (json_at(object, "label") && strcmp(json_string(object, "type"), "framebuffer") != 0))
            print_from(object, "  {text}");
    print_from(leaf, json_at(leaf, "error") ? "  raised {error}\n" : "\n");
}

static void print_nodes(const cJSON *nodes, int depth, bool shows_context)
{
    json_for_each_in(node, nodes) {
        printf("%*s", 2 * depth, "");
        if (json_at(node, "children"))
            print_branch(node, shows_context);
        else
            print_leaf(node);
        print_nodes(json_at(node, "children"), depth + 1, shows_context);
    }
}

static void print_outline(const cJSON *answer)
{
    if (!json_at(answer, "frames")->child)
        printf("no calls\n");
    print_nodes(json_at(answer, "frames"), 0, json_number(answer, "context_count") > 1);
}

const struct command outline_command = {.question = &outline_question, .print = print_outline};
