/* Prints the answers of `state` and `shader`. */
#include "cli/core/output.h"

enum { NAME_COLUMNS = 40, VALUE_COLUMNS = 76 };

static void print_place(const cJSON *answer)
{
    print_if_present(answer, "draw {draw}, ");
    print_from(answer, "call {call}");
}

static void print_heading(const cJSON *answer)
{
    print_place(answer);
    print_from(answer, json_at(answer, "gl_error") ? ": {text}  raised {gl_error}\n" : ": {text}\n");
}

static int pad(int column, int wanted)
{
    return column + printf("%*s", wanted > column + 2 ? wanted - column : 2, "");
}

static void print_origin(const cJSON *value, int column)
{
    const char *origin = json_optional_string(value, "origin");
    if (*origin)
        pad(column, VALUE_COLUMNS);
    if (strcmp(origin, "call") == 0)
        print_from(value, "call {set_by}");
    else if (*origin)
        printf("%s", json_bool(value, "default") && strcmp(origin, "edit") != 0 ? "default" : origin);
    print_if_present(value, ", or perhaps a shader write up to call {perhaps_by}");
}

static void print_value(const cJSON *value)
{
    const cJSON *was = json_at(value, "was"), *text = json_at(value, "text");
    int column = print_from(value, "%s%s%s{name}", json_at(value, "group") ? "    " : "  ",
                            json_optional_string(value, "type"), json_at(value, "type") ? " " : "");
    column = pad(column, NAME_COLUMNS);
    column += printf("%s", printable(cJSON_GetStringValue(text) ?: "(not there)"));
    if (was)
        column += print_from(value, cJSON_IsString(was) ? " (was {was})" : " (new)");
    print_origin(value, column);
    printf("\n");
}

static void print_state(const cJSON *answer)
{
    const cJSON *other = json_at(answer, "compared_with");
    print_heading(answer);
    if (other) {
        printf(json_at(answer, "stages")->child ? "what differs from " : "nothing differs from ");
        cJSON_IsString(other) ? (void)printf("the default") : print_place(other);
        printf("\n");
    } else if (!json_at(answer, "stages")->child) {
        printf("that stage has no state at this call\n");
    }
    json_for_each(stage, answer, "stages") {
        const char *group = "";
        print_from(stage, "\n{stage}\n");
        json_for_each(value, stage, "values") {
            if (json_at(value, "group") && strcmp(group, json_string(value, "group")) != 0)
                print_from(value, "  {group}\n");
            group = json_optional_string(value, "group");
            print_value(value);
        }
    }
}

/* Tabs stay, and the carriage return of a line's end goes. */
static void print_source(const char *source)
{
    for (int line = 1; *source; line++) {
        printf("%4d  ", line);
        while (*source && *source != '\n') {
            int length = (int)strcspn(source, "\t\n");
            AUTO_FREE char *piece =
                text_format("%.*s", length - (source[length] == '\n' && source[length - 1] == '\r'), source);
            printf("%s%s", printable(piece), source[length] == '\t' ? "\t" : "");
            source += length + (source[length] == '\t');
        }
        source += *source == '\n';
        printf("\n");
    }
}

static void print_shaders(const cJSON *answer)
{
    if (json_at(answer, "path")) {
        print_from(answer, "wrote {path}\n");
        return;
    }
    print_heading(answer);
    json_for_each(shader, answer, "shaders") {
        print_from(shader, json_at(shader, "stage") ? "\n{stage} shader of program {program}" : "\nprogram {program}");
        print_if_present(shader, " \"{label}\"");
        print_from(shader, json_at(shader, "unavailable") ? " has no sources: {unavailable}\n" : "\n");
        print_source(json_optional_string(shader, "source"));
    }
}

const struct command state_command = {.question = &state_question, .print = print_state};
const struct command shader_command = {
    .question = &shader_question,
    .print = print_shaders,
    .options = {{"output", 'o', "FILE", "write the source of the --stage shader to this file"}}};
