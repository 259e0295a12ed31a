#include "cli/core/columns.h"
#include "cli/core/output.h"

static void print_stack(const cJSON *answer)
{
    struct columns columns = {0};
    print_from(answer, json_at(answer, "draw") ? "Draw {draw} (call {call}) came from:\n" : "Call {call} came from:\n");
    json_for_each(frame, answer, "frames") {
        columns_add_from(&columns, frame,
                         *json_optional_string(frame, "function") ? "  {function}{inlined? (inlined)}" : "  ?");
        if (*json_optional_string(frame, "file"))
            columns_add_from(&columns, frame, json_optional_number(frame, "line") > 0 ? "{file}:{line}\n" : "{file}\n");
        else
            columns_add_from(&columns, frame,
                             *json_optional_string(frame, "module") ? "{module}+{address}\n" : "{address}\n");
    }
    columns_print(&columns);
    print_from(answer, "{truncated?  and further callers, which the capture did not keep\n}");
    print_table_end(answer);
}

const struct command stack_command = {.question = &stack_question, .print = print_stack};
