#include "cli/core/columns.h"
#include "cli/core/output.h"

static void print_stack(const cJSON *answer)
{
    struct columns columns = {0};
    const cJSON *frame;
    if (json_at(answer, "draw"))
        printf("Draw %.0f (call %.0f) came from:\n", json_number(answer, "draw"), json_number(answer, "call"));
    else
        printf("Call %.0f came from:\n", json_number(answer, "call"));
    cJSON_ArrayForEach(frame, json_at(answer, "frames")) {
        const char *function = json_string(frame, "function"), *module = json_string(frame, "module");
        columns_add(&columns, "  %s%s", function[0] ? function : "?",
                    cJSON_IsTrue(json_at(frame, "inlined")) ? " (inlined)" : "");
        if (json_string(frame, "file")[0])
            columns_add(&columns, json_number(frame, "line") > 0 ? "%s:%.0f" : "%s", json_string(frame, "file"),
                        json_number(frame, "line"));
        else
            columns_add(&columns, "%s%s%s", module, module[0] ? "+" : "", json_string(frame, "address"));
        columns_end_row(&columns);
    }
    columns_print(&columns);
    if (cJSON_IsTrue(json_at(answer, "truncated")))
        printf("  and further frames, which were not kept\n");
    print_table_end(answer);
}

const struct command stack_command = {.question = &stack_question, .print = print_stack};
