/* A driver's log of a shader that does not build, as people want to read it. */
#pragma once

#include <cjson/cJSON.h>

/* An item for each mistake: `message`, and if that names a line of the source, `line` (from 1) and `source`. Warnings
 * and the errors that only follow from another are left out. The log must come from shader_compiles or program_build,
 * whose line numbers do not depend on #line. */
cJSON *shader_log_lines(const char *log, const char *source);
