#include "cli/live/steering.h"

#include "cli/core/output.h"
#include "replay/model/naming.h"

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
    return parse_pid(arguments, &pid, &timeout_s, error) && control_open(control, pid, timeout_s, error);
}

bool choose_live_program(const struct arguments *arguments, const struct live_programs *list,
                         struct shader_choice *choice, const struct live_program **found, struct error *error)
{
    const char *text = option(arguments, "program");
    struct entity_selector selector;
    if (!text || !entity_selector_parse(text, &selector) || (selector.kind && selector.kind != OBJECT_PROGRAM) ||
        selector.names.first != selector.names.last || selector.names.last > UINT32_MAX || selector.has_generations)
        return fail(error, "give --program a GL program's number, such as 28, or 28@2 with its share group");
    uint64_t group = selector.owner;
    if (!option_count(arguments, "group", &group, error))
        return false;
    AUTO_FREE struct entity *entities = NEW_ARRAY(struct entity, list->programs.count);
    AUTO_FREE entity_list fitting = {0};
    *choice = (struct shader_choice){(uint32_t)group, (uint32_t)selector.names.first, 0};
    *found = NULL;
    array_for_each(program, &list->programs) {
        if (program->name != choice->program || (group && program->group != group))
            continue;
        struct entity *entity = &entities[fitting.count];
        *entity = (struct entity){
            .kind = OBJECT_PROGRAM, .name = program->name, .owner = program->group, .needs_owner = true};
        *array_add(&fitting) = entity;
        *found = program;
    }
    return entities_check_distinct(&fitting, false, text, error) || option_blame("program", error);
}

volatile sig_atomic_t interrupted;

static void on_interrupt(int number)
{
    interrupted = number;
}

void catch_interrupt(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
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
    json_for_each_in(name, names)
        if (strcmp(name->valuestring, override_names[OVERRIDE_NO_VSYNC]) == 0 && json_bool(status, "flips_pages"))
            printf(" (no-vsync has no effect, since the program flips pages itself)");
}
