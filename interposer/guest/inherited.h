/* Seccomp filters that the process had before our libraries were loaded, as in a container, a hardened service, or
 * after a launcher that locks down and then calls exec. The kernel does not show them, so a short-lived copy of the
 * process tries each system call once. */
#pragma once

#include "common/guest/sandbox.h"

/* Holds a letter for each call, where a filter would punish that trial itself. */
#define SANDBOX_VARIABLE "GLSPY_SANDBOX"

/* Needs only the calls that the dynamic linker has made. */
bool inherited_filters_exist(void);

/* Whether the call kills or traps. One that merely fails is not told apart. Safe in a signal handler. */
bool inherited_filters_punish(enum system_call call);

/* Call before the program adds a filter, after which the trial might not be allowed. */
void inherited_filters_examine(void);

/* Tells the program that exec starts next what it cannot find out, if the new filter does not allow the trial. */
void inherited_filters_hand_down(bool (*will_allow)(enum system_call call), bool allows_trial);

/* The flags with which the trial's process is made: a copy that sends no signal as it ends, and that we wait for. */
enum { TRIAL_CLONE_FLAGS = 0x4000 /* CLONE_VFORK */ };
