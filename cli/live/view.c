/* `view`: the browser interface. */
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/core/output.h"
#include "cli/live/launching.h"
#include "profiler/question.h"
#include "viewer/http/assets.h"
#include "viewer/viewer.h"

enum { DEFAULT_TIMEOUT_S = 30 };

/* Without a display, xdg-open would put a text browser into our terminal. */
static void open_browser(const char *url)
{
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))
        return;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID); /* so that Ctrl-C leaves the browser open */
    int cause =
        posix_spawnp(NULL, "xdg-open", &actions, &attributes, (char *[]){"xdg-open", (char *)url, NULL}, environ);
    if (cause)
        message("cannot start xdg-open: %s; open the URL yourself", strerror(cause));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
}

static void print_url(const struct arguments *arguments, const char *url)
{
    AUTO_JSON cJSON *answer = cJSON_CreateObject();
    json_add_text(answer, "url", url);
    if (arguments->json)
        print_json(answer);
    else
        puts(url);
    fflush(json_output());
}

static bool parse_settings(const struct arguments *arguments, struct viewer_settings *settings, struct error *error)
{
    static const char *const here[] = {".", NULL};
    struct stat status;
    *settings = (struct viewer_settings){.listen = option(arguments, "listen"),
                                         .paths = arguments->file || arguments->program ? arguments->files : here,
                                         .output_folder = option(arguments, "output") ?: ".",
                                         .timeout_s = DEFAULT_TIMEOUT_S,
                                         .ignore_needs = option(arguments, "force"),
                                         .options = &arguments->options};
    return options_amount(&arguments->options, "timeout", "s", &settings->timeout_s, error) &&
           (settings->timeout_s > 0 || fail(error, "--timeout: give more than 0")) &&
           ((stat(settings->output_folder, &status) == 0 && S_ISDIR(status.st_mode)) ||
            fail(error, "--output: %s is not a folder; create it first", settings->output_folder));
}

/* The URL comes before the program's own output. JSON is one object, so it waits until the program has started. */
static int view(const struct arguments *arguments)
{
    struct viewer_settings settings;
    AUTO(launch_finish) struct launch launch = {0};
    struct error error;
    bool ready = parse_settings(arguments, &settings, &error) && prepare_launch(&launch, arguments, &error);
    struct viewer *viewer = ready ? viewer_create(&settings, &error) : NULL;
    if (viewer && !arguments->json)
        print_url(arguments, viewer_url(viewer));
    ready = viewer && (!arguments->program || viewer_start_program(viewer, &launch, &error));
    if (ready && arguments->json)
        print_url(arguments, viewer_url(viewer));
    if (ready && !option(arguments, "no-browser"))
        open_browser(viewer_browser_url(viewer));
    if (ready && page_is_missing)
        message("warning: %s", page_is_missing);
    if (ready)
        message("the viewer is at the URL above; Ctrl-C ends it");
    int status = ready && viewer_serve(viewer, &error) ? EXIT_DONE : print_failure(arguments->json && !ready, &error);
    int program_status = viewer_destroy(viewer);
    return status ?: program_status;
}

const struct command view_command = {
    .name = "view",
    .summary = "Open the dashboard and the frame debugger in a browser",
    .operands = TAKES_FILES_OR_PROGRAM,
    .run = view,
    .options =
        {
            {"no-browser", 0, NULL, "only print the URL"},
            {"listen", 0, "HOST:PORT",
             "listen on this address, such as 0.0.0.0:8080 (the default: a free port on loopback)"},
            {"output", 'o', "FOLDER", "save the frames that the page captures here (the default: the current folder)"},
            {"timeout", 0, "SECONDS", "treat a replay as hung if one answer takes longer than this (the default: 30)"},
            FRAME_OPTIONS,
            SOURCE_MAP_OPTION,
            DRIVER_OPTIONS,
        },
};
