/* The `capture` command. */
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>

#include "cli/core/output.h"
#include "cli/live/launching.h"
#include "cli/live/steering.h"
#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/options/settings.h"
#include "common/base/output/output_file.h"

#define DEFAULT_FRAME "100"

static void print_nothing(const cJSON *answer)
{
    (void)answer; /* the shim has already printed what it saved */
}

static bool has_reported(const struct launch *launch, uint32_t pid, enum report_type type)
{
    array_for_each(report, &launch->reports)
        if (report->type == type && report->pid == pid)
            return true;
    return false;
}

/* Such a process has finished its capture, or removed it. */
static bool has_exited(const struct launch *launch, uint32_t pid)
{
    return has_reported(launch, pid, REPORT_SUMMARY) && !has_reported(launch, pid, REPORT_CUT_OFF);
}

/* Until its first frame has ended, a capture's name includes its process's id. This gives it the wanted name if that is
 * free. Returns its path, or NULL if there is no such capture. */
static const char *unfinished_capture(const struct launch *launch, const char *wanted)
{
    const char *found = NULL;
    array_for_each(report, &launch->reports)
        if (report->type == REPORT_BEGUN && !has_exited(launch, report->pid) && file_is_regular(report->text) &&
            !(found && file_is_same(found, wanted)))
            found = report->text;
    if (found && renameat2(AT_FDCWD, found, AT_FDCWD, wanted, RENAME_NOREPLACE) == 0)
        found = wanted;
    return found;
}

static void explain_cut_off(const struct launch *launch, const char *path, struct error *error)
{
    struct error older = {""};
    array_for_each(report, &launch->reports) {
        AUTO_FREE char *kept = text_format(OLDER_FILE_FORMAT, path, (int)report->pid);
        if (!older.text[0] && file_is_regular(kept))
            error_set(&older, ". The older file of that name is now %s", kept);
    }
    error_set(error,
              "the program ended before the capture was whole; %s is cut off, but its complete part can be opened%s",
              path, older.text);
}

static void explain_no_capture(const struct launch *launch, const char *wanted, const struct range *range,
                               double limit_ms, struct error *error)
{
    const struct report *summary = launch_report(launch, REPORT_SUMMARY),
                        *failure = launch_report(launch, REPORT_FAILED);
    const char *begun = failure ? NULL : unfinished_capture(launch, wanted);
    if (failure)
        error_set(error, "%s was not written", failure->text);
    else if (begun)
        explain_cut_off(launch, begun, error);
    else if (limit_ms > 0 && (summary || launch->signal))
        error_set(error, "no frame took more than %g ms before the program ended; choose a lower --when-slower-than",
                  limit_ms);
    else if (launch->signal)
        error_set(error, "the program was killed before the capture began; choose an earlier frame, or --frame all");
    else if (!summary && !range)
        error_set(error, "no process drew with OpenGL ES 2.0 or later; check that the program is set to use it");
    else if (!summary)
        error_set(error,
                  "frame %" PRIu64 " never came: no process drew with OpenGL ES 2.0 or later, or it "
                  "was killed; check that the program is set to use OpenGL ES",
                  range->first);
    else if (!range)
        error_set(error, "the program ended before a frame was captured; choose a shorter --after, or send the "
                         "--trigger signal or key sooner");
    else if (summary->frames == 0)
        error_set(error, "frame %" PRIu64 " never came: the program ended no frame; try --frame-end, or --frame all",
                  range->first);
    else
        error_set(error,
                  "frame %" PRIu64 " never came: the program ended after %" PRIu64
                  " frame%s; choose --frame 0 to %" PRIu64,
                  range->first, summary->frames, plural((double)summary->frames), summary->frames - 1);
}

static cJSON *describe_file(const char *path, struct error *error)
{
    if (output_is_stream(path))
        return cJSON_CreateObject();
    struct capture_file *capture = capture_open(path, error);
    cJSON *answer = capture ? capture_answer(capture) : NULL;
    capture_close(capture);
    return answer;
}

/* `range` is NULL if the time or a trigger chose the frames. */
static cJSON *describe_captures(const struct launch *launch, const char *wanted, const struct range *range,
                                double limit_ms, struct error *error)
{
    const struct report *first = launch_report(launch, REPORT_SAVED);
    if (!first) {
        explain_no_capture(launch, wanted, range, limit_ms, error);
        return NULL;
    }
    cJSON *answer = describe_file(first->text, error);
    if (!answer)
        return NULL;
    json_add_count(answer, "status", launch->status);
    cJSON *files = cJSON_AddArrayToObject(answer, "files");
    array_for_each(report, &launch->reports)
        if (report->type == REPORT_SAVED)
            cJSON_AddItemToArray(files, json_text(report->text));
    return answer;
}

static void print_files(const cJSON *answer)
{
    printf("captured %s\n", printable(json_at(answer, "files")->child->valuestring));
}

/* Each stays 0 if its option is absent. */
static bool parse_times(const struct arguments *arguments, double *after_s, double *limit_ms, struct error *error)
{
    const char *limit = option(arguments, "when-slower-than");
    return options_amount(&arguments->options, "after", "s", after_s, error) &&
           (!limit || parse_limit_ms(limit, limit_ms, error) || option_blame("when-slower-than", error));
}

static bool parse_frame_count(const struct arguments *arguments, uint64_t *frames, struct error *error)
{
    return options_count(&arguments->options, "frames", frames, error) &&
           ((*frames > 0 && *frames <= UINT32_MAX) ||
            fail(error, "--frames: give 1 to %u frames to capture", UINT32_MAX)) &&
           (*frames == 1 || !option(arguments, "when-slower-than") ||
            fail(error, "--when-slower-than captures one frame; leave out --frames"));
}

static bool request_capture(const struct arguments *arguments, struct request *request, struct error *error)
{
    AUTO(control_close) struct control control = {.fd = -1};
    double after_s = 0, limit_ms = 0;
    if (!refuse_launch_option(arguments, "frame", error) || !refuse_launch_options_but(arguments, "frames", error) ||
        !parse_frame_count(arguments, &request->frames, error) || !parse_times(arguments, &after_s, &limit_ms, error) ||
        !connect_to_pid(arguments, &control, error))
        return false;
    AUTO_FREE char *own_name = text_format("process-%d.glspy", control.pid);
    AUTO_FREE char *path = path_absolute(option(arguments, "output") ?: own_name);
    if (!output_file_check(path, MEDIA_GLSPY, error))
        return false;
    snprintf(request->path, sizeof request->path, "%s", path);
    poll(NULL, 0, after_s < INT_MAX / 1000.0 ? (int)(after_s * 1000) : INT_MAX);
    control.timeout_s *= (double)request->frames;
    if (limit_ms > 0) {
        if (!control_ask(&control, (struct request){.type = REQUEST_STATUS}, &(struct reply){0}, error))
            return false;
        request->type = REQUEST_HITCH;
        request->slower_than_ns = (int64_t)(limit_ms * NS_PER_MS);
        control.timeout_s = INFINITY;
        message("waiting for a frame over %g ms; Ctrl-C gives up", limit_ms);
    }
    char *older = NULL;
    bool captured = (option(arguments, "output") || output_older_keep(request->path, &older, error)) &&
                    control_ask(&control, *request, &(struct reply){0}, error);
    output_older_settle(request->path, older);
    return captured;
}

static int capture_running(const struct arguments *arguments)
{
    struct request request = {.type = REQUEST_CAPTURE, .frames = 1};
    struct error error;
    cJSON *answer = request_capture(arguments, &request, &error) ? describe_file(request.path, &error) : NULL;
    if (answer)
        cJSON_AddItemToArray(cJSON_AddArrayToObject(answer, "files"), json_text(request.path));
    return print_answer(arguments, answer, print_files, &error);
}

static int capture(const struct arguments *arguments)
{
    if (!arguments->program)
        return capture_running(arguments);
    const char *after = option(arguments, "after"), *path = option(arguments, "output");
    const char *limit = option(arguments, "when-slower-than");
    bool has_condition = after || limit || option(arguments, "trigger");
    const char *frames = option(arguments, "frame") ?: has_condition ? NULL : DEFAULT_FRAME;
    struct error error;
    AUTO(launch_finish) struct launch launch = {0};
    struct range range = {0};
    double after_s = 0, limit_ms = 0;
    bool ready =
        (!option(arguments, "frames") ||
         fail(&error, "--frames is for --pid; for a program that glspy starts, give a range, as in --frame 100-102")) &&
        prepare_launch(&launch, arguments, &error) && parse_times(arguments, &after_s, &limit_ms, &error) &&
        (!frames || !(after || limit) ||
         fail(&error, "--frame and --%s each choose the frame to capture; give one",
              after ? "after" : "when-slower-than")) &&
        (!frames || parse_range(frames, "frames", &range, &error) || option_blame("frame", &error));
    const char *program = basename(arguments->program[0]);
    AUTO_FREE char *own_name = frames ? text_format("%s-%" PRIu64 ".glspy", program, range.first)
                                      : text_format("%s%s.glspy", program, limit ? "-slow" : "");
    char *older = NULL;
    ready = ready && pass_path(&launch, "OUT", path ?: own_name, MEDIA_GLSPY, &error) &&
            (path || output_older_keep(own_name, &older, &error));
    if (frames || after)
        launch_set(&launch, frames ? "CAPTURE" : "AFTER", "%s", frames ?: after);
    if (limit)
        launch_set(&launch, "WHEN_SLOWER_THAN", "%s", limit);
    cJSON *answer = ready && launch_run(&launch, &error)
                        ? describe_captures(&launch, path ?: own_name, frames ? &range : NULL, limit_ms, &error)
                        : NULL;
    output_older_settle(own_name, older);
    /* The shim has named the cause of a failure, and once is enough. */
    bool said = !answer && !arguments->json && launch_report(&launch, REPORT_FAILED);
    return final_status(&launch, said ? EXIT_UNUSABLE : print_answer(arguments, answer, print_nothing, &error));
}

const struct command capture_command = {
    .name = "capture",
    .summary = "Capture frames of a program, or the next frames of one that runs",
    .operands = TAKES_PROGRAM_OR_PID,
    .run = capture,
    .options =
        {
            {"frame", 0, "N|N-M|all", "capture these frames, counted from 0 (the default: " DEFAULT_FRAME ")"},
            {"frames", 0, "N", "with --pid, capture this many frames (the default: 1)"},
            {"output", 'o', "FILE", "the capture's path (the default: PROGRAM-FRAME.glspy)"},
            {"after", 0, "SECONDS", "capture the first frame after this time instead"},
            {"when-slower-than", 0, "MS",
             "capture the first frame that takes longer instead, with its neighbours' times"},
            PID_OPTIONS,
            CAPTURE_OPTIONS,
            SHIM_OPTIONS,
        },
};
