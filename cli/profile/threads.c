/* Prints the answer of `threads` as text. */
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
            print_from(item, "  %s has waited {ms} ms for {waits_for}", thread_label(item));
            printf(", which depends on %s\n", thread_label(json_at(item, "holder")));
            print_stack(json_at(item, "stack"), 6);
        }
    }
}

static void print_path(const cJSON *answer)
{
    printf("\nThe critical path, which ends on %s:\n   share  running    ready  waiting\n",
           thread_label(json_at(answer, "ends_on")));
    json_for_first(item, json_array(answer, "critical_path"), THREADS_SHOWN)
        if (json_number(item, "pct") >= LEAST_PCT)
            print_from(item, "  {pct:5.1f}%%   {running_pct:5.1f}%%   {ready_pct:5.1f}%%   {waiting_pct:5.1f}%%  %s\n",
                       thread_label(item));
    if (json_number(answer, "unattributed_pct") >= LEAST_PCT)
        print_from(answer, "  {unattributed_pct:.1f}%% of it is unattributed waiting.\n");
    for (const char *const *key = (const char *[]){"functions", "lines", NULL}; *key; key++) {
        if (json_at(answer, *key)->child)
            printf("\nThe %s that ran on the critical path:\n", *key);
        json_for_each(item, answer, *key)
            if (json_number(item, "self_pct") >= LEAST_PCT)
                print_from(item, "  {self_pct:5.1f}%%  {self_ms:8.1f} ms  {kind:-6s}  %s\n", function_label(item));
    }
}

static void print_concurrency(const cJSON *answer)
{
    int count = json_length(answer, "threads");
    print_from(answer, "\nHow many threads ran or were ready to run, on {cores#core}:\n");
    json_for_each(item, answer, "concurrency") {
        const cJSON *top = json_number(item, "pct") >= 1 ? json_at(item, "functions")->child : NULL;
        print_from(item, top ? "  {pct:5.1f}%%  {level:-14s}  most in %s\n" : "  {pct:5.1f}%%  {level}\n%s",
                   top ? function_label(top) : "");
    }
    printf("\nEach thread's milliseconds:\n   running     ready   waiting  unattributed\n");
    json_for_first(item, json_array(answer, "threads"), THREADS_SHOWN)
        print_from(item, "  {running_ms:8.1f}  {ready_ms:8.1f}  {waiting_ms:8.1f}  {unattributed_ms:12.1f}  %s\n",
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
        print_from(item, "  {path_ms:8.1f}");
        print_from(item, json_at(item, "gain_pct") ? "  {gain_ms:12.1f}" : "              ");
        print_from(item, "  {wait_ms:11.1f}  {waits:8.0f}  {name}\n");
    }
    json_for_each(item, answer, "objects") {
        if (!json_at(json_at(item, "waiter"), "stack")->child || (shown && json_number(item, "path_ms") == 0) ||
            shown++ >= STACKS_SHOWN)
            continue;
        print_from(item, "\n  {name}\n");
        print_party("waits", json_at(item, "waiter"));
        print_party("ends the wait", json_at(item, "holder"));
    }
    printf("\n");
    json_for_each(item, answer, "advice")
        print_from(item, "{text}\n");
    if (!json_at(answer, "advice")->child)
        printf("Removing any one of these waits would gain little: the time is in the work on the path.\n");
}

static void print_threads(const cJSON *answer)
{
    print_from(answer, "{command}\n");
    print_span(answer);
    print_from(answer, ": {dropped_events} events dropped\n");
    print_deadlocks(answer);
    print_path(answer);
    print_concurrency(answer);
    print_objects(answer);
}

const struct command threads_command = {.question = &threads_question, .usual_top = "8", .print = print_threads};
