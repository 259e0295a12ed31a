/* The `diagnose` command, and its answer as text. */
#include "cli/capture/printing.h"
#include "cli/core/asking.h"
#include "cli/core/columns.h"
#include "cli/live/launching.h"
#include "cli/live/steering.h"
#include "cli/profile/printing.h"

static void print_experiments(const cJSON *answer)
{
    struct columns table = {0};
    if (json_bool(answer, "vsync_off"))
        printf("\nWhat each experiment saves, with its 99%% interval. Most ran with vsync off, against %.2f ms:\n",
               json_number(answer, "baseline_ms"));
    else
        printf("\nWhat each experiment saves, with its 99%% interval:\n");
    json_for_each(item, answer, "experiments") {
        double unreached = json_number(item, "unreached_draws");
        columns_add(&table, "  %s", json_string(item, "name"));
        columns_add(&table, "%4.0f%%%s", json_number(item, "saving_pct"), json_bool(item, "saves") ? " *" : "");
        columns_add(&table, "%4.0f to %.0f%%", json_number(item, "low_pct"), json_number(item, "high_pct"));
        columns_add(&table, unreached ? "%s; it did not reach %.0f draw%s, and rules nothing out" : "%s",
                    json_string(item, "summary"), unreached, plural(unreached));
        columns_end_row(&table);
    }
    columns_print(&table);
    printf("  (* more than noise)\n");
}

void print_diagnosis(const cJSON *answer)
{
    const char *bound = json_string(answer, "bound");
    double draws = json_number(answer, "draws_per_frame"), waits = json_number(answer, "waits_per_frame");
    printf("A frame takes %.2f ms on %s.\nIt has %.0f draw%s in %.0f calls, %.0f wait%s and %.2f MB of uploads.\n",
           json_number(answer, "frame_ms"), printable(json_string(answer, "renderer")), draws, plural(draws),
           json_number(answer, "calls_per_frame"), waits, plural(waits),
           json_number(answer, "upload_bytes_per_frame") / 1e6);
    if (json_at(answer, "experiments")->child)
        print_experiments(answer);
    if (json_at(answer, "parts")->child)
        printf("\nWhat the %.2f ms go to, approximately:\n", json_number(answer, "baseline_ms"));
    json_for_each(item, answer, "parts")
        printf("  %3.0f%%  %s\n", json_number(item, "pct"), json_string(item, "summary"));
    if (json_at(answer, "top_draws")->child)
        printf("\nThe costliest draws, each timed alone:\n");
    json_for_each(item, answer, "top_draws")
        printf("  draw %-6.0f %8.2f ms  %s, program %.0f, framebuffer %.0f\n", json_number(item, "draw"),
               json_number(item, "ms"), printable(json_string(item, "name")), json_number(item, "program"),
               json_number(item, "framebuffer"));
    if (json_at(answer, "top_functions")->child)
        printf("\nWhere the drawing thread runs; `glspy profile` has more:\n");
    json_for_each(item, answer, "top_functions")
        printf("  %3.0f%%  %-6s  %s\n", json_number(item, "self_pct"), json_string(item, "kind"), function_label(item));
    printf("\nVerdict: %s", bound);
    if (strcmp(bound, "inconclusive") != 0)
        printf(json_number(answer, "confidence") > 0.99 ? ", over 99%% sure" : ", %.0f%% sure",
               100 * json_number(answer, "confidence"));
    printf("\n");
    print_paragraph(json_string(answer, "explanation"));
    printf("What to try:\n");
    print_paragraph(json_string(answer, "advice"));
}

static int run_diagnosis(const struct arguments *arguments)
{
    struct question_input input = asking_input(arguments);
    struct launch launch = {0};
    struct error error;
    bool ready =
        (arguments->program ? prepare_launch(&launch, arguments, &error) : refuse_launch_options(arguments, &error)) &&
        (!option(arguments, "pid") || parse_pid(arguments, &input.pid, &input.timeout_s, &error));
    launch_set(&launch, "QUIET", "1");
    input.launch = arguments->program ? &launch : NULL;
    int status =
        final_status(&launch, ready ? asking_run_on(arguments, input) : print_failure(arguments->json, &error));
    launch_finish(&launch);
    return status;
}

const struct command diagnose_command = {
    .question = &diagnose_question,
    .operands = TAKES_ONE_OF_ALL,
    .run = run_diagnosis,
    .print = print_diagnosis,
    .options = {PID_OPTIONS, FRAME_OPTIONS, FORCE_OPTION},
};
