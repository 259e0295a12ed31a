#include "cli/live/diagnose.h"

#include <unistd.h>

#include "cli/core/columns.h"
#include "cli/core/output.h"
#include "cli/live/launching.h"
#include "cli/live/steering.h"
#include "cli/profile/printing.h"

enum { BAR_WIDTH = 30, TEXT_WIDTH = 100 };

static void show_progress(double spent_s, double limit_s, void *unused)
{
    (void)unused;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < BAR_WIDTH * spent_s / limit_s ? '#' : '.';
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\rglspy: experimenting [%s] %.0f of at most %g s", bar, spent_s, limit_s);
}

void clear_progress(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static void print_paragraph(const char *text)
{
    while (*text) {
        size_t length = strlen(text);
        const char *space = length > TEXT_WIDTH ? memrchr(text, ' ', TEXT_WIDTH) : NULL;
        length = space ? (size_t)(space - text) : length;
        printf("  %.*s\n", (int)length, text);
        text += length + (space != NULL);
    }
}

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

bool parse_diagnosis_request(const struct arguments *arguments, struct diagnosis_request *request, struct error *error)
{
    *request = (struct diagnosis_request){.progress = show_progress};
    return diagnosis_parse_limit(&arguments->options, request, error) &&
           options_amount(&arguments->options, "after", "s", &request->after_s, error) &&
           (request->after_s <= DIAGNOSIS_LONGEST_S || fail(error, "--after: give at most %d", DIAGNOSIS_LONGEST_S)) &&
           (arguments->program || refuse_launch_options(arguments, error)) &&
           (!option(arguments, "pid") || parse_pid(arguments, &request->pid, &request->timeout_s, error));
}

static int run_diagnosis(const struct arguments *arguments)
{
    struct diagnosis_request request;
    struct launch launch = {0};
    struct error error;
    cJSON *answer = NULL;
    if (parse_diagnosis_request(arguments, &request, &error) &&
        (!arguments->program || prepare_launch(&launch, arguments, &error))) {
        launch_set(&launch, "QUIET", "1");
        request.launch = arguments->program ? &launch : NULL;
        answer = arguments->file ? diagnose_capture(arguments->file, option(arguments, "force"), request, &error)
                                 : diagnose(&request, &error);
        clear_progress();
    }
    int status = final_status(&launch, print_answer(arguments, answer, print_diagnosis, &error));
    launch_finish(&launch);
    return status;
}

const struct command diagnose_command = {
    .name = "diagnose",
    .summary = "Run experiments on a program or a capture, and name what limits its frames",
    .operands = TAKES_ONE_OF_ALL,
    .run = run_diagnosis,
    .options =
        {
            SECONDS_OPTION,
            {"after", 0, "SECONDS", "wait this long first, for the program to load"},
            PID_OPTIONS,
            FRAME_OPTIONS,
            FORCE_OPTION,
        },
};
