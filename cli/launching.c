/* The commands that start a program: run and capture. */
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/run_summary.h"
#include "cli/output.h"
#include "common/base/files.h"
#include "common/format/settings.h"
#include "replay/listing.h"

#define DEFAULT_FRAME "100"
#define SHIM_OPTIONS                                                                                          \
    {"override", 0, "A,B", "draw with overrides: tex2x2, null-fs, no-draws"},                                 \
        {"log", 0, "FILE.csv", "write a row for each frame"},                                                 \
        {"frame-end", 0, "CALL", "what ends a frame: swap (the default), finish, flush or readpixels"},       \
        {"surface", 0, "WxH|N", "the surface whose swap ends a frame (the default: the largest)"},            \
    {                                                                                                         \
        "refuse-binaries", 0, NULL, "refuse program binaries of unknown source, so that the program compiles" \
    }

/* Better now than after the program has run for a minute. */
static bool check_writable(const char *path, struct error *error)
{
    struct stat status;
    char *copy = text_copy(path);
    bool exists = stat(path, &status) == 0;
    bool is_folder = exists ? S_ISDIR(status.st_mode) : path[0] && path[strlen(path) - 1] == '/';
    int cause = !path[0] ? ENOENT : is_folder ? EISDIR : errno;
    if (path[0] && !is_folder && (exists || cause == ENOENT))
        cause = access(exists ? path : dirname(copy), W_OK) == 0 ? 0 : errno;
    free(copy);
    return cause == 0 || fail(error, "cannot write %s: %s; choose another place", path, strerror(cause));
}

static bool pass_path(struct launch *launch, const char *variable, const char *path, struct error *error)
{
    if (!check_writable(path, error))
        return false;
    char *absolute = path_absolute(path);
    launch_set(launch, variable, "%s", absolute);
    free(absolute);
    return true;
}

static bool prepare(struct launch *launch, const struct arguments *arguments, struct error *error)
{
    const char *overrides = option(arguments, "override"), *frame_end = option(arguments, "frame-end"),
               *surface = option(arguments, "surface"), *log = option(arguments, "log");
    *launch = (struct launch){.command = arguments->program};
    if (overrides && !parse_overrides(overrides, &(unsigned){0}, error))
        return option_blame("override", error);
    if (frame_end && !parse_frame_end(frame_end, &(enum frame_end){0}, error))
        return option_blame("frame-end", error);
    if (surface && !parse_surface(surface, &(struct surface_choice){0}, error))
        return option_blame("surface", error);
    if (overrides)
        launch_set(launch, "OVERRIDE", "%s", overrides);
    if (frame_end)
        launch_set(launch, "FRAME_END", "%s", frame_end);
    if (surface)
        launch_set(launch, "SURFACE", "%s", surface);
    if (option(arguments, "refuse-binaries"))
        launch_set(launch, "REFUSE_BINARIES", "1");
    return !log || pass_path(launch, "LOG", log, error);
}

/* The program's own failure comes first. */
static int final_status(const struct launch *launch, int own_status)
{
    if (launch->signal)
        message("%s was ended by signal %d (%s)", printable(launch->command[0]), launch->signal,
                strsignal(launch->signal));
    return launch->status ?: own_status ?: launch_report(launch, REPORT_FAILED) ? EXIT_UNUSABLE : EXIT_DONE;
}

static void print_nothing(const cJSON *answer)
{
    (void)answer; /* the shim has spoken */
}

static int run(const struct arguments *arguments)
{
    struct error error;
    struct launch launch;
    uint64_t frames = UINT64_MAX;
    bool ready = prepare(&launch, arguments, &error) && option_count(arguments, "frames", &frames, &error) &&
                 (frames > 0 || fail(&error, "--frames: 0 frames would be no run; give 1 or more"));
    if (ready && frames != UINT64_MAX)
        launch_set(&launch, "FRAMES", "%" PRIu64, frames);
    cJSON *answer = ready && launch_run(&launch, &error) ? run_summary(&launch) : NULL;
    int status = final_status(&launch, print_answer(arguments, answer, print_nothing, &error));
    launch_finish(&launch);
    return status;
}

static void explain_no_capture(const struct launch *launch, const struct frame_range *range, struct error *error)
{
    const struct report *summary = launch_report(launch, REPORT_SUMMARY),
                        *failure = launch_report(launch, REPORT_FAILED);
    if (failure)
        error_set(error, "%s was not written", failure->text);
    else if (launch->signal)
        error_set(
            error,
            "the program was killed before the capture was whole; if it had begun, the file holds its whole frames");
    else if (!summary)
        error_set(error,
                  "frame %" PRIu64 " never came: no process drew with OpenGL ES 2.0 or later, or it "
                  "ended without exit(); check that the program is set to use OpenGL ES",
                  range->first);
    else if (summary->frames == 0)
        error_set(error, "frame %" PRIu64 " never came: the program ended no frame; try --frame-end, or --frame all",
                  range->first);
    else
        error_set(error,
                  "frame %" PRIu64 " never came: the program ended after %" PRIu64
                  " frame%s; choose --frame 0 to %" PRIu64,
                  range->first, summary->frames, plural((double)summary->frames), summary->frames - 1);
}

static cJSON *describe_captures(const struct launch *launch, const struct frame_range *range, struct error *error)
{
    const struct report *first = launch_report(launch, REPORT_SAVED);
    if (!first) {
        explain_no_capture(launch, range, error);
        return NULL;
    }
    struct stat status;
    bool is_regular = stat(first->text, &status) != 0 || S_ISREG(status.st_mode);
    struct capture_file *capture = is_regular ? capture_open(first->text, error) : NULL;
    cJSON *answer = capture ? capture_answer(capture) : is_regular ? NULL : cJSON_CreateObject();
    capture_close(capture);
    if (!answer)
        return NULL;
    json_add_count(answer, "status", launch->status);
    cJSON *files = cJSON_AddArrayToObject(answer, "files");
    array_for_each(report, &launch->reports)
        if (report->type == REPORT_SAVED)
            cJSON_AddItemToArray(files, json_text(report->text));
    return answer;
}

static int capture(const struct arguments *arguments)
{
    const char *frames = option(arguments, "frame") ?: DEFAULT_FRAME, *path = option(arguments, "output");
    struct error error;
    struct launch launch;
    struct frame_range range;
    bool ready = prepare(&launch, arguments, &error) &&
                 (parse_frame_range(frames, &range, &error) || option_blame("frame", &error));
    char *own_name = ready ? text_format("%s-%" PRIu64 ".glspy", basename(arguments->program[0]), range.first) : NULL;
    ready = ready && pass_path(&launch, "OUT", path ?: own_name, &error);
    free(own_name);
    launch_set(&launch, "CAPTURE", "%s", frames);
    if (option(arguments, "exit"))
        launch_set(&launch, "EXIT", "1");
    cJSON *answer = ready && launch_run(&launch, &error) ? describe_captures(&launch, &range, &error) : NULL;
    /* The shim has named the cause of a failure, and once is enough. */
    bool said = !answer && !arguments->json && launch_report(&launch, REPORT_FAILED);
    int status = final_status(&launch, said ? EXIT_UNUSABLE : print_answer(arguments, answer, print_nothing, &error));
    launch_finish(&launch);
    return status;
}

const struct command run_command = {
    "run",
    "Run a program with the shim, and sum up its frame times",
    TAKES_PROGRAM,
    run,
    {{"frames", 0, "N", "end the program after N frames"}, SHIM_OPTIONS},
};

const struct command capture_command = {
    "capture",
    "Run a program and capture frames of it",
    TAKES_PROGRAM,
    capture,
    {
        {"frame", 0, "N|N-M|all", "the frames, counted from 0 (the default: " DEFAULT_FRAME ")"},
        {"output", 'o', "FILE", "the capture's path (the default: PROGRAM-FRAME.glspy)"},
        {"exit", 0, NULL, "end the program once the file is whole"},
        SHIM_OPTIONS,
    },
};
