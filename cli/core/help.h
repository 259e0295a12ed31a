/* The help and the man page, both made from the table of commands. All print to standard output. */
#pragma once

#include "cli/core/command.h"

void help_print_overview(void);
void help_print_command(const struct command *command);

/* "variables", "overrides", or "man" for the man page's source. Returns false for any other name. */
bool help_print_topic(const char *name);
