#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/format/settings.h"

static int find_option(const struct command *command, const char *word, size_t length)
{
    for (int i = 0; command->options[i].name; i++) {
        const struct option_spec *spec = &command->options[i];
        if (word[1] == '-' ? strlen(spec->name) == length - 2 && strncmp(spec->name, word + 2, length - 2) == 0
                           : length == 2 && word[1] == spec->letter)
            return i;
    }
    return -1;
}

/* Takes the option at `*word`, and its value. */
static bool take_option(struct arguments *arguments, char ***word, struct error *error)
{
    const struct command *command = arguments->command;
    const char *text = **word;
    size_t length = text[1] == '-' ? strcspn(text, "=") : strlen(text);
    int index = find_option(command, text, length);
    if (index < 0)
        return fail(error, "%s has no option %.*s; see `glspy %s --help`", command->name, (int)length, text,
                    command->name);
    const struct option_spec *spec = &command->options[index];
    if (!spec->value && text[length])
        return fail(error, "--%s takes no value; give it alone", spec->name);
    if (spec->value && !text[length] && (!(*word)[1] || strcmp((*word)[1], "--") == 0))
        return fail(error, "%s needs a value; write %s %s", text, text, spec->value);
    if (spec->value && arguments->values[index])
        return fail(error, "--%s is given twice; give it once", spec->name);
    arguments->values[index] = !spec->value ? "" : text[length] ? text + length + 1 : *++*word;
    return true;
}

bool arguments_parse(struct arguments *arguments, const struct command *command, char **words, bool *wants_help,
                     struct error *error)
{
    *arguments = (struct arguments){.command = command};
    bool options_ended = false;
    for (char **word = words; *word && !arguments->program && !*wants_help; word++) {
        bool is_option = !options_ended && (*word)[0] == '-' && (*word)[1];
        if (is_option && strcmp(*word, "--") == 0)
            options_ended = true;
        else if (is_option && (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0))
            *wants_help = true;
        else if (is_option && strcmp(*word, "--json") == 0)
            arguments->json = true;
        else if (is_option && !take_option(arguments, &word, error))
            return false;
        else if (!is_option && command->operands >= TAKES_PROGRAM)
            arguments->program = word;
        else if (!is_option && command->operands == TAKES_FILE && !arguments->file)
            arguments->file = *word;
        else if (!is_option)
            return fail(error, "%s does not expect '%s'; see `glspy %s --help`", command->name, *word, command->name);
    }
    if (!*wants_help && command->operands == TAKES_FILE && !arguments->file)
        return fail(error, "%s needs a capture; write glspy %s FILE.glspy", command->name, command->name);
    if (!*wants_help && arguments->program && option(arguments, "pid"))
        return fail(error, "--pid and a program both say what to run on; give one");
    if (!*wants_help && command->operands >= TAKES_PROGRAM && !arguments->program && !option(arguments, "pid"))
        return fail(error, "%s needs a program; write glspy %s -- ./game", command->name, command->name);
    return true;
}

const char *option(const struct arguments *arguments, const char *name)
{
    for (int i = 0; arguments->command->options[i].name; i++)
        if (strcmp(arguments->command->options[i].name, name) == 0)
            return arguments->values[i];
    return NULL;
}

bool option_blame(const char *name, struct error *error)
{
    struct error cause = *error;
    return fail(error, "--%s: %s", name, cause.text);
}

bool option_count(const struct arguments *arguments, const char *name, uint64_t *count, struct error *error)
{
    const char *text = option(arguments, name);
    return !text || parse_count(text, count, error) || option_blame(name, error);
}

static void print_option(const struct option_spec *spec)
{
    char *left = text_format("%c%c%c --%s %s", spec->letter ? '-' : ' ', spec->letter ?: ' ', spec->letter ? ',' : ' ',
                             spec->name, spec->value ?: "");
    printf("  %-24s %s\n", left, spec->help);
    free(left);
}

void command_print_help(const struct command *command)
{
    static const char *const operands[] = {"", " FILE", " -- PROGRAM [ARGUMENT...]",
                                           " (--pid P | -- PROGRAM [ARGUMENT...])"};
    printf("Usage: glspy %s [OPTION...]%s\n\n%s.\n\n", command->name, operands[command->operands], command->summary);
    for (const struct option_spec *spec = command->options; spec->name; spec++)
        print_option(spec);
    print_option(&(struct option_spec){"json", 0, NULL, "print one JSON object, and nothing else, on standard output"});
}
