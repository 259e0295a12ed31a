/* A driver's compile log as text. */
#pragma once

#include <cjson/cJSON.h>

/* Prints shader_log_lines on standard error, as a compiler would for a file of this name. */
void print_shader_errors(const char *name, const cJSON *lines);
