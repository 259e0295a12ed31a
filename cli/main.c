#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/output.h"
#include "common/base/memory.h"
#include "common/base/version.h"
#include "common/format/settings.h"

static const struct command *const commands[] = {
    &run_command,   &ps_command,     &watch_command, &ctl_command,  &capture_command, &info_command, &calls_command,
    &draws_command, &replay_command, &dump_command,  &step_command, &doctor_command,  &demo_command,
};

static void print_overview(void)
{
    printf("glspy times, captures and replays the frames of OpenGL ES programs.\n\n"
           "Usage: glspy COMMAND [OPTION...]\n"
           "       LD_PRELOAD=libglspy.so ./game\n\n");
    for (size_t i = 0; i < LENGTH(commands); i++)
        printf("  %-8s %s\n", commands[i]->name, commands[i]->summary);
    printf("\nSee `glspy COMMAND --help` for options, and `glspy help variables` for the shim's.\n"
           "Exit status: 0 done, 1 a comparison failed, 2 bad usage or unusable input.\n");
}

static void print_variables(void)
{
    static const char *const variables[][2] = {
        {"GLSPY_OVERRIDE=A,B", "draw with overrides; see `glspy help overrides`"},
        {"GLSPY_LOG=FILE.csv", "write a row for each frame"},
        {"GLSPY_CAPTURE=N|N-M|all", "capture these frames"},
        {"GLSPY_AFTER=SECONDS", "capture the first frame after this time"},
        {"GLSPY_TRIGGER=SIGNAL|KEY", "capture a frame to a numbered file at each SIGUSR1, say, or F12"},
        {"GLSPY_OUT=FILE", "the capture's path"},
        {"GLSPY_EXIT=1", "end the program once the capture is whole"},
        {"GLSPY_FRAMES=N", "end the program after N frames"},
        {"GLSPY_FRAME_END=CALL", "what ends a frame: swap, finish, flush or readpixels"},
        {"GLSPY_SURFACE=WxH|N", "the surface whose swap ends a frame, by size or order of creation"},
        {"GLSPY_REFUSE_BINARIES=1", "refuse program binaries of unknown source, so that the program compiles"},
        {"GLSPY_GPU_TIMER=METHOD", "skip the timer test and use timestamps, flushes, elapsed, fences or none"},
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
    for (size_t i = 0; i < LENGTH(commands); i++) {
        struct arguments arguments;
        if (strcmp(name, commands[i]->name) != 0)
            continue;
        if (!arguments_parse(&arguments, commands[i], words + 1, &wants_help, &error))
            return print_failure(asks_for_json(words), &error);
        if (!wants_help && arguments.json)
            reserve_output_for_json();
        if (!wants_help)
            return commands[i]->run(&arguments);
        command_print_help(commands[i]);
        return EXIT_DONE;
    }
    error_set(&error, "there is no command '%s'; see `glspy --help`", name);
    return print_failure(asks_for_json(words), &error);
}

int main(int count, char **words)
{
    int status = dispatch(words + (count > 0));
    if (fflush(json_output()) == 0 && !ferror(json_output()))
        return status;
    message("cannot write to standard output: %s", strerror(errno));
    return EXIT_UNUSABLE;
}
