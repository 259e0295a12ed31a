#include "cli/live/launching.h"

#include <ctype.h>

#include "cli/core/output.h"
#include "common/base/files.h"
#include "common/options/settings.h"
#include "common/base/output/output_file.h"

bool pass_path(struct launch *launch, const char *variable, const char *path, const char *media_type,
               struct error *error)
{
    if (!output_file_check(path, media_type, error))
        return false;
    AUTO_FREE char *absolute = path_absolute(path);
    launch_set(launch, variable, "%s", absolute);
    return true;
}

const struct option_spec shim_options[] = {SHIM_OPTIONS, FRAMES_OPTION, CAPTURE_OPTIONS, {0}};

char *option_in_capitals(const char *option_name)
{
    char *name = text_copy(option_name);
    for (char *at = name; *at; at++)
        *at = *at == '-' ? '_' : (char)toupper(*at);
    return name;
}

/* The shim would only warn of a bad value, and let the program run. */
static bool check_values(const struct arguments *arguments, struct error *error)
{
    const char *overrides = option(arguments, "override"), *frame_end = option(arguments, "frame-end"),
               *surface = option(arguments, "surface"), *trigger = option(arguments, "trigger");
    uint64_t frames = 1;
    return (!overrides || parse_overrides(overrides, &(unsigned){0}, error) || option_blame("override", error)) &&
           (!frame_end || parse_frame_end(frame_end, &(enum frame_end){0}, error) ||
            option_blame("frame-end", error)) &&
           (!surface || parse_surface(surface, &(struct surface_choice){0}, error) || option_blame("surface", error)) &&
           (!trigger || parse_trigger(trigger, &(struct trigger){0}, error) || option_blame("trigger", error)) &&
           option_count(arguments, "frames", &frames, error) &&
           (frames > 0 || fail(error, "--frames: with 0 the program would not draw at all; give 1 or more"));
}

bool prepare_launch(struct launch *launch, const struct arguments *arguments, struct error *error)
{
    const char *log = option(arguments, "log");
    if (!arguments->program)
        return refuse_launch_options(arguments, error);
    launch->command = arguments->program;
    for (const struct option_spec *spec = shim_options; spec->name; spec++) {
        const char *value = option(arguments, spec->name);
        AUTO_FREE char *name = option_in_capitals(spec->name);
        if (value && value != log)
            launch_set(launch, name, "%s", spec->value ? value : "1");
    }
    return check_values(arguments, error) && (!log || pass_path(launch, "LOG", log, MEDIA_CSV, error));
}

bool refuse_launch_option(const struct arguments *arguments, const char *name, struct error *error)
{
    return !option(arguments, name) || fail(error, "--%s is for a program that glspy starts; leave it out %s", name,
                                            arguments->file            ? "with a capture"
                                            : option(arguments, "pid") ? "with --pid"
                                                                       : "or add a program after --");
}

bool refuse_launch_options(const struct arguments *arguments, struct error *error)
{
    return refuse_launch_options_but(arguments, "", error);
}

bool refuse_launch_options_but(const struct arguments *arguments, const char *allowed, struct error *error)
{
    for (const struct option_spec *spec = shim_options; spec->name; spec++)
        if (strcmp(spec->name, allowed) != 0 && !refuse_launch_option(arguments, spec->name, error))
            return false;
    return true;
}

int final_status(const struct launch *launch, int own_status)
{
    if (launch->signal)
        message("%s was ended by signal %d (%s)", printable(launch->command[0]), launch->signal,
                strsignal(launch->signal));
    return launch->status ?: own_status ?: launch_report(launch, REPORT_FAILED) ? EXIT_UNUSABLE : EXIT_DONE;
}
