/* Every command, in the order of the help. */
#include <string.h>

#include "cli/core/asking.h"

#define GROUP(heading, ...)                      \
    {                                            \
        heading, (const struct command *const[]) \
        {                                        \
            __VA_ARGS__, NULL                    \
        }                                        \
    }

const struct command_group command_groups[] = {
    GROUP("Getting started", &demo_command, &doctor_command, &view_command),
    GROUP("Timing and steering a program while it runs", &run_command, &diagnose_command, &ps_command, &watch_command,
          &ctl_command, &edit_command),
    GROUP("Capturing frames, and browsing a capture", &capture_command, &info_command, &outline_command, &calls_command,
          &draws_command, &replay_command, &dump_command, &step_command),
    GROUP("Inspecting a draw", &state_command, &shader_command, &resources_command, &resource_command, &mesh_command,
          &stack_command),
    GROUP("Finding what is wrong or slow in a capture", &why_command, &pixel_command, &time_command, &lint_command),
    GROUP("Profiling CPU time", &profile_command, &report_command, &source_command, &threads_command,
          &symbolicate_command),
    GROUP("Comparing and sharing captures and profiles", &compare_command, &export_command),
    {0},
};

struct command command_complete(const struct command *command)
{
    return command->question ? asking_command(command) : *command;
}

bool command_find(const char *name, struct command *found)
{
    for (const struct command_group *group = command_groups; group->heading; group++)
        for (const struct command *const *each = group->commands; *each; each++)
            if (strcmp(name, (*found = command_complete(*each)).name) == 0)
                return true;
    return false;
}
