#include "cli/step/step_questions.h"

#include <inttypes.h>
#include <strings.h>

#include "cli/capture/printing.h"
#include "cli/core/asking.h"
#include "cli/core/help.h"

static void print_calls(const cJSON *answer)
{
    const cJSON *calls = json_array(answer, "calls");
    double end = json_number(answer, "first") + cJSON_GetArraySize(calls), total = json_number(answer, "total");
    json_for_each_in(call, calls)
        print_call(call);
    if (!calls->child)
        printf("no calls\n");
    else if (end < total)
        printf("and %.0f more; --first %.0f lists the next ones\n", total - end, end);
}

static void print_edits(const cJSON *answer)
{
    json_for_each(edit, answer, "edits")
        print_from(edit, "edit {id}: {description}\n");
    if (json_at(answer, "error"))
        print_from(answer, "{error}\n");
    else if (!json_length(answer, "edits"))
        printf("no edits\n");
}

struct command step_question_command(const struct question *question)
{
    static const struct command only_at_prompt[] = {
        {.question = &calls_question, .print = print_calls},
        {.question = &picture_question,
         .print = print_picture_line,
         .options = {{"output", 'o', "FILE", "write it as a PNG"}}},
        {.question = &edits_question, .print = print_edits},
        {.question = &diagnose_question, .print = print_diagnosis}, /* without the options for a running program */
    };
    for (size_t i = 0; i < LENGTH(only_at_prompt); i++)
        if (only_at_prompt[i].question == question)
            return asking_command(&only_at_prompt[i]);
    struct command command;
    if (!command_find(question == &verify_question ? "replay" : question->name, &command))
        command = asking_command(&(struct command){.question = question, .print = print_json});
    command.name = question->name;
    return command;
}

static bool suits_captures(const struct question *question)
{
    return question->ask || question->ask_input;
}

bool step_question_find(const char *word, size_t length, struct command *command)
{
    const struct question *found = NULL;
    for (const struct question *const *each = questions; *each; each++)
        if (suits_captures(*each) && strncasecmp((*each)->name, word, length) == 0 &&
            (!found || !(*each)->name[length]))
            found = *each;
    if (found)
        *command = step_question_command(found);
    return found;
}

void step_questions_print_help(void)
{
    printf("These words ask about the current draw or call. They take their command's options; see state --help.\n");
    for (const struct question *const *each = questions; *each; each++)
        if (suits_captures(*each))
            printf("  %-18s %s\n", (*each)->name, (*each)->summary);
    printf("Add the word all, as in `time all`, to ask about the whole capture.\n");
}

/* Ends each word in place, and drops its quotes. */
static bool split(struct prompt_line *line, struct error *error)
{
    char *from = line->text, *to = line->text;
    while (*(from += strspn(from, SPACES))) {
        char quote = 0;
        *array_add(&line->words) = to;
        for (; *from && (quote || !strchr(SPACES, *from)); from++) {
            if (quote ? *from == quote : *from == '"' || *from == '\'')
                quote ^= *from;
            else
                *to++ = *from;
        }
        if (quote)
            return fail(error, "a quote (%c) is not closed; add the second", quote);
        from += *from != '\0';
        *to++ = '\0';
    }
    return true;
}

bool prompt_line_parse(struct prompt_line *line, const struct command *command, const char *text, struct error *error)
{
    static char stands_for_capture[] = "";
    *line = (struct prompt_line){.text = text_copy(text)};
    *array_add(&line->words) = stands_for_capture;
    if (!split(line, error))
        return false;
    *array_add(&line->words) = NULL;
    return arguments_parse(&line->arguments, command, line->words.items, &line->wants_help, error);
}

void prompt_line_finish(struct prompt_line *line)
{
    free(line->text);
    array_finish(&line->words);
}

/* The prompt shows its own replay's warnings as they come. A question with a replay of its own has others. */
static void print_own_caveats(const struct question *question, const struct inspector *inspector, cJSON *answer)
{
    if (!question_has_own_replay(question))
        return;
    if (inspector_is_edited(inspector))
        json_add_line(answer, "warnings", "%s replays the capture as it was recorded, without the edits",
                      question->name);
    print_caveats(answer);
}

bool step_question_ask(struct question_input *input, const struct command *command, const char *text, uint64_t call,
                       cJSON **answer, struct error *error)
{
    bool is_about_all = strcspn(text, SPACES) == strlen("all") && strncasecmp(text, "all", strlen("all")) == 0;
    AUTO(prompt_line_finish) struct prompt_line line = {0};
    struct arguments *arguments = &line.arguments;
    *answer = NULL;
    if (!prompt_line_parse(&line, command, text + (is_about_all ? strlen("all") : 0), error))
        return false;
    if (line.wants_help) {
        help_print_command(command);
        return true;
    }
    AUTO_FREE char *here = text_format("%" PRIu64, call);
    int index = options_find(&arguments->options, "call");
    if (index >= 0 && !is_about_all && !option(arguments, "draw") && !option(arguments, "call") &&
        !option(arguments, "frame"))
        arguments->options.values[index] = here;
    input->paths[1] = arguments->files[1];
    *answer = asking_answer(arguments, input, &(int){0}, error);
    input->paths[1] = NULL;
    if (!*answer)
        return false;
    cJSON_AddStringToObject(*answer, "question", command->name);
    print_own_caveats(command->question, input->inspector, *answer);
    if (arguments->json && json_output() == stdout) {
        print_json(*answer);
        *answer = json_discard(*answer);
    }
    return true;
}
