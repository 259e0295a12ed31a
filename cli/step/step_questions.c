#include "cli/step/step_questions.h"

#include <inttypes.h>
#include <strings.h>

#include "cli/core/asking.h"
#include "cli/core/help.h"
#include "cli/core/output.h"
#include "replay/model/outline/outline.h"

static const char *const names[] = {"outline", "calls", "state", "shader", "resources", "resource", "mesh",
                                    "why",     "pixel", "time",  "lint",   "stack",     "picture"};

static void print_calls(const cJSON *answer)
{
    const cJSON *call, *calls = json_at(answer, "calls");
    double end = json_number(answer, "first") + cJSON_GetArraySize(calls), total = json_number(answer, "total");
    cJSON_ArrayForEach(call, calls)
        print_call(call);
    if (!calls->child)
        printf("no calls\n");
    else if (end < total)
        printf("and %.0f more; --first %.0f goes on\n", total - end, end);
}

/* `calls` and `dump` are commands of another kind, so these two questions have none. */
static bool command_named(const char *name, struct command *command)
{
    static const struct command only_here[] = {
        {.question = &calls_question, .print = print_calls},
        {.question = &picture_question,
         .print = print_picture_line,
         .options = {{"output", 'o', "FILE", "write it as a PNG"}}},
    };
    for (size_t i = 0; i < LENGTH(only_here); i++) {
        if (strcmp(name, only_here[i].question->name) == 0) {
            *command = asking_command(&only_here[i]);
            return true;
        }
    }
    return command_find(name, command) && command->question;
}

bool step_question_find(const char *word, size_t length, struct command *command)
{
    const char *name = NULL;
    for (size_t i = 0; i < LENGTH(names); i++)
        if (strncasecmp(names[i], word, length) == 0 && (!name || !names[i][length]))
            name = names[i];
    return name && command_named(name, command);
}

void step_questions_print_help(void)
{
    struct command command;
    printf("These ask about where you are. Each takes its command's options; see for example state --help.\n");
    for (size_t i = 0; i < LENGTH(names); i++)
        if (command_named(names[i], &command))
            printf("  %-18s %s\n", command.name, command.summary);
    printf("With all behind it, as in time all, a word asks about the whole capture.\n");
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

bool step_question_ask(struct inspector *inspector, const struct command *command, const char *text, uint64_t call,
                       cJSON **answer, struct error *error)
{
    bool is_about_all = strcspn(text, SPACES) == strlen("all") && strncasecmp(text, "all", strlen("all")) == 0;
    struct prompt_line line;
    struct arguments *arguments = &line.arguments;
    char here[32];
    bool done = prompt_line_parse(&line, command, text + (is_about_all ? strlen("all") : 0), error);
    *answer = NULL;
    if (done && line.wants_help) {
        help_print_command(command);
    } else if (done) {
        int index = options_find(&arguments->options, "call");
        snprintf(here, sizeof here, "%" PRIu64, call);
        if (index >= 0 && !is_about_all && !option(arguments, "draw") && !option(arguments, "call") &&
            !option(arguments, "frame"))
            arguments->options.values[index] = here;
        done = (*answer = asking_answer(arguments, inspector, error));
    }
    if (*answer)
        cJSON_AddStringToObject(*answer, "question", command->name);
    if (*answer && arguments->json && json_output() == stdout) {
        print_json(*answer);
        cJSON_Delete(*answer);
        *answer = NULL;
    }
    prompt_line_finish(&line);
    return done;
}
