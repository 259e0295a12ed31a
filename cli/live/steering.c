#include "cli/live/steering.h"

#include "cli/core/output.h"

enum { DEFAULT_TIMEOUT_S = 10 };

bool parse_pid(const struct arguments *arguments, pid_t *pid, double *timeout_s, struct error *error)
{
    uint64_t number = 0;
    *timeout_s = DEFAULT_TIMEOUT_S;
    if (!option_count(arguments, "pid", &number, error))
        return false;
    if (number == 0 || number > INT_MAX)
        return fail(error, "%s needs a process; add --pid with an id from `glspy ps`", arguments->command->name);
    *pid = (pid_t)number;
    return options_amount(&arguments->options, "timeout", "s", timeout_s, error);
}

bool connect_to_pid(const struct arguments *arguments, struct control *control, struct error *error)
{
    pid_t pid;
    double timeout_s;
    *control = (struct control){.fd = -1};
    return parse_pid(arguments, &pid, &timeout_s, error) && control_open(control, pid, timeout_s, error);
}

void print_overrides(const cJSON *status)
{
    const cJSON *names = json_at(status, "overrides");
    json_for_each_in(name, names)
        printf("%s%s", name == names->child ? "" : ",", name->valuestring);
    if (cJSON_GetArraySize(names) == 0)
        printf("none");
    print_if_present(status, " on draws {draws_overridden.0}-{draws_overridden.1}");
    print_if_present(status, " of program {program}");
}
