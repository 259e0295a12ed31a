/* `profile`: records a profile, and prints its summary. */
#include <inttypes.h>

#include "analysis/profiling.h"
#include "cli/core/output.h"
#include "cli/live/launching.h"
#include "common/base/process.h"
#include "common/base/output/output_file.h"

#define DEFAULT_PATH "profile.glspy"

static void show_samples(double spent_s, uint64_t samples, uint64_t lost)
{
    print_progress("profiling for %.0f s, %" PRIu64 " samples, %" PRIu64 " lost; Ctrl-C stops", spent_s, samples, lost);
}

static bool read_target(const struct arguments *arguments, struct profiling_request *request, struct error *error)
{
    static const char *const need_a_start[] = {"counts", "threads", "gl-calls", "timer"};
    uint64_t pid = 0;
    if (arguments->program)
        return true;
    for (size_t i = 0; i < LENGTH(need_a_start); i++)
        if (!refuse_launch_option(arguments, need_a_start[i], error))
            return false;
    if (!refuse_launch_options(arguments, error) || !option_count(arguments, "pid", &pid, error))
        return false;
    request->pid = option(arguments, "all") ? ALL_PROCESSES : (pid_t)pid;
    request->duration_s = ATTACHED_DURATION_S;
    return option(arguments, "all") || (pid > 0 && pid <= INT_MAX) ||
           fail(error, "--pid: %" PRIu64 " is not a process id; see `ps`", pid);
}

static bool read_request(const struct arguments *arguments, struct profiling_request *request, struct error *error)
{
    uint64_t rate = DEFAULT_SAMPLE_RATE;
    if (!read_target(arguments, request, error) || !option_count(arguments, "rate", &rate, error) ||
        !options_amount(&arguments->options, "duration", "s", &request->duration_s, error))
        return false;
    if (option(arguments, "duration") && request->duration_s == 0)
        return fail(error, "--duration: nothing can be sampled in 0 s; give a longer time");
    request->options = (struct recorder_options){.path = option(arguments, "output") ?: DEFAULT_PATH,
                                                 .rate = (unsigned)rate,
                                                 .counts = option(arguments, "counts"),
                                                 .waits = option(arguments, "threads"),
                                                 .gl_calls = option(arguments, "gl-calls"),
                                                 .prefers_timer = option(arguments, "timer")};
    return (rate > 0 && rate <= HIGHEST_SAMPLE_RATE) || fail(error, "--rate: give 1 to %d", HIGHEST_SAMPLE_RATE);
}

static char *command_text(const struct arguments *arguments, pid_t pid)
{
    struct bytes text = {0};
    if (!arguments->program)
        return pid == ALL_PROCESSES ? text_copy("all processes") : process_command(pid);
    for (char **word = arguments->program; *word; word++)
        bytes_printf(&text, "%s%s", word == arguments->program ? "" : " ", *word);
    return bytes_text(&text);
}

/* The summary goes to standard error, because standard output belongs to the program. */
static void print_summary(const cJSON *answer)
{
    const char *path = printable(json_string(answer, "path"));
    if (!json_at(answer, "functions")) { /* a profile that went to a pipe cannot be read back */
        message("wrote %s: %.2f s", path, json_number(answer, "seconds"));
        return;
    }
    message("wrote %s: %.0f samples in %.2f s, %.0f lost", path, json_number(answer, "samples"),
            json_number(answer, "seconds"), json_number(answer, "lost_samples"));
    json_for_each(item, answer, "functions")
        if (json_number(item, "self_pct") >= 1)
            message("  %5.1f%%  %.100s", json_number(item, "self_pct"), printable(json_string(item, "name")));
    message("for more, give it to `glspy report`%s or `glspy view`",
            json_bool(answer, "has_waits") ? ", `glspy threads`" : "");
}

static int profile(const struct arguments *arguments)
{
    AUTO(launch_finish) struct launch launch = {0};
    struct profiling_request request = {.launch = arguments->program ? &launch : NULL, .progress = show_samples};
    struct error error;
    cJSON *answer = NULL;
    char *older = NULL;
    if (read_request(arguments, &request, &error) &&
        (!arguments->program || prepare_launch(&launch, arguments, &error)) &&
        (option(arguments, "output") || output_older_keep(DEFAULT_PATH, &older, &error))) {
        AUTO_FREE char *command = command_text(arguments, request.pid);
        request.options.command = command;
        launch_set(&launch, "QUIET", "1");
        answer = profile_program(&request, &error);
        clear_progress();
        output_older_settle(DEFAULT_PATH, older);
    }
    return final_status(&launch, print_answer(arguments, answer, print_summary, &error));
}

const struct command profile_command = {
    .name = "profile",
    .summary = "Sample where any program spends its CPU time, with or without GL",
    .operands = TAKES_PROGRAM_OR_PID,
    .run = profile,
    .options =
        {
            {"output", 'o', "FILE", "save the profile here (the default: " DEFAULT_PATH ")"},
            {"pid", 0, "P", "sample this running process; it needs no shim"},
            {"all", 0, NULL, "sample every process that you may see"},
            {"duration", 0, "SECONDS", "stop after this time (the default with --pid and --all: 30)"},
            FRAMES_OPTION,
            {"rate", 0, "HZ", "samples for each second of a thread's CPU time (the default: 1000)"},
            {"counts", 0, NULL, "count the calls of code built with -pg or -finstrument-functions"},
            {"threads", 0, NULL, "record each wait and who ended it, for `glspy threads`"},
            {"gl-calls", 0, NULL, "record the time of each GL call, for `glspy export --format perfetto`"},
            {"timer", 0, NULL, "sample by a timer inside the program, even where perf events are allowed"},
            FRAME_OPTIONS,
        },
};
