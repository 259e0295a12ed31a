/* Prints the findings of `lint`. */
#include "cli/core/columns.h"
#include "cli/core/output.h"

enum { MOST_CALLS_SHOWN = 10 };

static void print_finding(const cJSON *finding)
{
    double count = json_number(finding, "count");
    const cJSON *call = json_at(finding, "calls")->child;
    print_from(finding, "{rule} ({severity}), {count#time}\n  what   {message}\n  calls ");
    for (int shown = 0; call && shown < MOST_CALLS_SHOWN; shown++, call = call->next)
        printf("%s %.0f", shown ? "," : "", call->valuedouble);
    if (call)
        printf(" and %.0f more", count - MOST_CALLS_SHOWN);
    print_from(finding, "\n  fix    {fix}\n\n");
}

static void print_findings(const cJSON *answer)
{
    int count = json_length(answer, "findings");
    json_for_each(finding, answer, "findings")
        print_finding(finding);
    count ? printf("%d finding%s.\n", count, plural(count)) : printf("No findings.\n");
    print_table_end(answer);
}

const struct command lint_command = {.question = &lint_question, .print = print_findings};
