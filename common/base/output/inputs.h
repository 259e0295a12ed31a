/* The files that this process reads or runs. No output may replace one, under whatever name or link it is reached. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

void inputs_add(const char *path);

/* The program that a command starts, as PATH finds it, and the files among its arguments. `words` ends with NULL. */
void inputs_add_command(char *const *words);

/* The files among the arguments of a running process. */
void inputs_add_process(pid_t pid);

/* For an input that is meant to be rewritten. */
void inputs_remove(const char *path);

bool inputs_contain(const char *path);
