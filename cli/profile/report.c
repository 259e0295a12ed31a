/* `report` and `source` as text. */
#include "cli/core/columns.h"
#include "cli/core/output.h"
#include "cli/profile/printing.h"

enum { THREADS_SHOWN = 8, LIBRARIES_SHOWN = 6, DEEPEST_INDENT = 40 };

static void print_head(const cJSON *answer)
{
    const char *method = json_string(answer, "method");
    printf("%s\n", printable(json_string(answer, "command")));
    if (strcmp(method, "gmon") != 0) {
        print_span(answer);
        printf(": ");
    }
    printf("%.0f samples%s, %.0f ms of CPU time, %.0f lost\n", json_number(answer, "samples"),
           strcmp(method, "perf") == 0    ? " by perf events"
           : strcmp(method, "timer") == 0 ? " by a timer"
                                          : " in gmon.out",
           json_number(answer, "cpu_ms"), json_number(answer, "lost_samples"));
    if (json_at(answer, "overhead"))
        printf("Overhead: %s.\n", json_string(answer, "overhead"));
}

static void print_usage(const cJSON *answer)
{
    const cJSON *machine = json_at(answer, "machine");
    int shown = 0, count = cJSON_GetArraySize(json_at(answer, "threads"));
    if (count)
        printf("\nThreads, in percent of one core:\n");
    json_for_each_in(item, json_at(answer, "threads"))
        if (shown++ < THREADS_SHOWN)
            printf("  %5.1f%%  %s%s%s\n", json_number(item, "cpu_pct"), thread_label(item),
                   json_number(item, "pid") != json_number(item, "tid") ? " of " : "",
                   json_number(item, "pid") != json_number(item, "tid") ? printable(json_string(item, "process")) : "");
    if (count > THREADS_SHOWN)
        printf("  and %d more\n", count - THREADS_SHOWN);
    if (machine)
        printf("The machine's %.0f core%s: %.0f%% busy, %.0f%% with these threads.\n", json_number(answer, "cores"),
               plural(json_number(answer, "cores")), json_number(machine, "busy_pct"),
               json_number(machine, "profiled_pct"));
    if (json_at(answer, "saturated"))
        printf("Note: %s.\n", printable(json_string(answer, "saturated")));
}

static void add_duration(struct columns *table, double ms)
{
    columns_add(table,
                ms >= 1      ? "%7.2f ms"
                : ms >= 1e-3 ? "%7.2f us"
                             : "%7.1f ns",
                ms >= 1      ? ms
                : ms >= 1e-3 ? ms * 1e3
                             : ms * 1e6);
}

static void print_functions(const cJSON *answer)
{
    struct columns table = {0};
    bool has_calls = false;
    json_for_each(item, answer, "functions")
        has_calls |= json_optional_number(item, "calls") > 0;
    for (const char *const *title = (const char *[]){"    self", " total", has_calls ? "      calls" : "",
                                                     has_calls ? "  per call" : "", "code", "function", NULL};
         *title; title++)
        columns_add(&table, "%s", *title);
    columns_end_row(&table);
    json_for_each(item, answer, "functions") {
        bool is_counted = json_optional_number(item, "calls") > 0;
        columns_add(&table, "  %5.1f%%", json_number(item, "self_pct"));
        columns_add(&table, "%5.1f%%", json_number(item, "total_pct"));
        if (is_counted)
            columns_add(&table, "%11.0f", json_optional_number(item, "calls"));
        else
            columns_add(&table, "%s", "");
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
    int shown = 0;
    printf("\nBy library:\n");
    json_for_each(item, answer, "libraries")
        if (shown++ < LIBRARIES_SHOWN)
            printf("  %5.1f%%  %-6s  %s\n", json_number(item, "self_pct"), json_string(item, "kind"),
                   printable(json_string(item, "module")[0] ? json_string(item, "module") : "(none)"));
}

static void print_tree(const cJSON *answer)
{
    bool is_top_down = strcmp(json_string(answer, "tree_direction"), "top-down") == 0;
    printf("\n   total    self  code    %s\n",
           is_top_down ? "function, then what it calls" : "function, then its callers");
    json_for_each(item, answer, "tree") {
        int depth = (int)json_number(item, "depth");
        printf("  %5.1f%%  ", json_number(item, "total_pct"));
        printf(json_number(item, "self_pct") > 0 ? "%5.1f%%" : "      ", json_number(item, "self_pct"));
        printf("  %-6s  %*s", json_string(item, "kind"), 2 * MIN(depth, DEEPEST_INDENT), "");
        if (depth > DEEPEST_INDENT)
            printf("[%d] ", depth);
        printf("%s\n", function_label(item));
    }
}

static void print_neighbours(const char *title, const cJSON *list)
{
    printf("%s%s\n", title, list->child ? "" : " none");
    json_for_each_in(item, list) {
        printf("  %5.1f%%  %-6s  %s", json_number(item, "total_pct"), json_string(item, "kind"), function_label(item));
        printf(json_optional_number(item, "calls") > 0 ? ", %.0f call%s\n" : "\n", json_optional_number(item, "calls"),
               plural(json_optional_number(item, "calls")));
    }
}

static void print_function_line(const cJSON *function)
{
    printf("%s: %.1f%% itself, %.1f%% with what it calls", function_label(function), json_number(function, "self_pct"),
           json_number(function, "total_pct"));
    printf(json_optional_number(function, "calls") > 0 ? ", in %.0f call%s\n" : "\n",
           json_optional_number(function, "calls"), plural(json_optional_number(function, "calls")));
}

static void print_slowest(const cJSON *slowest)
{
    printf("\n%s\nThe slowest first:", json_string(slowest, "explanation"));
    json_for_each(item, slowest, "frames")
        printf(" %.0f", item->valuedouble);
    printf(json_at(slowest, "functions")->child
               ? "\n\n  ms a frame, on all threads\n    extra     slow    usual  code    function\n"
               : "\n");
    json_for_each(item, slowest, "functions")
        printf("  %+7.2f  %7.2f  %7.2f  %-6s  %s\n", json_number(item, "extra_ms"), json_number(item, "slow_ms"),
               json_number(item, "usual_ms"), json_string(item, "kind"), function_label(item));
}

static void print_hints(const cJSON *answer)
{
    if (json_at(answer, "hints")->child)
        printf("\nHints:\n");
    json_for_each(item, answer, "hints") {
        printf("  %.90s", printable(json_string(item, "function")));
        if (json_at(item, "line"))
            printf(", line %.0f (%.0f%% of it)", json_number(item, "line"), json_number(item, "pct"));
        printf(": %s.\n", json_string(item, "text"));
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
    if (json_at(answer, "file"))
        printf("\n    self   total   line  %s\n", printable(json_string(answer, "file")));
    json_for_each(item, answer, "lines") {
        print_costs(item);
        printf("  %5.0f  ", json_number(item, "line"));
        print_source_text(json_string(item, "text"));
    }
    if (sum) {
        print_costs(sum);
        printf("  lines %.0f to %.0f together: %.1f ms\n", json_number(sum, "first_line"),
               json_number(sum, "last_line"), json_number(sum, "total_ms"));
    }
    if (json_at(answer, "instructions"))
        printf("\n    self   total   line  instruction; a sample tends to fall just after the slow one\n");
    json_for_each_in(item, json_at(answer, "instructions")) {
        print_costs(item);
        printf(json_number(item, "line") > 0 ? "  %5.0f" : "       ", json_number(item, "line"));
        printf("  %s  %s\n", json_string(item, "address"), printable(json_string(item, "text")));
    }
    print_hints(answer);
}

const struct command source_command = {.question = &source_question, .operands = TAKES_PROFILE, .print = print_source};
