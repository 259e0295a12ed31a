#include "cli/live/launching.h"

#include <inttypes.h>

#include "cli/core/output.h"
#include "common/base/files.h"
#include "common/options/settings.h"
#include "common/base/output/output_file.h"

bool pass_path(struct launch *launch, const char *variable, const char *path, const char *media_type,
               struct error *error)
{
    if (!output_file_check(path, media_type, error))
        return false;
    char *absolute = path_absolute(path);
    launch_set(launch, variable, "%s", absolute);
    free(absolute);
    return true;
}

bool prepare_launch(struct launch *launch, const struct arguments *arguments, struct error *error)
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
    const char *trigger = option(arguments, "trigger");
    if (trigger && !parse_trigger(trigger, &(struct trigger){0}, error))
        return option_blame("trigger", error);
    uint64_t frames = UINT64_MAX;
    if (!option_count(arguments, "frames", &frames, error))
        return false;
    if (frames == 0)
        return fail(error, "--frames: 0 frames would be no run; give 1 or more");
    if (frames != UINT64_MAX)
        launch_set(launch, "FRAMES", "%" PRIu64, frames);
    if (trigger)
        launch_set(launch, "TRIGGER", "%s", trigger);
    if (overrides)
        launch_set(launch, "OVERRIDE", "%s", overrides);
    if (frame_end)
        launch_set(launch, "FRAME_END", "%s", frame_end);
    if (surface)
        launch_set(launch, "SURFACE", "%s", surface);
    if (option(arguments, "hud"))
        launch_set(launch, "HUD", "1");
    if (option(arguments, "refuse-binaries"))
        launch_set(launch, "REFUSE_BINARIES", "1");
    return !log || pass_path(launch, "LOG", log, MEDIA_CSV, error);
}

bool refuse_launch_options(const struct arguments *arguments, struct error *error)
{
    static const char *const need_a_start[] = {"frame", "exit",      "override",   "trigger",
                                               "log",   "frame-end", "surface",    "refuse-binaries",
                                               "hud",   "stacks",    "all-objects"};
    for (size_t i = 0; i < LENGTH(need_a_start); i++)
        if (option(arguments, need_a_start[i]))
            return fail(error, "--%s is for a program that glspy starts; leave it out %s", need_a_start[i],
                        arguments->file            ? "with a capture"
                        : option(arguments, "pid") ? "with --pid"
                                                   : "or add one after --");
    return true;
}

int final_status(const struct launch *launch, int own_status)
{
    if (launch->signal)
        message("%s was ended by signal %d (%s)", printable(launch->command[0]), launch->signal,
                strsignal(launch->signal));
    return launch->status ?: own_status ?: launch_report(launch, REPORT_FAILED) ? EXIT_UNUSABLE : EXIT_DONE;
}
