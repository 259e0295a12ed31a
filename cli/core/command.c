#include "cli/core/command.h"

#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"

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
    return options_give(&arguments->options, index,
                        !spec->value   ? ""
                        : text[length] ? text + length + 1
                                       : *++*word,
                        error);
}

static int most_files(enum operands operands)
{
    if (operands == TAKES_PROFILE || operands == TAKES_TWO_FILES)
        return 2;
    return operands == TAKES_FILES_OR_PROGRAM ? MAX_FILES : operands != TAKES_NOTHING;
}

static bool take_operand(struct arguments *arguments, char **word, bool options_ended, struct error *error)
{
    const struct command *command = arguments->command;
    enum operands operands = command->operands;
    if (operands >= TAKES_PROGRAM && (options_ended || operands < TAKES_ONE_OF_ALL)) {
        arguments->program = word;
        return true;
    }
    for (int i = 0; i < most_files(operands); i++) {
        if (!arguments->files[i]) {
            arguments->files[i] = *word;
            arguments->file = arguments->files[0];
            return true;
        }
    }
    for (size_t i = 0; command->question && i < LENGTH(command->question->bare); i++) {
        const char *name = command->question->bare[i];
        if (name && !option(arguments, name)) {
            arguments->options.values[options_find(&arguments->options, name)] = *word;
            return true;
        }
    }
    return fail(error, "%s does not expect '%s'; see `glspy %s --help`", command->name, *word, command->name);
}

static bool check_operands(const struct arguments *arguments, struct error *error)
{
    const char *name = arguments->command->name, *pid = option(arguments, "pid");
    enum operands operands = arguments->command->operands;
    if (operands == TAKES_FILE || operands == TAKES_PROFILE)
        return arguments->file || fail(error, "%s needs a file; write glspy %s FILE.glspy", name, name);
    if (operands == TAKES_TWO_FILES)
        return arguments->files[1] || fail(error, "%s needs two files; write glspy %s A.glspy B.glspy", name, name);
    if (option(arguments, "all"))
        return (!pid && !arguments->program) ||
               fail(error, "--all and %s each choose what to work on; give one", pid ? "--pid" : "a program");
    if (pid && (arguments->program || arguments->file))
        return fail(error, "--pid and a %s each choose what to work on; give one",
                    arguments->file ? "file" : "program");
    if (operands == TAKES_ONE_OF_ALL && arguments->program && arguments->file)
        return fail(error, "a file and a program each choose what to work on; give one");
    return operands == TAKES_NOTHING || operands == TAKES_FILES_OR_PROGRAM || arguments->program || arguments->file ||
           pid || fail(error, "%s needs a program; write glspy %s -- ./game", name, name);
}

bool arguments_parse(struct arguments *arguments, const struct command *command, char **words, bool *wants_help,
                     struct error *error)
{
    *arguments = (struct arguments){.command = command, .options.specs = command->options};
    bool options_ended = false;
    for (char **word = words; *word && !arguments->program && !*wants_help; word++) {
        bool is_option = !options_ended && (*word)[0] == '-' && (*word)[1];
        if (is_option && strcmp(*word, "--") == 0)
            options_ended = true;
        else if (is_option && (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0))
            *wants_help = true;
        else if (is_option && strcmp(*word, "--json") == 0)
            arguments->json = true;
        else if (!(is_option ? take_option(arguments, &word, error)
                             : take_operand(arguments, word, options_ended, error)))
            return false;
    }
    return *wants_help || check_operands(arguments, error);
}
