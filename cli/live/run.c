/* The `run` command. */
#include "analysis/budget.h"
#include "analysis/run_summary.h"
#include "cli/core/output.h"
#include "cli/live/launching.h"

static void print_budget(const cJSON *answer)
{
    json_for_each_in(limit, json_at(answer, "budget"))
        message("budget %s: %s is %.2f ms, and the limit is %g", json_bool(limit, "met") ? "met" : "MISSED",
                json_string(limit, "limit"), json_number(limit, "actual_ms"), json_number(limit, "limit_ms"));
}

/* Other commands have an --after of their own, so prepare_launch leaves it alone. */
static bool pass_after(struct launch *launch, const struct arguments *arguments, struct error *error)
{
    const char *after = option(arguments, "after");
    if (after)
        launch_set(launch, "COUNT_AFTER", "%s", after);
    return options_amount(&arguments->options, "after", "s", &(double){0}, error);
}

static int run(const struct arguments *arguments)
{
    const char *budget_text = option(arguments, "budget");
    struct error error;
    AUTO(launch_finish) struct launch launch = {0};
    AUTO_FREE budget limits = {0};
    bool ready = prepare_launch(&launch, arguments, &error) && pass_after(&launch, arguments, &error) &&
                 (!budget_text || budget_parse(budget_text, &limits, &error) || option_blame("budget", &error));
    cJSON *answer = ready && launch_run(&launch, &error) ? run_summary(&launch) : NULL;
    bool is_met = true;
    if (answer && budget_text && !budget_judge(&limits, &launch, answer, &is_met, &error))
        answer = json_discard(answer);
    int status = print_answer(arguments, answer, print_budget, &error);
    return final_status(&launch, status ?: is_met ? EXIT_DONE : EXIT_DIFFERS);
}

const struct command run_command = {
    .name = "run",
    .summary = "Run a program under the shim, and summarise its frame times",
    .operands = TAKES_PROGRAM,
    .run = run,
    .options = {FRAMES_OPTION,
                {"after", 0, "SECONDS",
                 "count no frame before this time, such as loading, in any figure or for --frames"},
                {"budget", 0, "LIMITS", "exit with 1 if a time exceeds its limit in ms, such as p95=16.6,gpu.median=8"},
                SHIM_OPTIONS},
};
