#include "cli/core/asking.h"

#include "cli/core/output.h"
#include "common/base/output/output_file.h"

static bool takes_edits(const struct question *question)
{
    return question->ask && !question->ignores_edits;
}

static struct option_spec *append_options(struct option_spec *next, const struct option_spec *specs)
{
    while (specs->name)
        *next++ = *specs++;
    return next;
}

struct command asking_command(const struct command *command)
{
    const struct question *question = command->question;
    struct command whole = *command;
    whole.name = command->name ?: question->name;
    whole.summary = command->summary ?: question->summary;
    whole.operands = command->operands ?: question->takes_two_files ? TAKES_TWO_FILES : TAKES_FILE;
    whole.run = command->run ?: asking_run;
    struct option_spec *next = append_options(append_options(whole.options, question->options), command->options);
    if (takes_edits(question))
        append_options(next, (const struct option_spec[]){EDIT_OPTIONS, DRIVER_OPTIONS, {0}});
    return whole;
}

struct question_input asking_input(const struct arguments *arguments)
{
    return (struct question_input){.paths = {arguments->file, arguments->files[1]},
                                   .ignore_needs = option(arguments, "force"),
                                   .progress = show_progress};
}

/* The driver's log is printed first, so that our own message is the last line. */
struct inspector *asking_open_edited(const struct arguments *arguments, struct question_input *input,
                                     struct error *error)
{
    struct inspector *inspector = question_input_capture(input, error);
    if (!inspector || edits_add_options(inspector, &arguments->options, error))
        return inspector;
    const cJSON *log = edits_build_log(inspector);
    if (log)
        print_shader_errors(json_string(log, "name"), json_at(log, "lines"));
    return NULL;
}

static cJSON *ask_with_edits(const struct arguments *arguments, struct question_input *input, struct asking *asking,
                             struct error *error)
{
    uint64_t last_edit = input->inspector ? edits_last_id(input->inspector) : 0;
    if (!asking_open_edited(arguments, input, error))
        return NULL;
    bool has_own_edits = edits_last_id(input->inspector) > last_edit;
    cJSON *answer = question_ask(arguments->command->question, input, asking, error);
    if (has_own_edits)
        edits_revert_after(input->inspector, last_edit);
    return answer;
}

static bool save_attachment(const struct command *command, const struct asking *asking, const char *path, cJSON *answer,
                            struct error *error)
{
    if (!asking->media_type)
        return command->difference_option ||
               fail(error, "--output: this answer has no file to write; see --help for the formats");
    json_add_text(answer, command->difference_option ? "difference_picture" : "path", path);
    return output_file_write(path, asking->media_type, asking->attachment.data, asking->attachment.size, 0, error);
}

cJSON *asking_answer(const struct arguments *arguments, struct question_input *input, int *status, struct error *error)
{
    const struct command *command = arguments->command;
    const char *path = option(arguments, command->difference_option ?: "output");
    struct asking asking = {.options = arguments->options};
    if (command->usual_top && !option(arguments, "top") && !arguments->json)
        asking.options.values[options_find(&asking.options, "top")] = command->usual_top;
    if (path && command->difference_option && !output_file_check(path, MEDIA_PNG, error))
        return NULL;
    cJSON *answer = takes_edits(command->question) ? ask_with_edits(arguments, input, &asking, error)
                                                   : question_ask(command->question, input, &asking, error);
    clear_progress();
    if (answer && path && !save_attachment(command, &asking, path, answer, error))
        answer = json_discard(answer);
    bytes_finish(&asking.attachment);
    *status = asking.check_failed ? EXIT_DIFFERS : asking.checked_nothing ? EXIT_UNUSABLE : EXIT_DONE;
    return answer;
}

int asking_run_on(const struct arguments *arguments, struct question_input input)
{
    struct error error;
    int status = EXIT_DONE;
    cJSON *answer = asking_answer(arguments, &input, &status, &error);
    question_input_close(&input);
    return print_answer(arguments, answer, arguments->command->print, &error) ?: status;
}

int asking_run(const struct arguments *arguments)
{
    return asking_run_on(arguments, asking_input(arguments));
}
