#include "cli/core/shader_errors.h"

#include <string.h>

#include "cli/core/output.h"

void print_shader_errors(const char *name, const cJSON *lines)
{
    json_for_each_in(item, lines) {
        const char *source = json_optional_string(item, "source");
        double line = json_optional_number(item, "line");
        fprintf(stderr, line ? "%s:%.0f" : "%s", printable(name), line);
        fprintf(stderr, ": %s\n", printable(json_string(item, "message")));
        if (line)
            fprintf(stderr, "%6.0f | %s\n", line, printable(source + strspn(source, " \t")));
    }
}
