/* `threads` as text. */
#include "cli/core/output.h"
#include "cli/profile/printing.h"

enum { THREADS_SHOWN = 12, FRAMES_SHOWN = 4, STACKS_SHOWN = 3 };
#define LEAST_PCT 0.1

static void print_stack(const cJSON *stack, int indent)
{
    int shown = 0;
    bool has_reached_user = false;
    json_for_each_in(frame, stack) {
        bool is_user = strcmp(json_string(frame, "kind"), "user") == 0;
        if (shown++ < FRAMES_SHOWN ? is_user || !has_reached_user : is_user && !has_reached_user)
            printf("%*s%s\n", indent, "", function_label(frame));
        has_reached_user |= is_user;
    }
}

static void print_deadlocks(const cJSON *answer)
{
    json_for_each(cycle, answer, "deadlocks") {
        printf("\nDeadlock:\n");
        json_for_each_in(item, cycle) {
            printf("  %s has waited %.0f ms for %s", thread_label(item), json_number(item, "ms"),
                   printable(json_string(item, "waits_for")));
            printf(", and so for %s\n", thread_label(json_at(item, "holder")));
            print_stack(json_at(item, "stack"), 6);
        }
    }
}

static void print_path(const cJSON *answer)
{
    int shown = 0;
    printf("\nThe critical path, which ends on %s:\n   share  running    ready  waiting\n",
           thread_label(json_at(answer, "ends_on")));
    json_for_each(item, answer, "critical_path")
        if (shown++ < THREADS_SHOWN && json_number(item, "pct") >= LEAST_PCT)
            printf("  %5.1f%%   %5.1f%%   %5.1f%%   %5.1f%%  %s\n", json_number(item, "pct"),
                   json_number(item, "running_pct"), json_number(item, "ready_pct"), json_number(item, "waiting_pct"),
                   thread_label(item));
    if (json_number(answer, "unattributed_pct") >= LEAST_PCT)
        printf("  %.1f%% of it is unattributed waiting.\n", json_number(answer, "unattributed_pct"));
    for (const char *const *key = (const char *[]){"functions", "lines", NULL}; *key; key++) {
        if (json_at(answer, *key)->child)
            printf("\nThe %s that ran on it:\n", *key);
        json_for_each(item, answer, *key)
            if (json_number(item, "self_pct") >= LEAST_PCT)
                printf("  %5.1f%%  %8.1f ms  %-6s  %s\n", json_number(item, "self_pct"), json_number(item, "self_ms"),
                       json_string(item, "kind"), function_label(item));
    }
}

static void print_concurrency(const cJSON *answer)
{
    int shown = 0, count = json_length(answer, "threads");
    printf("\nThreads that ran or were ready to, on %.0f core%s:\n", json_number(answer, "cores"),
           plural(json_number(answer, "cores")));
    json_for_each(item, answer, "concurrency") {
        const cJSON *top = json_number(item, "pct") >= 1 ? json_at(item, "functions")->child : NULL;
        printf(top ? "  %5.1f%%  %-14s  most in %s\n" : "  %5.1f%%  %s\n", json_number(item, "pct"),
               json_string(item, "level"), top ? function_label(top) : "");
    }
    printf("\nEach thread's milliseconds:\n   running     ready   waiting  unattributed\n");
    json_for_each(item, answer, "threads")
        if (shown++ < THREADS_SHOWN)
            printf("  %8.1f  %8.1f  %8.1f  %12.1f  %s\n", json_number(item, "running_ms"),
                   json_number(item, "ready_ms"), json_number(item, "waiting_ms"), json_number(item, "unattributed_ms"),
                   thread_label(item));
    if (count > THREADS_SHOWN)
        printf("  and %d more\n", count - THREADS_SHOWN);
}

static void print_party(const char *verb, const cJSON *party)
{
    if (!party || !json_at(party, "stack")->child)
        return;
    printf("    %s %s in\n", thread_label(party), verb);
    print_stack(json_at(party, "stack"), 6);
}

static void print_objects(const cJSON *answer)
{
    int shown = 0;
    if (json_at(answer, "objects")->child)
        printf("\nWhat threads waited for, in milliseconds:\n   on path  most to gain  all waiting     waits\n");
    json_for_each(item, answer, "objects") {
        printf("  %8.1f", json_number(item, "path_ms"));
        printf(json_at(item, "gain_pct") ? "  %12.1f" : "              ", json_optional_number(item, "gain_ms"));
        printf("  %11.1f  %8.0f  %s\n", json_number(item, "wait_ms"), json_number(item, "waits"),
               printable(json_string(item, "name")));
    }
    json_for_each(item, answer, "objects") {
        if (!json_at(json_at(item, "waiter"), "stack")->child || (shown && json_number(item, "path_ms") == 0) ||
            shown++ >= STACKS_SHOWN)
            continue;
        printf("\n  %s\n", printable(json_string(item, "name")));
        print_party("waits", json_at(item, "waiter"));
        print_party("ends the wait", json_at(item, "holder"));
    }
    printf("\n");
    json_for_each(item, answer, "advice")
        printf("%s\n", printable(json_string(item, "text")));
    if (!json_at(answer, "advice")->child)
        printf("Removing any one of these waits would gain little: the time is in the work on the path.\n");
}

static void print_threads(const cJSON *answer)
{
    printf("%s\n", printable(json_string(answer, "command")));
    print_span(answer);
    printf(": %.0f events dropped\n", json_number(answer, "dropped_events"));
    print_deadlocks(answer);
    print_path(answer);
    print_concurrency(answer);
    print_objects(answer);
}

const struct command threads_command = {.question = &threads_question, .usual_top = "8", .print = print_threads};
