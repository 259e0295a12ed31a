/* Prints the outline as an indented tree. */
#include "cli/core/output.h"

static void print_attachments(const cJSON *pass)
{
    const cJSON *attachments = json_at(pass, "attachments");
    json_for_each_in(attachment, attachments) {
        double level = json_number(attachment, "level"), layer = json_number(attachment, "layer");
        printf("%s%s: %s", attachment == attachments->child ? " (" : ", ", json_string(attachment, "point"),
               printable(json_string(attachment, "text")));
        if (level != 0)
            printf(" level %.0f", level);
        if (layer != 0)
            printf(layer < 0 ? " all layers" : " layer %.0f", layer);
        printf(attachment->next ? "" : ")");
    }
}

static void print_branch(const cJSON *node)
{
    const char *kind = json_string(node, "kind");
    double draws = json_number(node, "draws"), first = json_number(node, "first_call"),
           last = json_number(node, "last_call");
    if (strcmp(kind, "group") == 0)
        printf("group \"%s\"", printable(json_string(node, "name")));
    else
        printf("%s %.0f", kind, json_number(node, kind));
    if (json_at(node, "continued"))
        printf(", continued");
    if (json_at(node, "target"))
        printf(": %s", printable(json_string(node, "target")));
    if (json_at(node, "width"))
        printf(", %.0fx%.0f", json_number(node, "width"), json_number(node, "height"));
    print_attachments(node);
    printf(first == last ? "; %.0f draw%s, call %.0f\n" : "; %.0f draw%s, calls %.0f-%.0f\n", draws, plural(draws),
           first, last);
}

static void print_leaf(const cJSON *leaf)
{
    if (json_at(leaf, "draw"))
        printf("draw %.0f, ", json_number(leaf, "draw"));
    printf("call %.0f  %s", json_number(leaf, "call"), printable(json_string(leaf, "text")));
    json_for_each(object, leaf, "objects")
        if (strcmp(json_string(object, "type"), "program") == 0 ||
            (json_at(object, "label") && strcmp(json_string(object, "type"), "framebuffer") != 0))
            printf("  %s", printable(json_string(object, "text")));
    printf(json_at(leaf, "error") ? "  raised %s\n" : "\n", json_optional_string(leaf, "error"));
}

static void print_nodes(const cJSON *nodes, int depth)
{
    json_for_each_in(node, nodes) {
        printf("%*s", 2 * depth, "");
        (json_at(node, "children") ? print_branch : print_leaf)(node);
        print_nodes(json_at(node, "children"), depth + 1);
    }
}

static void print_outline(const cJSON *answer)
{
    if (!json_at(answer, "frames")->child)
        printf("no calls\n");
    print_nodes(json_at(answer, "frames"), 0);
}

const struct command outline_command = {.question = &outline_question, .print = print_outline};
