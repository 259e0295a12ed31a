/* Questions and options at the prompt of `step`. */
#pragma once

#include "cli/core/command.h"
#include "common/base/array.h"

#define SPACES " \t\r\n"

/* A word's operands, parsed as those of a command on a capture. The arguments point into it. */
struct prompt_line {
    struct arguments arguments;
    bool wants_help;
    char *text;
    ARRAY(char *) words;
};

/* Spaces separate the words, except within quotes. Call prompt_line_finish even if this fails. */
bool prompt_line_parse(struct prompt_line *line, const struct command *command, const char *text, struct error *error);
void prompt_line_finish(struct prompt_line *line);

/* The question as a word at the prompt, with its options and its printer. */
struct command step_question_command(const struct question *question);

/* The same for the question of that name, or else the first whose name starts so. */
bool step_question_find(const char *word, size_t length, struct command *command);

void step_questions_print_help(void);

/* Asks about this call, unless the text names a place or starts with `all`. `*answer` is NULL if the text has been
 * answered already, as by --help. */
bool step_question_ask(struct question_input *input, const struct command *command, const char *text, uint64_t call,
                       cJSON **answer, struct error *error);
