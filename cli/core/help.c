#include "cli/core/help.h"

#include <stdio.h>

#include "cli/live/launching.h"
#include "common/base/version.h"
#include "common/options/settings.h"

#define PURPOSE "glspy times, captures and replays the frames of OpenGL ES programs, and profiles any program."
#define SHIM                                                                                                           \
    "The shim, libglspy.so, is a library that glspy preloads into your program, so that nothing needs to be "          \
    "rebuilt.\n"                                                                                                       \
    "It sits between the program and the GL driver, where it times and records the calls. The commands that start a\n" \
    "program preload it for you. You can also do that yourself, and set it up with GLSPY_ variables."
#define STATUSES "0 done, 1 a comparison or a budget failed, 2 bad usage or unusable input."

/* Prints one entry of a list. */
typedef void entry_printer(const char *term, const char *meaning);

static void list_variables(entry_printer *print)
{
    static const char *const variables[][2] = {
        {"GLSPY_CAPTURE=N|N-M|all", "capture these frames, counted from 0"},
        {"GLSPY_AFTER=SECONDS", "capture the first frame after this time"},
        {"GLSPY_WHEN_SLOWER_THAN=MS", "capture the first frame that takes longer than this"},
        {"GLSPY_OUT=FILE", "write the capture to this file"},
        {"GLSPY_COUNT_AFTER=SECONDS", "leave earlier frames, such as loading, out of the summary and GLSPY_FRAMES"},
        {"GLSPY_GPU_TIMER=METHOD", "measure GPU time by timestamps, flushes, elapsed, fences or none, without a test"},
        {"GLSPY_RUNTIME_DIR=FOLDER", "keep control sockets here, not in /tmp/glspy-UID; set it for glspy too"},
        {"GLSPY_QUIET=1", "print only problems"},
    };
    for (const struct option_spec *spec = shim_options; spec->name; spec++) {
        AUTO_FREE char *name = option_in_capitals(spec->name),
                       *term = text_format("GLSPY_%s=%s", name, spec->value ?: "1");
        print(term, spec->help);
    }
    for (size_t i = 0; i < LENGTH(variables); i++)
        print(variables[i][0], variables[i][1]);
}

static void list_overrides(entry_printer *print)
{
    for (int i = 0; i < OVERRIDE_COUNT; i++)
        print(override_names[i], override_descriptions[i]);
}

static void list_options(const struct command *command, entry_printer *print)
{
    for (const struct option_spec *spec = command->options; spec->name; spec++) {
        AUTO_FREE char *term = text_format("%c%c%c --%s %s", spec->letter ? '-' : ' ', spec->letter ?: ' ',
                                           spec->letter ? ',' : ' ', spec->name, spec->value ?: "");
        print(term, spec->help);
    }
    print("    --json", "print one JSON object, and nothing else, on standard output");
}

/* The caller frees it. */
static char *usage_of(const struct command *command)
{
    static const char *const operands[] = {"",
                                           " FILE",
                                           " (FILE | gmon.out PROGRAM)",
                                           " BEFORE AFTER",
                                           " -- PROGRAM [ARGUMENT...]",
                                           " (--pid P | -- PROGRAM [ARGUMENT...])",
                                           " (FILE | --pid P | -- PROGRAM [ARGUMENT...])",
                                           " [FILE...] [-- PROGRAM [ARGUMENT...]]"};
    struct bytes usage = {0};
    bytes_printf(&usage, "glspy %s [OPTION...]%s", command->name, operands[command->operands]);
    if (command->operands == TAKES_NOTHING && options_find(&(struct options){.specs = command->options}, "pid") >= 0)
        bytes_printf(&usage, " --pid P");
    for (size_t i = 0; command->question && i < LENGTH(command->question->bare) && command->question->bare[i]; i++) {
        AUTO_FREE char *word = option_in_capitals(command->question->bare[i]);
        bytes_printf(&usage, " %s", word);
    }
    return bytes_text(&usage);
}

static void print_line(const char *term, const char *meaning)
{
    printf("  %-30s %s\n", term, meaning);
}

void help_print_overview(void)
{
    printf(PURPOSE "\n\nUsage: glspy COMMAND [OPTION...]\n       LD_PRELOAD=libglspy.so ./game\n\n" SHIM "\n");
    for (const struct command_group *group = command_groups; group->heading; group++) {
        printf("\n%s:\n", group->heading);
        for (const struct command *const *each = group->commands; *each; each++)
            printf("  %-12s %s\n", command_complete(*each).name, command_complete(*each).summary);
    }
    printf("\nSee `glspy COMMAND --help` for a command's options, `glspy help variables` for the shim's variables,\n"
           "and `glspy help overrides` for the ways to change how a program draws.\nExit status: " STATUSES "\n");
}

void help_print_command(const struct command *command)
{
    AUTO_FREE char *usage = usage_of(command);
    printf("Usage: %s\n\n%s.\n\n", usage, command->summary);
    list_options(command, print_line);
}

static void print_roff(const char *request, const char *text, const char *ending)
{
    printf("%s\\&", request);
    for (text += strspn(text, " "); *text; text++)
        printf(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : *text == '"' ? "\\(dq" : "%c", *text);
    printf("%s\n", ending);
}

static void print_roff_entry(const char *term, const char *meaning)
{
    print_roff(".TP\n.B ", term, "");
    print_roff("", meaning, "");
}

static void print_man_page(void)
{
    printf(".\\\" -*- coding: UTF-8 -*-\n.TH GLSPY 1 \"\" \"glspy " GLSPY_VERSION "\"\n.nh\n.ad l\n"
           ".SH NAME\nglspy \\- frame debugger and profiler for OpenGL ES\n"
           ".SH SYNOPSIS\n.B glspy\nCOMMAND [OPTION...]\n.br\n.B LD_PRELOAD=libglspy.so\n\\&./game\n"
           ".SH DESCRIPTION\n" PURPOSE "\n" SHIM "\nTo see it at work, run\n.BR \"glspy demo\" .\n"
           ".SH COMMANDS\n");
    for (const struct command_group *group = command_groups; group->heading; group++) {
        for (const struct command *const *each = group->commands; *each; each++) {
            struct command command = command_complete(*each);
            AUTO_FREE char *usage = usage_of(&command);
            print_roff(".SS ", usage, "");
            print_roff("", command.summary, ".");
            list_options(&command, print_roff_entry);
        }
    }
    printf(".SH ENVIRONMENT\nThe shim reads these.\n");
    list_variables(print_roff_entry);
    printf(".SH OVERRIDES\n");
    list_overrides(print_roff_entry);
    printf(
        ".SH EXIT STATUS\n" STATUSES "\nA command that starts a program passes on its failure.\n"
        ".SH SEE ALSO\nThe manual, which starts at share/doc/glspy/README.md under the prefix of the installation.\n");
}

bool help_print_topic(const char *name)
{
    if (strcmp(name, "overrides") == 0)
        list_overrides(print_line);
    else if (strcmp(name, "variables") == 0)
        list_variables(print_line);
    else if (strcmp(name, "man") == 0)
        print_man_page();
    else
        return false;
    return true;
}
