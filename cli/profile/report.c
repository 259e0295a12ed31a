/* Prints the answers of `report` and `source` as text. */
#include "cli/core/columns.h"
#include "cli/core/output.h"
#include "cli/profile/printing.h"

enum { THREADS_SHOWN = 8, LIBRARIES_SHOWN = 6, DEEPEST_INDENT = 40 };

static void print_head(const cJSON *answer)
{
    const char *method = json_string(answer, "method");
    print_from(answer, "{command}\n");
    if (strcmp(method, "gmon") != 0) {
        print_span(answer);
        printf(": ");
    }
    print_from(answer, "{samples} samples%s, {cpu_ms} ms of CPU time, {lost_samples} lost\n",
               strcmp(method, "perf") == 0    ? " by perf events"
               : strcmp(method, "timer") == 0 ? " by a timer"
                                              : " in gmon.out");
    print_if_present(answer, "Overhead: {overhead}.\n");
}

static void print_usage(const cJSON *answer)
{
    int count = cJSON_GetArraySize(json_at(answer, "threads"));
    if (count)
        printf("\nThreads, in percent of one core:\n");
    json_for_first(item, json_at(answer, "threads"), THREADS_SHOWN)
        print_from(item,
                   json_number(item, "pid") == json_number(item, "tid") ? "  {cpu_pct:5.1f}%%  %s\n"
                                                                        : "  {cpu_pct:5.1f}%%  %s of {process}\n",
                   thread_label(item));
    if (count > THREADS_SHOWN)
        printf("  and %d more\n", count - THREADS_SHOWN);
    if (json_at(answer, "machine"))
        print_from(
            answer,
            "The machine's {cores#core}: {machine.busy_pct}%% busy, {machine.profiled_pct}%% with these threads.\n");
    print_if_present(answer, "Note: {saturated}.\n");
}

static void add_duration(struct columns *table, double ms)
{
    if (ms >= 1)
        columns_add(table, "%7.2f ms", ms);
    else
        columns_add(table, ms >= 1e-3 ? "%7.2f us" : "%7.1f ns", ms * (ms >= 1e-3 ? 1e3 : 1e6));
}

static void print_functions(const cJSON *answer)
{
    struct columns table = {0};
    bool has_calls = false;
    json_for_each(item, answer, "functions")
        has_calls |= json_optional_number(item, "calls") > 0;
    columns_add_from(&table, answer,
                     has_calls ? "    self\t total\t      calls\t  per call\tcode\tfunction\n"
                               : "    self\t total\t\t\tcode\tfunction\n");
    json_for_each(item, answer, "functions") {
        bool is_counted = json_optional_number(item, "calls") > 0;
        columns_add_from(&table, item, "  {self_pct:5.1f}%%\t{total_pct:5.1f}%%");
        columns_add_from(&table, item, is_counted ? "{calls:11.0f}" : "");
        if (is_counted && json_number(item, "total_ms") > 0)
            add_duration(&table, json_number(item, "total_ms_per_call"));
        else
            columns_add(&table, "%s", "");
        columns_add(&table, "%s", json_string(item, "kind"));
        columns_add(&table, "%s", function_label(item));
        columns_end_row(&table);
    }
    printf("\n");
    columns_print(&table);
    double more = json_number(answer, "function_count") - json_length(answer, "functions");
    if (more > 0)
        printf("  and %.0f more; --top lists them\n", more);
}

static void print_libraries(const cJSON *answer)
{
    printf("\nBy library:\n");
    json_for_first(item, json_array(answer, "libraries"), LIBRARIES_SHOWN)
        print_from(item, "  {self_pct:5.1f}%%  {kind:-6s}  %s\n",
                   printable(json_string(item, "module")[0] ? json_string(item, "module") : "(none)"));
}

static void print_tree(const cJSON *answer)
{
    bool is_top_down = strcmp(json_string(answer, "tree_direction"), "top-down") == 0;
    printf("\n   total    self  code    %s\n",
           is_top_down ? "function, then what it calls" : "function, then its callers");
    json_for_each(item, answer, "tree") {
        int depth = (int)json_number(item, "depth");
        print_from(item, "  {total_pct:5.1f}%%  ");
        printf(json_number(item, "self_pct") > 0 ? "%5.1f%%" : "      ", json_number(item, "self_pct"));
        print_from(item, "  {kind:-6s}  %*s", 2 * MIN(depth, DEEPEST_INDENT), "");
        if (depth > DEEPEST_INDENT)
            printf("[%d] ", depth);
        printf("%s\n", function_label(item));
    }
}

static void print_neighbours(const char *title, const cJSON *list)
{
    printf("%s%s\n", title, list->child ? "" : " none");
    json_for_each_in(item, list) {
        print_from(item, "  {total_pct:5.1f}%%  {kind:-6s}  %s", function_label(item));
        print_from(item, json_optional_number(item, "calls") > 0 ? ", {calls#call}\n" : "\n");
    }
}

static void print_function_line(const cJSON *function)
{
    print_from(function, "%s: {self_pct:.1f}%% itself, {total_pct:.1f}%% with what it calls", function_label(function));
    print_from(function, json_optional_number(function, "calls") > 0 ? ", in {calls#call}\n" : "\n");
}

static void print_slowest(const cJSON *slowest)
{
    print_from(slowest, "\n{explanation}\nThe slowest first:");
    json_for_each(item, slowest, "frames")
        printf(" %.0f", item->valuedouble);
    printf(json_at(slowest, "functions")->child
               ? "\n\n  ms a frame, on all threads\n    extra     slow    usual  code    function\n"
               : "\n");
    json_for_each(item, slowest, "functions")
        print_from(item, "  {extra_ms:+7.2f}  {slow_ms:7.2f}  {usual_ms:7.2f}  {kind:-6s}  %s\n", function_label(item));
}

static void print_hints(const cJSON *answer)
{
    if (json_at(answer, "hints")->child)
        printf("\nHints:\n");
    json_for_each(item, answer, "hints") {
        print_from(item, "  {function:.90s}");
        print_if_present(item, ", line {line} ({pct}%% of it)");
        print_from(item, ": {text}.\n");
    }
}

static void print_report(const cJSON *answer)
{
    print_head(answer);
    if (json_at(answer, "tree"))
        print_tree(answer);
    if (json_at(answer, "function")) {
        printf("\n");
        print_function_line(json_at(answer, "function"));
        print_neighbours("Callers:", json_at(answer, "callers"));
        print_neighbours("Callees:", json_at(answer, "callees"));
    }
    if (json_at(answer, "slowest"))
        print_slowest(json_at(answer, "slowest"));
    if (!json_at(answer, "tree") && !json_at(answer, "function") && !json_at(answer, "slowest")) {
        print_usage(answer);
        print_functions(answer);
        print_libraries(answer);
        print_hints(answer);
    }
    print_missing_symbols(answer);
}

const struct command report_command = {
    .question = &report_question, .operands = TAKES_PROFILE, .usual_top = "25", .print = print_report};

static void print_costs(const cJSON *item)
{
    printf(json_number(item, "self_ms") > 0 ? "  %5.1f%%" : "        ", json_number(item, "self_pct"));
    printf(json_number(item, "total_ms") > 0 ? "  %5.1f%%" : "        ", json_number(item, "total_pct"));
}

static void print_source_text(const char *text)
{
    char *copy = text_copy(text), *rest = copy;
    for (const char *part; (part = strsep(&rest, "\t"));)
        printf("%s%s", printable(part), rest ? "    " : "\n");
    free(copy);
}

static void print_source(const cJSON *answer)
{
    const cJSON *sum = json_at(answer, "sum");
    print_function_line(json_at(answer, "function"));
    print_if_present(answer, "\n    self   total   line  {file}\n");
    json_for_each(item, answer, "lines") {
        print_costs(item);
        print_from(item, "  {line:5.0f}  ");
        print_source_text(json_string(item, "text"));
    }
    if (sum) {
        print_costs(sum);
        print_from(sum, "  lines {first_line} to {last_line} together: {total_ms:.1f} ms\n");
    }
    if (json_at(answer, "instructions"))
        printf("\n    self   total   line  instruction; a sample tends to fall just after the slow one\n");
    json_for_each_in(item, json_at(answer, "instructions")) {
        print_costs(item);
        printf(json_number(item, "line") > 0 ? "  %5.0f" : "       ", json_number(item, "line"));
        print_from(item, "  {address}  {text}\n");
    }
    print_hints(answer);
}

const struct command source_command = {.question = &source_question, .operands = TAKES_PROFILE, .print = print_source};
