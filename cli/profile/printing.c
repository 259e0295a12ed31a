#include "cli/profile/printing.h"

#include "cli/core/output.h"

enum { LONGEST_NAME = 90 };

void print_missing_symbols(const cJSON *answer)
{
    if (json_length(answer, "missing_symbols"))
        printf("\nWithout symbols:\n");
    json_for_each(item, answer, "missing_symbols") {
        const char *id = json_string(item, "build_id");
        printf("  %5.1f%%  %s%s%s\n          %s\n", json_number(item, "pct"), printable(json_string(item, "path")),
               id[0] ? ", build id " : "", printable(id), json_string(item, "advice"));
    }
}

const char *function_label(const cJSON *function)
{
    static struct bytes label;
    const char *name = json_string(function, "name"), *module = json_string(function, "module");
    int length = (int)MIN(strlen(name), LONGEST_NAME);
    while (((unsigned char)name[length] & 0xc0) == 0x80 && length > 0) /* not within a character */
        length--;
    label.size = 0;
    bytes_printf(&label, "%.*s%s", length, name, name[length] ? "..." : "");
    if (json_at(function, "file"))
        bytes_printf(&label, "  (%s:%.0f)", basename(json_string(function, "file")), json_number(function, "line"));
    else if (module[0] && !(module[0] == '[' && name[0] == '[') && strncmp(name, module, strlen(module)) != 0)
        bytes_printf(&label, "  (%s)", module);
    return printable(bytes_text(&label));
}

const char *thread_label(const cJSON *thread)
{
    static struct bytes label;
    label.size = 0;
    bytes_printf(&label, "%s", json_string(thread, "thread")[0] ? json_string(thread, "thread") : "thread");
    if (json_optional_number(thread, "tid") > 0)
        bytes_printf(&label, " (%.0f)", json_optional_number(thread, "tid"));
    return printable(bytes_text(&label));
}

void print_span(const cJSON *answer)
{
    double from = json_number(answer, "from_s"), to = json_number(answer, "to_s");
    double first = json_optional_number(answer, "first_frame"), last = json_optional_number(answer, "last_frame");
    if (from == 0)
        printf("%.2f s", to);
    else
        printf("%.3f to %.3f s", from, to);
    if (json_at(answer, "first_frame"))
        printf(first == last ? ", frame %.0f" : ", frames %.0f to %.0f", first, last);
}
