#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "cli/asking.h"
#include "cli/output.h"
#include "cli/profile/printing.h"
#include "common/base/memory.h"
#include "common/base/version.h"
#include "common/format/settings.h"
#include "viewer/viewer.h"

static const struct command *const commands[] = {
    &run_command,      &view_command,    &diagnose_command, &ps_command,      &watch_command,       &ctl_command,
    &edit_command,     &capture_command, &info_command,     &outline_command, &calls_command,       &draws_command,
    &replay_command,   &dump_command,    &step_command,     &state_command,   &shader_command,      &resources_command,
    &resource_command, &mesh_command,    &why_command,      &pixel_command,   &time_command,        &lint_command,
    &stack_command,    &profile_command, &report_command,   &source_command,  &symbolicate_command, &threads_command,
    &compare_command,  &export_command,  &doctor_command,   &demo_command,
};

static struct command command_at(size_t index)
{
    if (commands[index]->profile_question)
        return studying_command(commands[index]);
    return commands[index]->question ? asking_command(commands[index]) : *commands[index];
}

bool command_find(const char *name, struct command *command)
{
    for (size_t i = 0; i < LENGTH(commands); i++) {
        *command = command_at(i);
        if (strcmp(name, command->name) == 0)
            return true;
    }
    return false;
}

static void print_overview(void)
{
    printf("glspy times, captures and replays the frames of OpenGL ES programs, and profiles any program.\n\n"
           "Usage: glspy COMMAND [OPTION...]\n"
           "       LD_PRELOAD=libglspy.so ./game\n\n");
    for (size_t i = 0; i < LENGTH(commands); i++)
        printf("  %-12s %s\n", command_at(i).name, command_at(i).summary);
    printf("\nSee `glspy COMMAND --help` for options, and `glspy help variables` for the shim's.\n"
           "Exit status: 0 done, 1 a comparison failed, 2 bad usage or unusable input.\n");
}

static void print_variables(void)
{
    static const char *const variables[][2] = {
        {"GLSPY_OVERRIDE=A,B", "draw with overrides; see `glspy help overrides`"},
        {"GLSPY_LOG=FILE.csv", "write a row for each frame"},
        {"GLSPY_HUD=1", "draw the dashboard over the program's picture"},
        {"GLSPY_CAPTURE=N|N-M|all", "capture these frames"},
        {"GLSPY_AFTER=SECONDS", "capture the first frame after this time"},
        {"GLSPY_WHEN_SLOWER_THAN=MS", "capture the first frame that takes longer"},
        {"GLSPY_TRIGGER=SIGNAL|KEY", "capture a frame to a numbered file at each SIGUSR1, say, or F12"},
        {"GLSPY_OUT=FILE", "the capture's path"},
        {"GLSPY_STACKS=1", "store each draw's call stack in the capture"},
        {"GLSPY_ALL_OBJECTS=1", "also capture the objects that the frames never touch"},
        {"GLSPY_EXIT=1", "end the program once the capture is whole"},
        {"GLSPY_FRAMES=N", "end the program after N frames"},
        {"GLSPY_FRAME_END=CALL", "what ends a frame: swap, finish, flush or readpixels"},
        {"GLSPY_SURFACE=WxH|N", "the surface whose swap ends a frame, by size or order of creation"},
        {"GLSPY_REFUSE_BINARIES=1", "refuse program binaries of unknown source, so that the program compiles"},
        {"GLSPY_GPU_TIMER=METHOD", "skip the timer test and use timestamps, flushes, elapsed, fences or none"},
        {"GLSPY_RUNTIME_DIR=FOLDER", "keep control sockets here, not in /tmp/glspy-UID; set it for glspy too"},
        {"GLSPY_QUIET=1", "print only problems"},
    };
    for (size_t i = 0; i < LENGTH(variables); i++)
        printf("  %-26s %s\n", variables[i][0], variables[i][1]);
}

static bool asks_for_json(char **words)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--json") == 0)
            return true;
    return false;
}

static int dispatch(char **words)
{
    bool wants_help =
        !*words || strcmp(*words, "help") == 0 || strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0;
    const char *name = wants_help && *words ? words[1] : *words;
    struct error error;
    if (!name) {
        print_overview();
        return *words ? EXIT_DONE : EXIT_UNUSABLE;
    }
    if (strcmp(name, WORKER_WORD) == 0)
        return worker_main();
    if (strcmp(name, "--version") == 0) {
        puts("glspy " GLSPY_VERSION);
        return EXIT_DONE;
    }
    if (wants_help && strcmp(name, "overrides") == 0) {
        for (int i = 0; i < OVERRIDE_COUNT; i++)
            printf("  %-14s %s\n", override_names[i], override_descriptions[i]);
        return EXIT_DONE;
    }
    if (wants_help && strcmp(name, "variables") == 0) {
        print_variables();
        return EXIT_DONE;
    }
    struct command command;
    struct arguments arguments;
    if (!(command_find(name, &command) || fail(&error, "there is no command '%s'; see `glspy --help`", name)) ||
        !arguments_parse(&arguments, &command, words + 1, &wants_help, &error))
        return print_failure(asks_for_json(words), &error);
    if (wants_help) {
        command_print_help(&command);
        return EXIT_DONE;
    }
    if (arguments.json)
        reserve_output_for_json();
    return command.run(&arguments);
}

int main(int count, char **words)
{
    /* Pictures and chunks come and go by the megabyte, and fresh pages for each would cost more than the work. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    int status = dispatch(words + (count > 0));
    if (fflush(json_output()) == 0 && !ferror(json_output()))
        return status;
    message("cannot write to standard output: %s", strerror(errno));
    return EXIT_UNUSABLE;
}
