/* Every command, in the order of the help. */
#include <string.h>

#include "cli/core/asking.h"

static const struct command *const commands[] = {
    &run_command,      &view_command,    &diagnose_command, &ps_command,      &watch_command,       &ctl_command,
    &edit_command,     &capture_command, &info_command,     &outline_command, &calls_command,       &draws_command,
    &replay_command,   &dump_command,    &step_command,     &state_command,   &shader_command,      &resources_command,
    &resource_command, &mesh_command,    &why_command,      &pixel_command,   &time_command,        &lint_command,
    &stack_command,    &profile_command, &report_command,   &source_command,  &symbolicate_command, &threads_command,
    &compare_command,  &export_command,  &doctor_command,   &demo_command,
};

const size_t command_count = LENGTH(commands);

struct command command_at(size_t index)
{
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
