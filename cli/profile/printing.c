#include "cli/profile/printing.h"

#include "cli/core/output.h"

enum { LONGEST_NAME = 90 };

void print_missing_symbols(const cJSON *answer)
{
    if (json_length(answer, "missing_symbols"))
        printf("\nWithout symbols:\n");
    json_for_each(item, answer, "missing_symbols") {
        const char *id = json_string(item, "build_id");
        print_from(item, "  {pct:5.1f}%%  {path}%s{build_id}\n          {advice}\n", id[0] ? ", build id " : "");
    }
}

const char *function_label(const cJSON *function)
{
    static struct bytes label;
    const char *name = json_string(function, "name"), *module = json_string(function, "module");
    int length = (int)MIN(strlen(name), LONGEST_NAME);
    while (((unsigned char)name[length] & 0xc0) == 0x80 && length > 0) /* do not cut a UTF-8 character in half */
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
    print_from(answer, json_number(answer, "from_s") == 0 ? "{to_s:.2f} s" : "{from_s:.3f} to {to_s:.3f} s");
    if (json_optional_number(answer, "first_frame") == json_optional_number(answer, "last_frame"))
        print_if_present(answer, ", frame {first_frame}");
    else
        print_from(answer, ", frames {first_frame} to {last_frame}");
}
