/* Prints the findings of `lint`. */
#include "cli/core/columns.h"
#include "cli/core/output.h"

enum { MOST_CALLS_SHOWN = 10 };

static void print_finding(const cJSON *finding)
{
    double count = json_number(finding, "count");
    const cJSON *call = json_at(finding, "calls")->child;
    printf("%s (%s), %.0f time%s\n", json_string(finding, "rule"), json_string(finding, "severity"), count,
           plural(count));
    printf("  what   %s\n", printable(json_string(finding, "message")));
    printf("  calls ");
    for (int shown = 0; call && shown < MOST_CALLS_SHOWN; shown++, call = call->next)
        printf("%s %.0f", shown ? "," : "", call->valuedouble);
    if (call)
        printf(" and %.0f more", count - MOST_CALLS_SHOWN);
    printf("\n  fix    %s\n\n", printable(json_string(finding, "fix")));
}

static void print_findings(const cJSON *answer)
{
    const cJSON *findings = json_at(answer, "findings");
    int count = cJSON_GetArraySize(findings);
    json_for_each_in(finding, findings)
        print_finding(finding);
    count ? printf("%d finding%s.\n", count, plural(count)) : printf("No findings.\n");
    print_table_end(answer);
}

const struct command lint_command = {.question = &lint_question, .print = print_findings};
