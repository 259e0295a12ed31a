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
        print_from(answer, "\nWhat each experiment saves, with its 99%% interval. Most ran with vsync off, against "
                           "{baseline_ms:.2f} ms:\n");
    else
        printf("\nWhat each experiment saves, with its 99%% interval:\n");
    json_for_each(item, answer, "experiments") {
        columns_add_from(&table, item, "  {name}\t{saving_pct:4.0f}%%{saves? *}\t{low_pct:4.0f} to {high_pct}%%");
        columns_add_from(&table, item,
                         json_number(item, "unreached_draws")
                             ? "{summary}; it did not reach {unreached_draws#draw}, so it rules nothing out"
                             : "{summary}");
        columns_end_row(&table);
    }
    columns_print(&table);
    printf("  (* more than noise)\n");
    if (json_bool(answer, "inferred"))
        printf("  The program's own draws ran unchanged, and the savings are inferred from repeats of them.\n");
}

void print_diagnosis(const cJSON *answer)
{
    const char *bound = json_string(answer, "bound");
    print_from(answer,
               "A frame takes {frame_ms:.2f} ms on {renderer}.\nIt has {draws_per_frame#draw} in "
               "{calls_per_frame} calls, {waits_per_frame#wait} and %.2f MB of uploads.\n",
               json_number(answer, "upload_bytes_per_frame") / 1e6);
    if (json_number(answer, "gl_threads") > 1)
        print_from(answer, "The calls come from {gl_threads} threads.\n");
    if (json_at(answer, "experiments")->child)
        print_experiments(answer);
    print_list(answer, "parts", "\nWhat the {baseline_ms:.2f} ms are spent on, approximately:\n",
               "  {pct:3.0f}%%  {summary}\n");
    if (json_length(answer, "top_draws"))
        printf("\nThe costliest draws, each timed alone:\n");
    json_for_each(draw, answer, "top_draws") {
        print_from(draw, "  draw {draw:-6.0f} {ms:8.2f} ms  {name}");
        print_if_present(draw, ", program {program}");
        print_if_present(draw, ", framebuffer {framebuffer}");
        printf("\n");
    }
    if (json_at(answer, "top_functions")->child)
        printf("\nWhere the busiest drawing thread spends its CPU time; `glspy profile` has more:\n");
    json_for_each(item, answer, "top_functions")
        print_from(item, "  {self_pct:3.0f}%%  {kind:-6s}  %s\n", function_label(item));
    printf("\nVerdict: %s", bound);
    if (strcmp(bound, "inconclusive") != 0)
        printf(json_number(answer, "confidence") > 0.99 ? ", over 99%% sure" : ", %.0f%% sure",
               100 * json_number(answer, "confidence"));
    if (cJSON_IsNumber(json_at(answer, "headroom_pct")))
        print_from(answer, ", with {headroom_pct:.0f}%% headroom");
    printf("\n");
    print_paragraph(json_string(answer, "explanation"));
    printf("What to try:\n");
    print_paragraph(json_string(answer, "advice"));
}

static int run_diagnosis(const struct arguments *arguments)
{
    struct question_input input = asking_input(arguments);
    AUTO(launch_finish) struct launch launch = {0};
    struct error error;
    bool ready =
        (arguments->file || !option(arguments, "device") ||
         fail(&error, "--device chooses where a capture replays, but a program chooses its own GPU; leave it out")) &&
        prepare_launch(&launch, arguments, &error) &&
        (!option(arguments, "pid") || parse_pid(arguments, &input.pid, &input.timeout_s, &error));
    launch_set(&launch, "QUIET", "1");
    input.launch = arguments->program ? &launch : NULL;
    return final_status(&launch, ready ? asking_run_on(arguments, input) : print_failure(arguments->json, &error));
}

const struct command diagnose_command = {
    .question = &diagnose_question,
    .operands = TAKES_ONE_OF_ALL,
    .run = run_diagnosis,
    .print = print_diagnosis,
    .options = {PID_OPTIONS, FRAME_OPTIONS, DRIVER_OPTIONS},
};
