#include "cli/core/columns.h"
#include "cli/core/output.h"

static void print_stack(const cJSON *answer)
{
    struct columns columns = {0};
    if (json_at(answer, "draw"))
        printf("Draw %.0f (call %.0f) came from:\n", json_number(answer, "draw"), json_number(answer, "call"));
    else
        printf("Call %.0f came from:\n", json_number(answer, "call"));
    json_for_each(frame, answer, "frames") {
        const char *function = json_optional_string(frame, "function"), *module = json_optional_string(frame, "module");
        columns_add(&columns, "  %s%s", function[0] ? function : "?", json_bool(frame, "inlined") ? " (inlined)" : "");
        if (json_optional_string(frame, "file")[0])
            columns_add(&columns, json_optional_number(frame, "line") > 0 ? "%s:%.0f" : "%s",
                        json_optional_string(frame, "file"), json_optional_number(frame, "line"));
        else
            columns_add(&columns, "%s%s%s", module, module[0] ? "+" : "", json_string(frame, "address"));
        columns_end_row(&columns);
    }
    columns_print(&columns);
    if (json_bool(answer, "truncated"))
        printf("  and further frames, which were not kept\n");
    print_table_end(answer);
}

const struct command stack_command = {.question = &stack_question, .print = print_stack};
